package read

import (
	"cmp"
	"fmt"
	"html"
	"strconv"
	"strings"

	"github.com/protege-qg/protege/internal/webpage"
)

// A wordWriter writes WordprocessingML as HTML.
type wordWriter struct {
	strings.Builder
	styles   map[string]*element
	numbered map[listLevel]bool
	counts   map[string]*[9]int // the items so far at each level of each list
}

type listLevel struct{ list, level string }

func newWordWriter(styles, numbering *element) *wordWriter {
	w := &wordWriter{styles: map[string]*element{}, numbered: map[listLevel]bool{}, counts: map[string]*[9]int{}}
	for _, style := range styles.all("style") {
		w.styles[style.attr("styleId")] = style
	}
	definitions := map[string][]*element{}
	for _, d := range numbering.all("abstractNum") {
		levels := d.all("lvl")
		definitions[d.attr("abstractNumId")] = levels[:min(len(levels), 9)]
	}
	for _, list := range numbering.all("num") {
		for _, level := range definitions[list.value("abstractNumId")] {
			w.numbered[listLevel{list.attr("numId"), level.attr("ilvl")}] = level.value("numFmt") != "bullet"
		}
	}
	return w
}

func (w *wordWriter) blocks(e *element) {
	for _, c := range e.children {
		switch c.name {
		case "p":
			w.paragraph(c)
		case "tbl":
			w.table(c)
		case "del", "moveFrom", "Fallback":
		default:
			w.blocks(c)
		}
	}
}

func (w *wordWriter) paragraph(p *element) {
	style := w.styles[p.value("pPr", "pStyle")]
	name := strings.ToLower(cmp.Or(style.value("name"), p.value("pPr", "pStyle")))
	level, _ := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(name, "heading")))
	if outline, err := strconv.Atoi(cmp.Or(p.value("pPr", "outlineLvl"), style.value("pPr", "outlineLvl"))); err == nil && outline < 9 {
		level = outline + 1
	}
	list := cmp.Or(p.at("pPr", "numPr"), style.at("pPr", "numPr"))
	open, end := "<p>", "</p>"
	switch {
	case strings.HasPrefix(name, "toc"), strings.Contains(name, "code"), name == "html preformatted":
		return
	case name == "title":
		open, end = "<h1>", "</h1>"
	case level > 0:
		open, end = fmt.Sprintf("<h%d>", min(level+1, 6)), fmt.Sprintf("</h%d>", min(level+1, 6))
	case list.on("numId"):
		open, end = w.item(list.value("numId"), cmp.Or(list.value("ilvl"), "0"))
	}
	w.WriteString(open)
	boxes := w.runs(p)
	w.WriteString(end)
	for _, box := range boxes {
		w.blocks(box)
	}
}

// item returns the tags around one item of a list. Word has no element for the list itself.
func (w *wordWriter) item(list, level string) (open, end string) {
	depth, _ := strconv.Atoi(level)
	depth = min(max(depth, 0), 8)
	if w.counts[list] == nil {
		w.counts[list] = new([9]int)
	}
	counts := w.counts[list]
	counts[depth]++
	clear(counts[depth+1:])
	open, end = "<ul><li>", "</li></ul>"
	if w.numbered[listLevel{list, level}] {
		open, end = fmt.Sprintf(`<ol start="%d"><li>`, counts[depth]), "</li></ol>"
	}
	return strings.Repeat("<ul>", depth) + open, end + strings.Repeat("</ul>", depth)
}

// runs writes the text of a paragraph, with tracked changes accepted, and returns its text boxes.
func (w *wordWriter) runs(e *element) (boxes []*element) {
	for _, c := range e.children {
		switch c.name {
		case "t":
			w.WriteString(html.EscapeString(c.text))
		case "tab":
			w.WriteString(" ")
		case "br", "cr":
			w.WriteString("<br>")
		case "noBreakHyphen":
			w.WriteString("-")
		case "oMath":
			w.WriteString(webpage.Gap)
		case "txbxContent":
			boxes = append(boxes, c)
		case "pPr", "del", "moveFrom", "Fallback":
		default:
			open, end := runTags(c.at("rPr"))
			w.WriteString(open)
			boxes = append(boxes, w.runs(c)...)
			w.WriteString(end)
		}
	}
	return boxes
}

func runTags(properties *element) (open, end string) {
	switch {
	case properties.on("vanish"), properties.on("strike"):
		return "<del>", "</del>"
	case properties.value("vertAlign") == "superscript":
		return "<sup>", "</sup>"
	case properties.on("b"), properties.value("rStyle") == "Strong":
		return "<b>", "</b>"
	}
	return "", ""
}

func (w *wordWriter) table(t *element) {
	w.WriteString("<table>")
	var above []*element
	for _, row := range t.all("tr") {
		tag := "td"
		if row.on("trPr", "tblHeader") {
			tag = "th"
		}
		w.WriteString("<tr>")
		cells := row.all("tc")
		for i, c := range cells {
			if merge := c.at("tcPr", "vMerge"); merge != nil && merge.attr("val") != "restart" && i < len(above) && w.Len() < maxPart {
				cells[i] = above[i]
			}
			span, _ := strconv.Atoi(c.value("tcPr", "gridSpan"))
			fmt.Fprintf(w, `<%s colspan="%d">`, tag, span)
			w.blocks(cells[i])
		}
		above = cells
	}
	w.WriteString("</table>")
}
