package quizdraft

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

// A measure is what an amount is an amount of.
type measure int

const (
	count measure = iota // of the things that the unit names
	money
	percentage
	duration
	distance
	weight
	temperature
	rating // of a device: its power, memory, speed and so on
	year
)

var units = func() map[string]measure {
	units := map[string]measure{}
	for m, names := range map[measure]string{
		money:       "dollar cent euro usd eur gbp",
		percentage:  "% percent",
		duration:    "ms millisecond sec second min minute hr hour day night week month year decade",
		distance:    "mm cm km meter metre millimeter centimeter kilometer inch inche foot feet ft yard mile",
		weight:      "mg g kg gram kilogram oz ounce lb pound ton",
		temperature: "° °c °f degree",
		rating: "kb mb gb tb kib mib gib byte bit hz khz mhz ghz mbp gbp w kw wh kwh watt v volt amp mah db mph mpg rpm psi nit lumen fp " +
			"ml liter litre gallon quart cup tablespoon teaspoon tbsp tsp",
	} {
		for name := range strings.FieldsSeq(names) {
			units[name] = m
		}
	}
	return units
}()

const months = "January|February|March|April|May|June|July|August|September|October|November|December"

// dates finds years and days, even where they are no amounts, as in "late 2009" and "the 1926 treaty".
var dates = regexp.MustCompile(`\b(1\d|20)\d\d|\b(` + months + `) \d|\d (` + months + `)\b`)

var numberWords = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")

var numberWord = `\b(?:` + strings.Join(numberWords, "|") + `)\b`

var figure = `(?:(?:\B[-−])?[$€£]?\b\d[\d.,]*(?:%|°[CF]?)?|` + numberWord + `)`

// An amount is a number with a unit. Its spans lie within its sentence.
type amount struct {
	number document.Span // with its currency or per cent sign
	whole  document.Span // with its unit, and the words that bound it, such as "up to"
	digits string        // as written: "1,200", "2.5" or "three"
	value  float64
	unit   string // in the singular
	measure

	loose  bool // it is a bound or an estimate, so a number near it is not wrong
	tied   bool // it is part of a range, a list or a conversion, and cannot change alone
	ranged bool // it ends a range, which whole then covers
}

func (a amount) spelled() bool { return a.digits[0] > '9' }

// precision returns the number of significant digits.
func (a amount) precision() int {
	return len(strings.Trim(strings.Join(digits.FindAllString(a.digits, -1), ""), "0"))
}

// hyphened reports whether the amount describes something, as in "a 10-day trial".
func (a amount) hyphened(text string) bool { return strings.HasPrefix(text[a.number.End:], "-") }

func (a amount) id() string { return strconv.FormatFloat(a.value, 'g', -1, 64) + " " + a.unit }

var (
	amountPattern = regexp.MustCompile(`(?i)([$€£])?\b(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?|(?:` + strings.Join(numberWords[2:], "|") + `)\b)` +
		`(?:[ \x{a0}-]?(%|° ?[CF]\b|°|\pL+))?`)
	bound = regexp.MustCompile(`(?i)(\b(up to|at least|at most|about|around|roughly|approximately|nearly|almost|over|under|within|above|below|` +
		`(not? )?(more|less|fewer|longer) than|as \w+ as|close to) |~ ?)$`)
	rangeStart = regexp.MustCompile(`(?i)(\bbetween ` + figure + ` and |` + figure + `( to | ?[-–] ?))$`)
	openEnded  = regexp.MustCompile(`^(\+| or (more|less|fewer|so|\w+er)\b)`)
	tiedBefore = regexp.MustCompile(`(?i)(\([^)]*|` + numberWord + ` (to|and|or) |\d\S*( \S+)?,? (to|and|or|x|×|by|vs\.?|[-–—/]) |\d (in|out of) |\d\S* ?[-–—/x×:]|\d\S*( \S+)? \((\w+ )?|\d,? |between |[\pL#*.,/+–−-])$`)
	tiedAfter  = regexp.MustCompile(`(?i)^(,? (to|and|or|x|×|by|vs\.?) \W?\d| ?[-–—/x×:] ?\W?\d|\.? ?\((\w+ )?\W?\d|[.,]?\d|, \W?\d| (dozen|hundred|thousand|million|billion|trillion))`)
	dated      = regexp.MustCompile(`(?i)\b(in|since|until|(` + months + `)( \d\d?,)?) $`)
	labelled   = regexp.MustCompile(`(\p{Lu}[\pL\d]{3,}|\S \p{Lu}\S*|(?i:\b(step|version|figure|table|top|number|type|level|grade|class|phase|stage))) $`) // "Windows 11 users"
)

func amountsIn(text string) []amount {
	var amounts []amount
	for _, m := range amountPattern.FindAllStringSubmatchIndex(text, -1) {
		a := amount{number: document.Span{Start: m[0], End: m[5]}, digits: text[m[4]:m[5]]}
		if _, fraction, _ := strings.Cut(a.digits, "."); len(a.digits) > 13 || len(fraction) > 4 {
			continue // nobody is asked to remember these
		}
		a.value = valueOf(a.digits)
		sign, word := "", ""
		if m[2] >= 0 {
			sign = text[m[2]:m[3]]
		}
		if m[6] >= 0 {
			word = text[m[6]:m[7]]
		}
		before := text[max(0, m[0]-40):m[0]]
		if !a.classify(before, sign, word, m[1]) {
			continue
		}
		limit, after := bound.FindString(before), text[a.whole.End:min(len(text), a.whole.End+40)]
		a.whole.Start = m[0] - len(limit)
		a.loose = limit != "" || openEnded.MatchString(after)
		a.tied = a.measure != year && tiedBefore.MatchString(before) || tiedAfter.MatchString(after)
		if start := rangeStart.FindString(before); start != "" && !tiedAfter.MatchString(after) {
			a.ranged, a.whole.Start = true, m[0]-len(start)-len(bound.FindString(strings.TrimSuffix(before, start)))
		}
		amounts = append(amounts, a)
	}
	return amounts
}

// classify sets the measure, the unit and the end of an amount from what stands round
// its digits, and reports whether it is an amount at all. word ends at end.
func (a *amount) classify(before, sign, word string, end int) bool {
	lower := strings.ToLower(word)
	attached := word != "" && end-len(word) == a.number.End
	a.unit, a.whole.End = strings.ReplaceAll(strings.TrimSuffix(lower, "s"), " ", ""), end
	if lower == "ms" {
		a.unit = lower
	}
	m, known := units[a.unit]
	switch {
	case sign != "":
		if a.measure, a.unit = money, sign+lower; !strings.HasSuffix(lower, "illion") {
			a.unit, a.whole.End = sign, a.number.End
		}
		return !attached
	case len(a.digits) == 4 && a.value >= 1000 && a.value < 2100 && (!known || lower == "year"):
		a.measure, a.unit, a.whole.End = year, "", a.number.End
		return !attached && dated.MatchString(before)
	case known:
		a.measure = m
		if word == "%" {
			a.number.End = end
		}
		return word != "G" // 5G is no weight
	}
	plural := len(word) > 3 && word == lower && strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "ous")
	large := strings.HasSuffix(word, "illion")
	if !plural && !large {
		a.whole.End = a.number.End // of "12 spare tips"
	}
	return prose.Lower(word) && !attached && !words.Stop(word) && !labelled.MatchString(before) && (large || a.value == math.Trunc(a.value))
}

func valueOf(digits string) float64 {
	if i := slices.Index(numberWords, strings.ToLower(digits)); i >= 0 {
		return float64(i)
	}
	value, _ := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64) // the pattern admits only numbers
	return value
}

// write returns value in the style of the amount's own number.
func (a amount) write(value float64) string {
	if a.spelled() {
		word := numberWords[int(value)]
		if prose.Capitalized(a.digits) {
			return capitalized(word)
		}
		return word
	}
	_, fraction, _ := strings.Cut(a.digits, ".")
	text := strconv.FormatFloat(value, 'f', len(fraction), 64)
	if strings.Contains(a.digits, ",") || a.value < 1000 && value >= 10000 {
		for i := strings.Index(text+".", ".") - 3; i > 0; i -= 3 {
			text = text[:i] + "," + text[i:]
		}
	}
	return text
}

// with returns the part span of text, with the amount's value changed.
func (a amount) with(value float64, text string, span document.Span) string {
	at := a.number.Start + strings.Index(a.number.Of(text), a.digits)
	return text[span.Start:at] + a.write(value) + text[at+len(a.digits):span.End]
}
