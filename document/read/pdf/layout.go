package pdf

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

// A layout holds what the whole file says of how its lines are set.
type layout struct {
	body     float64         // the size of running text
	leading  float64         // the usual distance between its lines, over their size
	headings []float64       // the larger sizes, largest first
	words    map[string]bool // in lower case
	typed    bool            // most of it has a fixed pitch, which then does not mean code
}

func newLayout(lines []line) layout {
	y := layout{body: bodySize(lines), words: map[string]bool{}}
	var leadings []float64
	mono := 0
	for i, l := range lines {
		if l.size > 1.1*y.body && !slices.Contains(y.headings, l.size) {
			y.headings = append(y.headings, l.size)
		}
		if i > 0 && l.size == y.body && lines[i-1].y > l.y && prose.Lower(l.text()) {
			leadings = append(leadings, (lines[i-1].y-l.y)/l.size)
		}
		if l.mono {
			mono++
		}
		for _, w := range words.Split(l.text()) {
			y.words[strings.ToLower(w.Text)] = true
		}
	}
	slices.Sort(y.headings)
	slices.Reverse(y.headings)
	y.leading, y.typed = max(median(leadings), 1.2), 4*mono > 3*len(lines)
	return y
}

// toHTML groups lines into headings, paragraphs, items and tables.
func toHTML(lines []line) string {
	numberSteps(lines)
	restoreBullets(lines)
	y := newLayout(lines)
	var b strings.Builder
	for len(lines) > 0 {
		rows, n := tableAt(lines)
		switch {
		case lines[0].mono && !y.typed:
			n = 1
		case len(rows) > 1:
			writeTable(&b, rows)
		default:
			for n = 1; n < len(lines) && y.continues(lines[:n], lines[n]) && !startsTable(lines[n:]); {
				n++
			}
			y.writeParagraph(&b, lines[:n])
		}
		lines = lines[n:]
	}
	return b.String()
}

// numberSteps puts a full stop after the bare numbers 1, 2, 3 that stand beside
// lines, unless they are a column under a header.
func numberSteps(lines []line) {
	next := 0
	for i, l := range lines {
		if len(l.cells) != 2 {
			continue
		}
		if l.cells[0].text == "1" && (i == 0 || len(lines[i-1].cells) == 1) {
			next = 1
		}
		if next > 0 && l.cells[0].text == strconv.Itoa(next) {
			lines[i].cells = []cell{{l.cells[0].text + ". " + l.cells[1].text, l.left(), l.right()}}
			next++
		}
	}
}

// restoreBullets marks the items that are indented under a lead-in. A browser
// draws their bullets as shapes, which are not in the text.
func restoreBullets(lines []line) {
	for i := 1; i < len(lines); i++ {
		first := lines[i]
		if !prose.LeadIn(lines[i-1].text()) || first.left()-lines[i-1].left() < 1.5*first.size || first.y > lines[i-1].y {
			continue
		}
		n, edge := 0, 0.0
		for _, l := range lines[i:] {
			if len(l.cells) > 1 || l.mono || prose.Item(l.text()) || math.Abs(l.left()-first.left()) > first.size/2 {
				break
			}
			n, edge = n+1, max(edge, l.right())
		}
		var items []line
		for j, l := range lines[i : i+n] {
			if above := lines[i+j-1]; j == 0 || len(above.text()) < 25 || edge-above.right() > 8*l.size {
				items = append(items, l)
			}
		}
		if len(items) > 1 {
			for _, item := range items {
				item.cells[0].text = "• " + item.cells[0].text
			}
		}
		i += n
	}
}

// continues reports whether next belongs to the paragraph.
func (y layout) continues(paragraph []line, next line) bool {
	last := paragraph[len(paragraph)-1]
	drop, text := last.y-next.y, last.text()
	open := !prose.Finished(text) && !prose.LeadIn(text)
	midSentence := open && prose.Lower(next.text())
	switch {
	case math.Abs(last.size-next.size) > 1, prose.Item(next.text()), next.mono && !y.typed && (!open || len(text) <= 40):
		return false
	case strings.HasSuffix(text, softHyphen):
		return true
	case drop < -last.size: // a new column or page
		return open && last.size <= y.body && (prose.Lower(next.text()) || !last.bold && !next.bold && len(text) > 40)
	case drop > 1.25*y.leading*last.size, last.bold != next.bold && !midSentence:
		return false
	case last.size > y.body || midSentence:
		return true
	}
	// A line that leaves room for the next word ends its paragraph.
	edge := max(next.right(), paragraph[0].right(), paragraph[max(len(paragraph)-2, 0)].right())
	word, _, _ := strings.Cut(next.text(), " ")
	full := edge-last.right() < float64(len(word)+3)*0.6*last.size && len(text) >= 25
	indents := len(paragraph) > 1 && next.left()-last.left() > last.size/2
	return full && (open || !indents)
}

func (y layout) writeParagraph(b *strings.Builder, lines []line) {
	var joined strings.Builder
	for i, l := range lines {
		text, hyphenated := strings.CutSuffix(l.text(), softHyphen)
		joined.WriteString(text)
		if !hyphenated {
			joined.WriteString(" ")
		} else if i+1 == len(lines) || y.compound(text, lines[i+1].text()) {
			joined.WriteString("-")
		}
	}
	text := html.EscapeString(joined.String())
	switch rank := slices.Index(y.headings, lines[0].size); {
	case rank >= 0 && len(text) <= 200 && !strings.HasSuffix(text, ". "):
		level := min(rank+2, 5)
		if rank == 0 && b.Len() == 0 {
			level = 1
		}
		fmt.Fprintf(b, "<h%d>%s</h%[1]d>", level, text)
	case prose.Item(text):
		fmt.Fprintf(b, "<li>%s</li>", text[len(prose.Bullet(text)):])
	case lines[0].bold && lines[len(lines)-1].bold:
		fmt.Fprintf(b, "<p><b>%s</b></p>", text)
	default:
		fmt.Fprintf(b, "<p>%s</p>", text)
	}
}

// compound reports whether the hyphen between two lines is part of the word.
func (y layout) compound(before, after string) bool {
	head, tail := words.Split(before), words.Split(after)
	if len(head) == 0 || len(tail) == 0 {
		return true
	}
	first, second := head[len(head)-1].Text, tail[0].Text
	return !prose.Lower(second) || strings.ContainsAny(first, "-0123456789") || y.words[strings.ToLower(first+"-"+second)]
}

func startsTable(lines []line) bool {
	rows, _ := tableAt(lines[:min(len(lines), 5)])
	return len(rows) > 1
}

// tableAt returns the rows that lines start with, whose cells stand under those
// of the first, and how many lines they take.
func tableAt(lines []line) (rows [][]string, n int) {
	columns := lines[0].cells
	if len(columns) < 2 {
		return nil, 0
	}
	for ; n < len(lines); n++ {
		l := lines[n]
		row, ok := align(l.cells, columns)
		if !ok || n > 0 && math.Abs(lines[n-1].y-l.y) > 4*l.size {
			break
		}
		switch wrapped := n > 0 && (row[0] == "" || len(l.cells) == 1) && lines[n-1].y-l.y < 1.4*l.size; {
		case wrapped && len(l.cells) < len(columns):
			for i, text := range row {
				rows[len(rows)-1][i] += " " + text
			}
		case len(l.cells) == 1:
			return rows, n
		default:
			rows = append(rows, row)
		}
	}
	return rows, n
}

// align puts each cell into the one column that it overlaps.
func align(cells, columns []cell) ([]string, bool) {
	row := make([]string, len(columns))
	for j, c := range cells {
		overlaps := func(column cell) bool { return c.left < column.right && column.left < c.right }
		i := slices.IndexFunc(columns, overlaps)
		if i < 0 && len(cells) == len(columns) { // figures are set to the right, and their header may not be
			i = j
		}
		if i < 0 || row[i] != "" || slices.ContainsFunc(columns[i+1:], overlaps) {
			return nil, false
		}
		row[i] = c.text
	}
	return row, true
}

func writeTable(b *strings.Builder, rows [][]string) {
	b.WriteString("<table>")
	for _, row := range rows {
		b.WriteString("<tr>")
		for _, text := range row {
			b.WriteString("<td>" + html.EscapeString(strings.ReplaceAll(text, softHyphen+" ", "")))
		}
	}
	b.WriteString("</table>")
}
