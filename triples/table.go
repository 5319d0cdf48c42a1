package triples

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/textfile"
)

// A table has a cell for every name of its header in every row.
type table struct {
	header row
	rows   []row
}

type row struct {
	line  int
	cells []string
}

func (r row) filled() (n int) {
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// searched is how many rows are enough to tell a file's separator and its header.
const searched = 50

var errEnough = errors.New("enough rows")

// rowsOf returns at most limit rows of a file, or all for 0.
func rowsOf(text string, separator rune, limit int) (rows []row, err error) {
	r := textfile.NewCSV(text, separator)
	r.TrimLeadingSpace = separator != '\t'
	// People type inches as 27" and leave the cell unquoted. Elsewhere a stray quote swallows rows.
	r.LazyQuotes = inches.MatchString(text) && !opensQuote(text, separator)
	err = textfile.EachRow(r, 0, func(line int, cells []string) error {
		for i, cell := range cells {
			cells[i] = prose.Squeeze(textfile.Unguard(cell))
		}
		if rows = append(rows, row{line, cells}); len(rows) == limit {
			return errEnough
		}
		return nil
	})
	return rows, err
}

var inches = regexp.MustCompile(`\d"`)

func opensQuote(text string, separator rune) bool {
	return text[0] == '"' || slices.ContainsFunc([]string{"\n", string(separator), string(separator) + " "}, func(before string) bool {
		return strings.Contains(text, before+`"`)
	})
}

// parseTable takes the separator under which most rows have as many cells as the header.
func parseTable(text string) (table, error) {
	separator, best := ',', 0
	for _, s := range textfile.Separators {
		rows, _ := rowsOf(text, s, searched) // under the wrong separator, quotes are out of place
		rows = fromHeader(rows)
		even := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return len(r.cells) != len(rows[0].cells) })
		if len(even) > 0 && len(even)*len(even[0].cells) > best {
			separator, best = s, len(even)*len(even[0].cells)
		}
	}
	rows, err := rowsOf(text, separator, 0)
	if err != nil {
		return table{}, err
	}
	if rows = fromHeader(rows); len(rows) == 0 {
		return table{}, errors.New("this is not JSON Lines, N-Triples, or a CSV table with a header of two or more columns")
	}
	t := table{header: rows[0]}
	return t, t.add(rows[1:], separator)
}

// fromHeader leaves out the title, and notes such as "Exported:, 3 May", that stand above a header.
// The header is the first row that is about as full as those below.
func fromHeader(rows []row) []row {
	var counts []int
	for _, r := range rows[:min(len(rows), searched)] {
		if r.filled() > 1 {
			counts = append(counts, r.filled())
		}
	}
	slices.Sort(counts)
	for i, r := range rows {
		note := r.filled() == 2 && strings.HasSuffix(r.cells[0], ":") && !strings.HasSuffix(r.cells[1], ":")
		if r.filled() > 1 && !note && 3*(r.filled()+1) > 2*(counts[(len(counts)-1)/2]+1) {
			return rows[i:]
		}
	}
	return nil
}

var sums = regexp.MustCompile(`(?i)^(grand |sub-? ?)?(totals?|sum|average):?$`)

// add takes the rows that state something of a subject.
func (t *table) add(rows []row, separator rune) error {
	width := len(t.header.cells)
	for len(rows) > 0 && rows[len(rows)-1].filled() == 1 { // footnotes
		rows = rows[:len(rows)-1]
	}
	for _, r := range rows {
		named := len(r.cells)
		for named > 0 && r.cells[named-1] == "" {
			named--
		}
		switch {
		case named == 0, slices.Equal(r.cells, t.header.cells), sums.MatchString(r.cells[0]):
		case named > width:
			return fmt.Errorf("line %d: %d cells under a header of %d; put quotes around a cell that holds %q", r.line, named, width, separator)
		case len(r.cells) < width && slices.ContainsFunc(t.header.cells[len(r.cells):], func(name string) bool { return name != "" }):
			// Which cell is missing cannot be told, and the rest would stand under the wrong names.
			return fmt.Errorf("line %d: only %d of the header's %d cells; keep the %q of an empty cell", r.line, len(r.cells), width, separator)
		default:
			t.rows = append(t.rows, row{r.line, append(r.cells, make([]string, max(0, width-len(r.cells)))...)})
		}
	}
	return nil
}
