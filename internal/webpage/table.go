package webpage

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

// These bound what spans and repeated headers can make of a small page.
const (
	maxColumns    = 64
	maxHeaderRows = 4
	maxSubject    = 300 // bytes
)

// A cell that spans several places of the grid is in each of them.
type cell struct {
	text   string
	header bool
	rows   int // that it has yet to fill
}

// table writes a table of data as sentences that each hold a cell and its headers.
// It reports false for a table that only lays out the page.
func (w *writer) table(n *html.Node) bool {
	rows := outermost(n, is("tr"))
	if laysOut(n, rows) {
		return false
	}
	w.flush()
	if caption := find(n, is("caption")); caption != nil {
		w.block(caption)
	}
	grid := gridOf(rows)
	headers, body := splitHeaders(grid)
	if len(headers) == 2 && (headers[0] == "" || headers[1] == "" || valueHeaders[strings.ToLower(headers[1])]) {
		if topic := headers[0] + headers[1]; (headers[0] == "" || headers[1] == "") && topic != "" {
			w.lines = append(w.lines, line{text: topic + ":"})
		}
		headers = nil // "Weight: 250 g" says it all
	}
	t := newTable(headers, body)
	tight := false
	for _, row := range body {
		if w.size > document.MaxBytes { // the document will be refused
			break
		}
		if l := t.line(row); l.text != "" {
			l.tight, tight = tight, true
			w.lines, w.size = append(w.lines, l), w.size+len(l.text)
		}
	}
	return true
}

func isCell(n *html.Node) bool { return tag(n) == "td" || tag(n) == "th" }

func laysOut(table *html.Node, rows []*html.Node) bool {
	if attr(table, "role") == "presentation" || find(table, is("table")) != nil {
		return true
	}
	columns := 0
	for _, row := range rows {
		columns = max(columns, len(outermost(row, isCell)))
	}
	essay := func(n *html.Node) bool { return tag(n) == "td" && len(textOf(n)) > 600 }
	return columns < 2 || len(rows) == 1 && columns > 2 || find(table, is("th")) == nil && find(table, essay) != nil
}

func gridOf(rows []*html.Node) [][]*cell {
	var grid [][]*cell
	var above []*cell
	for _, tr := range rows {
		var row []*cell
		fillFromAbove := func() {
			for len(row) < len(above) && above[len(row)].rows > 0 {
				row = append(row, above[len(row)])
			}
		}
		for _, td := range outermost(tr, isCell) {
			fillFromAbove()
			c := newCell(td)
			row = append(row, c)
			for i := 1; i < intAttr(td, "colspan") && len(row) < maxColumns; i++ {
				row = append(row, c)
			}
		}
		fillFromAbove()
		for _, c := range slices.Compact(slices.Clone(row)) {
			c.rows--
		}
		if above = row[:min(len(row), maxColumns)]; len(row) > 0 {
			grid = append(grid, row)
		}
	}
	return grid
}

var ticks = strings.NewReplacer("✓", "yes", "✔", "yes", "✅", "yes", "☑", "yes", "✗", "no", "✘", "no", "✕", "no", "✖", "no", "❌", "no", "\ufe0f", "")

func newCell(td *html.Node) *cell {
	for c := range td.Descendants() {
		if c.Type == html.TextNode {
			if bare := strings.TrimSpace(ticks.Replace(c.Data)); bare == "yes" || bare == "no" {
				c.Data = ticks.Replace(c.Data)
			}
		}
	}
	separateTags(td)
	var w writer
	w.children(td)
	w.flush()
	c := &cell{text: joinLines(w.lines, ", "), rows: intAttr(td, "rowspan")}
	allBold := len(w.lines) == 1 && w.lines[0].level > 0
	c.header = tag(td) == "th" || tag(td.Parent.Parent) == "thead" || allBold
	if c.text == "" {
		var icons []string
		for _, icon := range outermost(td, func(n *html.Node) bool { return iconName(n) != "" }) {
			icons = append(icons, iconName(icon))
		}
		c.text = strings.Join(icons, ", ")
	}
	return c
}

// separateTags puts commas between the like elements, such as badges, that a cell consists of.
func separateTags(td *html.Node) {
	tags := outermost(td, func(*html.Node) bool { return true })
	if len(tags) < 3 || tag(tags[0]) == "span" && attr(tags[0], "class") == "" { // editors cut sentences into bare spans
		return
	}
	for _, n := range tags {
		if inSentence(n) || blockTags[tag(n)] || tag(n) != tag(tags[0]) || attr(n, "class") != attr(tags[0], "class") || textOf(n) == "" {
			return
		}
	}
	for _, n := range tags[1:] {
		td.InsertBefore(&html.Node{Type: html.ElementNode, Data: "br"}, n)
	}
}

// splitHeaders returns the name of each column, or nil if they have none, and the rows below.
func splitHeaders(grid [][]*cell) (headers []string, body [][]*cell) {
	n := 0
	for n < min(len(grid)-1, maxHeaderRows) && !slices.ContainsFunc(grid[n], func(c *cell) bool { return !c.header && c.text != "" }) && (n == 0 || !banner(grid[n])) {
		n++
	}
	if n == 0 && len(grid) > 1 && (len(grid[0]) > 2 || kinds[strings.ToLower(grid[0][0].text)] && mentions(properties, grid[0][len(grid[0])-1].text)) && !slices.ContainsFunc(grid[0], isValue) {
		n = 1 // the author did not mark the headers
	}
	for _, row := range grid[:n] {
		if banner(row) {
			body = append(body, row)
			continue
		}
		for i, c := range row {
			if i == len(headers) {
				headers = append(headers, "")
			}
			if !strings.HasSuffix(headers[i], c.text) {
				headers[i] = strings.TrimSpace(headers[i] + " " + strings.TrimSuffix(c.text, ":"))
			}
		}
	}
	return headers, append(body, grid[n:]...)
}

// banner reports whether row is one cell across the table.
func banner(row []*cell) bool { return row[0] == row[len(row)-1] }

var amount = regexp.MustCompile(`^\W?\d`)

func isValue(c *cell) bool { return len(c.text) > 40 || amount.MatchString(c.text) }

// A table names things down its first column and their properties across, unless it is turned.
type table struct {
	headers []string
	turned  bool
	subject string // of the last row that had one
}

// Words that tell which way a table lies, and that are no names, so can lose their capital.
var (
	properties = prose.SetOf(`price cost fee fees rate weight size length width height depth dimensions capacity storage memory speed
		power battery range color colour material warranty support limit users description default value notes status cause duration time date`)
	propertyKinds = prose.SetOf(`feature features spec specs specification specifications attribute aspect criteria factor`)
	kinds         = prose.SetOf(`plan model product name type option version tier item category method service country region level device symptom`)
	valueHeaders  = prose.SetOf(`value description details detail specification`)
	opposites     = prose.SetOf(`pros cons advantages disadvantages do don't do's dos don'ts`)
)

func mentions(set prose.Set, text string) bool {
	return slices.ContainsFunc(words.Split(text), func(w words.Word) bool { return set[strings.ToLower(w.Text)] })
}

func newTable(headers []string, body [][]*cell) *table {
	t := &table{headers: headers}
	if len(headers) < 2 {
		return t
	}
	across, down := 0, 0
	for _, h := range headers[1:] {
		if mentions(properties, h) {
			across++
		}
	}
	for _, row := range body {
		if mentions(properties, row[0].text) {
			down++
		}
	}
	t.turned = across == 0 && (down > 0 && len(headers) > 2 || headers[0] == "" || propertyKinds[strings.ToLower(headers[0])])
	return t
}

func (t *table) line(row []*cell) line {
	switch {
	case banner(row):
		return line{text: row[0].text}
	case t.headers == nil, len(row[0].text) > maxSubject:
		return fieldLine(row)
	}
	if row[0].text != "" {
		t.subject = row[0].text
	}
	var sentences []string
	for i, c := range row {
		header := ""
		if i < len(t.headers) {
			header = t.headers[i]
		}
		switch {
		case c.text == "":
		case opposites[strings.ToLower(t.headers[0])]: // two lists side by side
			sentences = append(sentences, finish(header+": "+c.text))
		case i == 0:
		case t.turned:
			sentences = append(sentences, t.sentence(header, t.subject, c.text))
		default:
			sentences = append(sentences, t.sentence(t.subject, header, c.text))
		}
	}
	if sentences == nil {
		return line{text: row[0].text}
	}
	return line{text: strings.Join(slices.Compact(sentences), " ")}
}

// fieldLine writes a row that has no headers above it.
func fieldLine(row []*cell) line {
	var texts []string
	for _, c := range slices.Compact(slices.Clone(row)) {
		if c.text != "" {
			texts = append(texts, c.text)
		}
	}
	if len(texts) < 2 {
		return line{text: strings.Join(texts, "")}
	}
	return field(texts[0], strings.Join(texts[1:], "; "))
}

func field(name, value string) line {
	if !asks(name) {
		name = strings.TrimSuffix(name, ":") + ":"
	}
	return line{text: name + " " + value, marker: "- ", depth: 1}
}

var (
	article = regexp.MustCompile(`(?i)^(an?|the) `)
	plural  = regexp.MustCompile(`^\pL*\p{Ll}[^isu]s$`)
	notNoun = regexp.MustCompile(`(\)|[^e]ed)$`)                                  // "Values (default in bold)", "Cards accepted"
	clause  = regexp.MustCompile(`^(?i:yes|no)$|^\p{Lu}\S* (.* )?\p{Ll}+ \p{Ll}`) // which cannot follow "is"
)

// sentence returns "For plan Pro, the price is $9."
func (t *table) sentence(subject, property, value string) string {
	kind := t.headers[0]
	if !strings.Contains(strings.ToLower(subject), strings.ToLower(kind)) && (!t.turned || kinds[strings.ToLower(kind)]) {
		subject = strings.TrimSpace(common(kind) + " " + subject)
	}
	subject, property = strings.TrimRight(subject, ".:"), strings.TrimRight(common(article.ReplaceAllString(property, "")), ".:?")
	last, verb := property[strings.LastIndexByte(property, ' ')+1:], " is "
	if plural.MatchString(last) {
		verb = " are "
	}
	switch {
	case property == "":
		return finish(subject + ": " + value)
	case subject == "":
		return finish("The " + property + verb + value)
	case clause.MatchString(value), len(value) > 60, prose.Finished(value), len(last) > 1 && words.Stop(last), // "best for"
		notNoun.MatchString(property), strings.Contains(value, ", ") && verb == " is ":
		return finish("For " + subject + ", " + property + ": " + value)
	}
	return finish("For " + subject + ", the " + property + verb + value)
}

// common returns a header in lower case, if it is known not to be a name.
func common(header string) string {
	parts := strings.Fields(header)
	for i, part := range parts {
		if lower := strings.ToLower(part); properties[lower] || kinds[lower] || propertyKinds[lower] {
			parts[i] = lower
		}
	}
	return strings.Join(parts, " ")
}

func finish(text string) string {
	if prose.Finished(text) {
		return text
	}
	return text + "."
}
