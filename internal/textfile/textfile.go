// Package textfile reads CSV and JSON Lines as editors and spreadsheets save them, and gives
// each error the number of its line.
package textfile

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Separators are those that spreadsheets put between cells.
const Separators = ",;\t|"

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Read returns the text of a file in UTF-8, or in UTF-16 with a byte-order mark, with LF line ends.
func Read(r io.Reader) (string, error) {
	data, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return "", err
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return "", errors.New(`the file is not UTF-8 text; save it as UTF-8 ("CSV UTF-8" in a spreadsheet)`)
	}
	return lineEnds.Replace(string(data)), nil
}

// EachJSON hands use a sequence of values, one a line or indented as jq leaves them.
func EachJSON(text string, use func(json.RawMessage) error) error {
	values := json.NewDecoder(strings.NewReader(text))
	for {
		rest := strings.TrimLeft(text[values.InputOffset():], " \t\n")
		if rest == "" {
			return nil
		}
		var raw json.RawMessage
		err := values.Decode(&raw)
		if err != nil {
			err = fmt.Errorf("not valid JSON: %w", err)
		} else {
			err = use(raw)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", 1+strings.Count(text[:len(text)-len(rest)], "\n"), err)
		}
	}
}

// NewCSV returns a reader of rows of any length.
func NewCSV(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord = separator, -1
	return r
}

// EachRow hands use the rows that are not blank, with their lines. The file has skipped lines
// before those that r reads.
func EachRow(r *csv.Reader, skipped int, use func(line int, cells []string) error) error {
	for {
		cells, err := r.Read()
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("line %d: %w; put the cell in quotes and double the quotes within it", skipped+broken.StartLine, broken.Err)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if strings.TrimSpace(strings.Join(cells, "")) == "" {
			continue
		}
		line, _ := r.FieldPos(0)
		if err := use(skipped+line, cells); err != nil {
			return fmt.Errorf("line %d: %w", skipped+line, err)
		}
	}
}
