package webpage

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/protege-qg/protege/internal/prose"
)

// A line is a heading, a paragraph, an item or a row.
type line struct {
	text   string
	level  int    // of a heading; 0 for anything else
	marker string // of an item: "- " or "2. "
	depth  int    // the lists that it is in
	tight  bool   // no empty line comes before it
	link   bool   // all of it is a link
	closes bool   // it has no text, and ends the section of the heading before it
}

func (l line) shortItem() bool { return l.marker != "" && len(l.text) <= shortNotice }

// minorLevel is the level of a heading that is not marked as one, such as a line in bold.
const minorLevel = 6

// A writer turns elements into lines.
type writer struct {
	lines []line
	next  line            // the line being written
	text  strings.Builder // its text
	term  string          // a <dt> that waits for its <dd>

	bold, links int // the open elements of each kind
	boldEnd     int // the length of the bold text that starts the line
	unlinked    bool
	minor       bool // the last heading is a minor one
	number      int  // of the next item; 0 in a list of bullets
	lists       int  // the open lists
	size        int  // of what tables have written
}

func write(parts []*html.Node) []line {
	var w writer
	for _, part := range parts {
		w.node(part)
		w.flush()
	}
	return w.lines
}

func (w *writer) children(n *html.Node) {
	for c := range n.ChildNodes() {
		w.node(c)
	}
}

func (w *writer) node(n *html.Node) {
	switch t := tag(n); {
	case n.Type == html.TextNode:
		w.add(n.Data)
	case unreadTags[t], invisible(n):
	case isCode(n):
		w.flush()
	case isHeading(n):
		w.heading(headingLevel(n), textOf(n))
	case t == "table" && w.table(n):
	case t == "ul", t == "ol":
		w.list(n)
	case t == "li":
		w.item(n)
	case t == "dt", t == "summary", t == "button" && !within(n, is("p")) && !hasWords(n.PrevSibling):
		w.label(n)
	case t == "dd" && tag(elementBefore(n)) == "dd" && len(w.lines) > 0 && w.lines[len(w.lines)-1].shortItem():
		last := &w.lines[len(w.lines)-1] // one more value of the same term
		last.text = joinLines([]line{*last, {text: textOf(n)}}, ", ")
	case t == "br":
		w.next.tight = w.flush()
	case t == "hr":
		w.flush()
		w.closeSection()
	case blockTags[t]:
		w.block(n)
	default:
		w.inline(n)
	}
}

func (w *writer) add(text string) {
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
		w.unlinked = w.unlinked || w.links == 0
	}
	if (w.bold > 0 || strings.TrimSpace(text) == "") && w.boldEnd == w.text.Len() {
		w.boldEnd += len(text)
	}
	w.text.WriteString(text)
}

// closeSection ends the section of a minor heading, once it has some text.
func (w *writer) closeSection() {
	if w.minor && w.lines[len(w.lines)-1].level == 0 {
		w.lines, w.minor = append(w.lines, line{closes: true}), false
	}
}

func (w *writer) block(n *html.Node) {
	w.flush()
	start := len(w.lines)
	w.children(n)
	w.flush()
	added := w.lines[start:]
	switch t := tag(n); {
	case len(added) == 0:
	case (t == "details" || t == "dl" || attr(n, "role") == "tabpanel") && added[0].level == minorLevel:
		w.lines, w.minor = append(w.lines, line{closes: true}), false
	case len(added) == 1 && asks(added[0].text) && questionClass.MatchString(attr(n, "class")) && added[0].level == 0:
		added[0] = line{text: added[0].text, level: minorLevel}
	case len(added) == 2 && namesValue(added[0], added[1]) && isPair(n):
		w.lines = append(w.lines[:start], field(added[0].text, added[1].text))
	default:
		promoteQuestion(n, added)
	}
}

// namesValue reports whether two lines read as "Weight" and "250 g".
func namesValue(name, value line) bool {
	bare := func(l line) bool {
		return l.level == 0 && l.depth == 0 && !l.link && !l.closes && !prose.Finished(l.text)
	}
	return bare(name) && bare(value) && prose.Capitalized(name.text) && !prose.Lower(value.text) &&
		len(name.text) < shortestProse && len(value.text) < 2*shortestProse
}

// promoteQuestion makes a heading of the question that opens an entry of an accordion or a FAQ.
func promoteQuestion(entry *html.Node, lines []line) {
	if len(lines) < 2 || lines[0].level > 0 || lines[0].link || !asks(lines[0].text) || asks(lines[1].text) || !isAccordion(entry) && !isAccordion(entry.Parent) {
		return
	}
	depth := lines[0].depth
	lines[0] = line{text: lines[0].text, level: minorLevel}
	for i := 1; i < len(lines) && lines[i].depth >= depth && (lines[i].marker == "" || lines[i].depth > depth); i++ {
		lines[i].depth -= depth
	}
}

var (
	questionClass = regexp.MustCompile(`(?i)question|title|heading|header|toggle|trigger|faq[-_]*q\b`)
	handle        = regexp.MustCompile(`^[+−–▼▾›-]+ |([? ])[ +−–▼▾›-]+$`) // that unfolds a section
	dollars       = regexp.MustCompile(`[$€£][\d,]+$`)
	remark        = regexp.MustCompile(`(?i)^(summary|note|(pro )?tip|warning|caution)$`)
	oneLineFAQ    = regexp.MustCompile(`^(Q\d*[:.] .*?\?) (A\d*[:.] .*)$`)
)

func asks(text string) bool { return strings.HasSuffix(text, "?") && len(text) <= 200 }

// flush ends the line being written, and reports whether it had any text.
func (w *writer) flush() bool {
	raw := w.text.String()
	text, bold := dropGaps(clean(raw)), clean(raw[:w.boldEnd])
	w.next.link = !w.unlinked
	w.text.Reset()
	w.boldEnd, w.unlinked = 0, false
	if !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
		w.next.tight = false
		return false
	}
	if prose.Number(text+" ") == text+" " { // a step's number, set apart from its text
		w.next.marker, w.next.depth = text+" ", max(w.next.depth, 1)
		return false
	}
	if m := oneLineFAQ.FindStringSubmatch(text); m != nil {
		bold = m[1]
	}
	if rest, ok := strings.CutPrefix(text, bold+" "); ok && remark.MatchString(bold) && prose.Capitalized(rest) {
		text = bold + ": " + rest // only its type set it apart
	}
	names := bold == text && w.next.depth == 0 && len(text) <= 80 && !prose.Finished(text) && !prose.LeadIn(text) && !strings.Contains(text, ": ")
	if (names || asks(bold)) && !w.next.link && w.term == "" && strings.HasPrefix(text, bold) {
		w.lines = append(w.lines, line{text: bold, level: minorLevel})
		w.next, w.minor = line{}, true
		if text = strings.TrimSpace(text[len(bold):]); text == "" {
			return true
		}
	}
	if w.term != "" {
		text, w.term = w.term+": "+text, ""
		w.next.marker, w.next.depth = "- ", max(w.next.depth, 1)
	}
	w.next.text = text
	w.lines = append(w.lines, w.next)
	w.next = line{depth: min(w.next.depth, w.lists)}
	return true
}

func (w *writer) heading(level int, text string) {
	w.flush()
	if text = strings.Trim(handle.ReplaceAllString(text, "$1"), "# §🔗"); text == "" {
		return
	}
	if w.number > 0 && prose.Number(text) == "" {
		text = w.next.marker + text
	}
	w.lines = append(w.lines, line{text: text, level: level})
	w.next, w.minor = line{}, level == minorLevel // a list of sections is no list
}

// label writes what names the text after it: a term, or the control that unfolds it.
func (w *writer) label(n *html.Node) {
	w.flush()
	text := strings.TrimSpace(handle.ReplaceAllString(textOf(n), "$1"))
	_, unfolds := lookup(n, "aria-expanded")
	switch t := tag(n); {
	case find(n, isHeading) != nil:
		w.block(n)
	case asks(text), t == "summary", t == "button" && (unfolds && attr(n, "aria-controls") != "" || isAccordion(n)):
		w.heading(minorLevel, text)
	case t == "dt" && w.term != "" && len(w.term) <= shortNotice:
		w.term += ", " + strings.TrimSuffix(text, ":")
	case t == "dt":
		w.term = strings.TrimSuffix(text, ":")
	case within(n, isHeading):
		w.add(text)
	}
}

func (w *writer) list(n *html.Node) {
	w.flush()
	number, depth := w.number, w.next.depth
	w.number = 0
	if tag(n) == "ol" {
		w.number = max(1, intAttr(n, "start"))
	}
	w.lists++
	w.children(n)
	w.flush()
	w.lists--
	w.number, w.next = number, line{depth: depth}
}

func (w *writer) item(n *html.Node) {
	w.flush()
	w.next = line{marker: "- ", depth: max(w.lists, 1)}
	if w.number > 0 {
		w.next.marker = strconv.Itoa(w.number) + ". "
		w.number++
	}
	start := len(w.lines)
	w.children(n)
	w.flush()
	promoteQuestion(n, w.lines[start:])
	w.next = line{}
}

func intAttr(n *html.Node, key string) int {
	i, _ := strconv.Atoi(strings.TrimSpace(attr(n, key)))
	return i
}

var superscripts = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹", "-", "⁻", "−", "⁻")

func (w *writer) inline(n *html.Node) {
	w.separate(n)
	switch tag(n) {
	case "b", "strong":
		w.bold++
		defer func() { w.bold-- }()
	case "a":
		if isLink(n) {
			w.links++
			defer func() { w.links-- }()
		}
	case "sup": // a footnote, or else a power: 10⁶ is not 106
		before := w.text.String()
		switch text := textOf(n); {
		case find(n, is("a")) != nil || w.links > 0:
		case len(text) == 2 && strings.Trim(text, "0123456789") == "" && dollars.MatchString(before[max(0, len(before)-16):]):
			w.add("." + text)
		default:
			w.add(superscripts.Replace(text))
		}
		return
	case "math":
		w.add(formula(n))
		return
	case "span":
		if undecided(n) {
			w.add(Gap)
		}
	}
	w.children(n)
}

// separate puts a space between neighbours that only a style sheet keeps apart, as in
// <span>RAM</span><span>8 GB</span>. Editors also cut words in two, which stay whole.
func (w *writer) separate(n *html.Node) {
	if tag(n.PrevSibling) == "" && attr(n, "class") == "" || tag(n) == "sup" || tag(n) == "sub" || tag(n.PrevSibling) == "sub" {
		return
	}
	first := n
	for first.FirstChild != nil {
		first = first.FirstChild
	}
	before, _ := utf8.DecodeLastRuneInString(w.text.String())
	after, _ := utf8.DecodeRuneInString(first.Data)
	if first.Type == html.TextNode && (unicode.IsUpper(after) && (unicode.IsLower(before) || unicode.IsDigit(before)) ||
		(unicode.IsLetter(before) || before == ':') && (unicode.IsDigit(after) || unicode.Is(unicode.Sc, after)) ||
		unicode.IsUpper(after) && strings.ContainsRune(":.?!", before)) {
		w.add(" ")
	}
}

var flatMath = prose.SetOf("semantics mrow mstyle mi mn mo mtext annotation")

// formula returns MathML that reads right on one line, and otherwise a [Gap].
func formula(n *html.Node) string {
	if find(n, func(c *html.Node) bool { return !flatMath[tag(c)] }) != nil {
		return Gap
	}
	prune(n, is("annotation"))
	return textOf(n)
}
