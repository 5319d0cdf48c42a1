package kb

import (
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/protege-qg/protege/internal/textfile"
)

// formatCell writes text as text, a list of texts one to a line, and anything else as JSON.
func formatCell(value any) string {
	switch v := value.(type) {
	case *string:
		return textfile.Guard(*v)
	case string:
		return textfile.Guard(v)
	case *[]string:
		return textfile.Guard(strings.Join(*v, "\n"))
	case *bool:
		if !*v {
			return ""
		}
	}
	data, err := json.Marshal(value)
	if err != nil || string(data) == "null" {
		return ""
	}
	return string(data)
}

// parseCell sets the field from its cell, in the spellings that spreadsheets use.
func parseCell(cell string, field any) (ok bool) {
	if text, isText := field.(*string); isText {
		*text = textfile.Unguard(cell)
		return true
	}
	if cell = strings.TrimSpace(cell); cell == "" {
		return true
	}
	switch field := field.(type) {
	case *[]string:
		*field, ok = strings.Split(textfile.Unguard(cell), "\n"), true
	case *int:
		*field, ok = parseWhole(cell)
	case *float64:
		*field, ok = parseScore(cell)
	case *bool:
		*field, ok = truthValues[strings.ToLower(cell)]
	default:
		ok = json.Unmarshal([]byte(cell), field) == nil
	}
	return ok
}

var truthValues = map[string]bool{"true": true, "yes": true, "1": true, "false": false, "no": false, "0": false}

// Offsets are whole, so a mark before three digits groups thousands in every locale.
var wholeNumber = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:[.,'’\pZ]\d{3})+)(?:[.,]00?)?$`)

func parseWhole(cell string) (int, bool) {
	match := wholeNumber.FindStringSubmatch(cell)
	if match == nil {
		return 0, false
	}
	digits := strings.FieldsFunc(match[1], func(r rune) bool { return r < '0' || r > '9' })
	n, err := strconv.Atoi(strings.Join(digits, ""))
	return n, err == nil
}

// parseScore takes a comma for the decimal mark, since a score has no thousands.
func parseScore(cell string) (float64, bool) {
	if number, ok := strings.CutSuffix(cell, "%"); ok {
		cell = strings.TrimSpace(number) + "e-2"
	}
	score, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return score, err == nil && !math.IsNaN(score) && !math.IsInf(score, 0)
}
