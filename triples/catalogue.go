package triples

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/protege-qg/protege/internal/prose"
)

var (
	// naming holds the headers of columns that name a row, the surest first.
	naming = []*regexp.Regexp{
		regexp.MustCompile(`^((product|item|display|full) )?(name|title)$`),
		regexp.MustCompile(`^(product|item|subject|model|plan|service)( name)?$`),
		regexp.MustCompile(`^\w+ (name|title)$`),
	}
	numbering = regexp.MustCompile(`^(|#|id|no\.?|nr\.?|row|index|unnamed 0|\w+ id)$`)
	// kinds follow a name, which says little alone: "Pro plan". Codes go before one: "SKU 1234".
	kinds = prose.SetOf("plan tier package edition membership subscription license licence ticket pass")
	codes = prose.SetOf("sku id room model part item size order route")
	// variants tell apart the rows that have one name.
	variants = regexp.MustCompile(`variant|option|size|colou?r|capacity|edition|version|year|sku`)
	// unknown is a cell that holds no value, or a picture.
	unknown = regexp.MustCompile(`(?i)^([-–—?.]*|n/?a|null|nan|tb[acd]|#[a-z/0]+[!?]?|https?://\S+\.(jpe?g|png|gif|webp|svg)(\?\S*)?)$`)
	// marks are how a table says yes and no.
	marks = map[string]string{"✓": "yes", "✔": "yes", "✅": "yes", "✗": "no", "✘": "no", "❌": "no", "TRUE": "yes", "FALSE": "no"}
)

func readTable(text string, options Options) ([]Set, error) {
	t, err := parseTable(text)
	if err != nil {
		return nil, err
	}
	keys := make([]string, len(t.header.cells))
	for i, name := range t.header.cells {
		if keys[i] = columnKey(name); keys[i] != "" && slices.Index(keys, keys[i]) < i {
			return nil, fmt.Errorf("line %d: two columns are named %q; rename one", t.header.line, name)
		}
	}
	var facts []Triple
	if s, p, o := slices.Index(keys, "subject"), slices.Index(keys, "predicate"), slices.Index(keys, "object"); min(s, p, o) >= 0 {
		facts, err = t.listed(s, p, o)
	} else {
		facts, err = t.catalogue(keys, options.Subject)
	}
	return oneHop(options.Source, facts), err
}

func columnKey(name string) string {
	return prose.Fold(strings.NewReplacer("_", " ", "-", " ", ":", "").Replace(name))
}

// listed returns the facts of a table that has one in each row.
func (t table) listed(subject, predicate, object int) (facts []Triple, _ error) {
	for _, r := range t.rows {
		if r.cells[subject] == "" || r.cells[predicate] == "" {
			return nil, fmt.Errorf("line %d: a fact needs a subject and a predicate", r.line)
		}
		facts = append(facts, Triple{r.cells[subject], r.cells[predicate], value(r.cells[object])})
	}
	return facts, nil
}

// catalogue returns the facts of a table that has a subject in each row.
func (t table) catalogue(keys []string, subjectName string) (facts []Triple, _ error) {
	subject, err := t.subjectColumn(keys, subjectName)
	if err != nil {
		return nil, err
	}
	t.rows = slices.DeleteFunc(t.rows, func(r row) bool { return r.filled() == 1 }) // a section's title
	names, err := t.names(keys, subject)
	if err != nil {
		return nil, err
	}
	for n, r := range t.rows {
		for i, cell := range r.cells[:len(keys)] {
			switch {
			case i == subject, value(cell) == "", i == 0 && numbering.MatchString(keys[i]):
			case keys[i] == "":
				return nil, fmt.Errorf("line %d: %.40q is in column %d, which has no name; give it one on line %d, or put quotes around a cell that holds the separator", r.line, cell, i+1, t.header.line)
			default:
				facts = append(facts, Triple{names[n], t.header.cells[i], value(cell)})
			}
		}
	}
	return facts, nil
}

func value(cell string) string {
	if unknown.MatchString(cell) {
		return ""
	}
	if word, ok := marks[strings.ToUpper(strings.TrimSuffix(cell, "\ufe0f"))]; ok {
		return word
	}
	return cell
}

func (t table) subjectColumn(keys []string, name string) (int, error) {
	if name != "" {
		if i := slices.Index(keys, columnKey(name)); i >= 0 {
			return i, nil
		}
		return 0, fmt.Errorf("line %d: no column is called %q; the header has %s", t.header.line, name, strings.Join(t.header.cells, ", "))
	}
	for _, pattern := range naming {
		if i := slices.IndexFunc(keys, pattern.MatchString); i >= 0 && (i < 2 || pattern != naming[len(naming)-1]) {
			return i, nil
		}
	}
	if len(keys) > 2 && numbering.MatchString(keys[0]) && !slices.ContainsFunc(t.rows, func(r row) bool { return r.filled() > 1 && hasLetter(r.cells[0]) }) {
		return 1, nil
	}
	return 0, nil
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// names returns what to call each row. Rows of one name also take what tells them apart,
// as in "Trail Jacket (XL)", so that no question has two answers.
func (t table) names(keys []string, subject int) ([]string, error) {
	names, namesakes := make([]string, len(t.rows)), map[string][]int{}
	for n, r := range t.rows {
		name, kind := r.cells[subject], strings.TrimSuffix(keys[subject], " name")
		switch {
		case name == "":
			return nil, fmt.Errorf("line %d: the row has nothing under %q, which names its subject; fill it in, or choose another subject column", r.line, t.header.cells[subject])
		case strings.Contains(strings.ToLower(name), kind):
		case kinds[kind]:
			name += " " + kind
		case codes[kind] && (!hasLetter(name) || kind == "size"):
			name = t.header.cells[subject] + " " + name
		}
		names[n], namesakes[name] = name, append(namesakes[name], n)
	}
	var columns []int
	for _, variant := range []bool{true, false} {
		for i, key := range keys {
			if variants.MatchString(key) == variant && (i > 0 || !numbering.MatchString(key)) {
				columns = append(columns, i)
			}
		}
	}
	for _, group := range namesakes {
		for n, details := range t.details(group, columns) {
			names[n] += " (" + strings.Join(details, ", ") + ")"
		}
	}
	return names, nil
}

// details returns, for each of some rows, its cells in the first columns that tell it from the others.
func (t table) details(rows, columns []int) map[int][]string {
	details := map[int][]string{}
	if len(rows) < 2 || len(columns) == 0 {
		return details
	}
	groups := map[string][]int{}
	for _, n := range rows {
		cell := value(t.rows[n].cells[columns[0]])
		groups[cell] = append(groups[cell], n)
	}
	for cell, group := range groups {
		more := t.details(group, columns[1:])
		for _, n := range group {
			if len(groups) > 1 && cell != "" {
				details[n] = []string{cell}
			}
			if len(more[n]) > 0 {
				details[n] = append(details[n], more[n]...)
			}
		}
	}
	return details
}
