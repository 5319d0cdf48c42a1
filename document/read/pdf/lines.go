package pdf

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/responses"

	"github.com/protege-qg/protege/internal/prose"
)

type char = responses.GetPageTextStructuredChar

// A line is a row of text on a page. Lengths are in points, and y grows upwards.
type line struct {
	cells      []cell // the parts that wide gaps separate
	y, size    float64
	bold, mono bool // all of it is
}

type cell struct {
	text        string
	left, right float64
}

func (l line) left() float64  { return l.cells[0].left }
func (l line) right() float64 { return l.cells[len(l.cells)-1].right }

func (l line) text() string {
	texts := make([]string, len(l.cells))
	for i, c := range l.cells {
		texts[i] = c.text
	}
	return strings.Join(texts, " ")
}

// softHyphen is how PDFium shows a hyphen that ends a line. It puts no line break after one.
const softHyphen = "\x02"

func splitLines(chars []*char) []line {
	var lines []line
	for len(chars) > 0 {
		n := slices.IndexFunc(chars, func(c *char) bool { return c.Text == "\n" || c.Text == softHyphen }) + 1
		if n == 0 {
			n = len(chars)
		}
		if l := newLine(chars[:n]); len(l.cells) > 0 {
			lines = append(lines, l)
		}
		chars = chars[n:]
	}
	return lines
}

var (
	boldFont = regexp.MustCompile(`(?i)bold|black|heavy|demi|cmbx|-medi`)
	monoFont = regexp.MustCompile(`(?i)courier|mono|consol|menlo|cmtt|cmsltt|MonL`)
	// Ligatures, and the bullets of symbol fonts.
	plain = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl", "\uf0b7", "•", "\uf0a7", "•")
)

func newLine(chars []*char) line {
	l := line{bold: true, mono: true}
	var (
		sizes, bottoms []float64
		text           strings.Builder
		current        cell
		font           = "\x00"
	)
	closeCell := func() {
		if current.text = prose.Squeeze(plain.Replace(text.String())); current.text != "" {
			l.cells = append(l.cells, current)
		}
		text.Reset()
	}
	for _, c := range chars {
		if strings.TrimSpace(c.Text) == "" || c.FontInformation == nil {
			text.WriteString(c.Text)
			continue
		}
		box, size := c.PointPosition, cmp.Or(c.FontInformation.RenderedSize, c.FontInformation.Size)
		if len(sizes) == 0 || box.Left-current.right > size && prose.Unmarked(strings.TrimSpace(plain.Replace(text.String()))+" ") != "" {
			closeCell()
			current.left = box.Left
		}
		current.right = box.Right
		text.WriteString(c.Text)
		sizes, bottoms = append(sizes, size), append(bottoms, box.Bottom)
		if name := c.FontInformation.Name; name != font && strings.ContainsFunc(c.Text, unicode.IsLetter) {
			font = name
			l.bold, l.mono = l.bold && boldFont.MatchString(name), l.mono && monoFont.MatchString(name)
		}
	}
	closeCell()
	if font == "\x00" { // no letters
		l.bold, l.mono = false, false
	}
	l.y, l.size = median(bottoms), math.Round(median(sizes))
	return l
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}

var (
	digits     = regexp.MustCompile(`\d+`)
	pageNumber = regexp.MustCompile(`(?i)^\W*(page )?(\d{1,4}|[ivx]{1,5})( ?(of|/) ?\d+)?\W*$`)
	leader     = regexp.MustCompile(`(\. ?){5}\s*\w+$`) // of a table of contents
)

// A mark is what stays the same in a running head from page to page.
type mark struct {
	text string
	y    int
}

func markOf(l line) mark {
	return mark{digits.ReplaceAllString(l.text(), "0"), int(math.Round(l.y / 4))}
}

func (m mark) numbered() bool {
	return strings.HasPrefix(m.text, "0 ") || strings.HasSuffix(m.text, " 0")
}

// dropRunningHeads returns the lines of all pages, less page numbers, tables of
// contents, and what recurs at the top or the foot of several pages.
func dropRunningHeads(pages [][]line) []line {
	seen, numbered := map[mark]int{}, map[int]int{}
	for _, page := range pages {
		for i := range margins(page) {
			m := markOf(page[i])
			if seen[m]++; m.numbered() {
				numbered[m.y]++
			}
		}
	}
	var lines []line
	for _, page := range pages {
		inMargin, body := margins(page), bodySize(page)
		for i, l := range page {
			m := markOf(l)
			recurs := len(pages) > 1 && seen[m] >= min(3, len(pages)) || m.numbered() && numbered[m.y] >= max(3, len(pages)/2)
			running := inMargin[i] && (pageNumber.MatchString(l.text()) || recurs && l.size <= body)
			if !running && !leader.MatchString(l.text()) {
				lines = append(lines, l)
			}
		}
	}
	return lines
}

// margins returns the indexes of the lines that stand apart at the top and the foot of a page.
func margins(page []line) map[int]bool {
	order := make([]int, len(page))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(page[i].y, page[j].y) })
	found := map[int]bool{}
	for range 2 {
		for n := 1; n <= min(3, len(order)); n++ {
			if last := page[order[n-1]]; n == len(order) && n == 1 || n < len(order) && math.Abs(last.y-page[order[n]].y) > 1.8*last.size {
				for _, i := range order[:n] {
					found[i] = true
				}
				break
			}
		}
		slices.Reverse(order)
	}
	return found
}

// bodySize returns the size that most of the text has.
func bodySize(lines []line) float64 {
	bytes, best := map[float64]int{}, 0.0
	for _, l := range lines {
		if bytes[l.size] += len(l.text()); bytes[l.size] > bytes[best] {
			best = l.size
		}
	}
	return best
}
