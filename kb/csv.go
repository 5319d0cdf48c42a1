package kb

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/textfile"
)

// A column is one field of a record. Those that a reviewer works on come first.
type column struct {
	name  string
	field any // a pointer to it
}

func (r *record) columns() []column {
	return []column{
		{"id", &r.ID}, {"question", &r.Question}, {"answer", &r.Answer},
		{"status", (*string)(&r.Status)}, {"edited_question", &r.EditedQuestion}, {"edited_answer", &r.EditedAnswer},
		{"stale", &r.Stale}, {"source", &r.Source}, {"title", &r.Title}, {"heading", &r.Heading},
		{"start", &r.Start}, {"end", &r.End}, {"score", &r.Score}, {"model", &r.Model}, {"prompter", &r.Prompter},
		{"short", &r.Short}, {"meta", &r.Meta}, {"passage", &r.Passage}, {"version", &r.Version},
		{"wordings", &r.Wordings}, // last, so that the columns of earlier releases keep their places
	}
}

func (c column) parse(cell string) error {
	if !parseCell(cell, c.field) {
		return fmt.Errorf("%.40q is not a valid %s; put back its earlier value", cell, c.name)
	}
	return nil
}

type csvEncoder struct {
	started bool
	extra   []string // the names of the added columns, which the first batch decides
}

func (e *csvEncoder) encode(out *bytes.Buffer, pairs []Pair, _ []document.Document) error {
	var rows [][]string
	extra := extraNames(pairs)
	if !e.started {
		e.started, e.extra = true, extra
		out.WriteString("\ufeff") // without it Excel reads the file in a legacy code page
		rows = append(rows, e.header())
	}
	for _, name := range extra {
		if !slices.Contains(e.extra, name) {
			return fmt.Errorf("the CSV header is already written and has no column %q; pass all pairs in one call", name)
		}
	}
	for _, p := range pairs {
		rows = append(rows, e.row(record{p, version}))
	}
	return csv.NewWriter(out).WriteAll(rows)
}

func (e *csvEncoder) finish(out *bytes.Buffer) error { return e.encode(out, nil, nil) }

func (e *csvEncoder) header() (cells []string) {
	for _, c := range new(record).columns() {
		cells = append(cells, c.name)
	}
	for _, name := range e.extra {
		cells = append(cells, textfile.Guard(name))
	}
	return cells
}

func (e *csvEncoder) row(r record) (cells []string) {
	for _, c := range r.columns() {
		cells = append(cells, formatCell(c.field))
	}
	for _, name := range e.extra {
		cells = append(cells, formatCell(r.Extra[name]))
	}
	return cells
}

func extraNames(pairs []Pair) []string {
	all := map[string]any{}
	for _, p := range pairs {
		maps.Copy(all, p.Extra)
	}
	return slices.Sorted(maps.Keys(all))
}

// A sheet is a CSV file whose header has been read.
type sheet struct {
	*csv.Reader
	skipped int      // the lines above the header
	names   []string // the header's cells
	known   []int    // for each of them an index into record.columns, or -1
}

func readCSV(text string) (pairs []Pair, err error) {
	s, err := findHeader(text)
	if err != nil {
		return nil, err
	}
	err = textfile.EachRow(s.Reader, s.skipped, func(_ int, cells []string) error {
		p, err := s.pair(cells)
		pairs = append(pairs, p)
		return err
	})
	return pairs, err
}

// findHeader looks past any title for the row that names a question and an answer
// column. That row also shows which separator the spreadsheet used.
func findHeader(text string) (*sheet, error) {
	const searched = 20
	for skipped := range searched {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		for _, separator := range textfile.Separators {
			names, _ := textfile.NewCSV(line, separator).Read() // a line that is not CSV is not the header
			keys := make([]string, len(names))
			for i, name := range names {
				keys[i] = strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(name, "-", " "))), "_")
			}
			if slices.Contains(keys, "question") && slices.Contains(keys, "answer") {
				s := &sheet{Reader: textfile.NewCSV(text, separator), skipped: skipped + 1, names: names}
				s.TrimLeadingSpace = separator != '\t' && strings.Count(line, string(separator)+" ") == len(names)-1
				return s, s.matchColumns(keys)
			}
		}
	}
	return nil, errors.New(`this is neither JSONL nor CSV with a header that names "question" and "answer" columns`)
}

func (s *sheet) matchColumns(keys []string) error {
	columns := new(record).columns()
	for i, key := range keys {
		if key != "" && slices.Index(keys, key) < i {
			return fmt.Errorf("line %d: two columns are named %q; rename one", s.skipped, s.names[i])
		}
		s.known = append(s.known, slices.IndexFunc(columns, func(c column) bool { return c.name == key }))
	}
	return nil
}

func (s *sheet) pair(cells []string) (Pair, error) {
	var r record
	var cellErr error
	columns := r.columns()
	for i, cell := range cells {
		switch {
		case cell == "":
		case i >= len(s.names):
			return Pair{}, fmt.Errorf("%d cells under a header of %d; put quotes around a cell that holds %q", len(cells), len(s.names), s.Comma)
		case s.known[i] < 0:
			r.addExtra(cmp.Or(textfile.Unguard(s.names[i]), fmt.Sprintf("column %d", i+1)), textfile.Unguard(cell))
		default:
			cellErr = cmp.Or(cellErr, columns[s.known[i]].parse(cell))
		}
	}
	if err := cmp.Or(checkVersion(r.Version), cellErr); err != nil {
		return Pair{}, err
	}
	return complete(r.Pair)
}
