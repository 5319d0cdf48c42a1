package document

import (
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

// A block is a heading, or an unwrapped line: a paragraph, an item or a row.
type block struct {
	Span
	level    int  // of a heading; 0 for anything else
	opens    bool // it is the first line of its paragraph
	indented bool
	skipped  bool // code, a menu, a rule or another language
}

// unmarkedLevel is the level of a heading that has only its shape to show that it is one.
const unmarkedLevel = 7

// maxHeading is the length in bytes beyond which a line is prose, however it is marked.
const maxHeading = 300

var (
	hashes    = regexp.MustCompile(`^#{1,6}([ \t]+|$)`)
	underline = regexp.MustCompile(`^(={3,}|-{3,}|\*{4,}|\^{3,}|~{3,})$`)
	// Lines that are headings by their form, though longer than a label.
	titled = regexp.MustCompile(`^(\d+(\.\d+)+\.? \p{Lu}|How to |[\p{Lu} &'’-]+$|(\p{Lu}\pL*( (a|an|and|the|of|for|to|in|on|with|&))*( |$))+$)`)
)

// splitBlocks returns the blocks of text in order.
func splitBlocks(text string) []block {
	var blocks []block
	lines := splitLines(text)
	fences := findFences(text, lines)
	start := 0 // the first line of the open paragraph
	closeParagraph := func(end, resume int) {
		blocks = append(blocks, paragraph(text, lines[start:end])...)
		start = resume
	}
	for i := 0; i < len(lines); i++ {
		if last, ok := fences[i]; ok {
			closeParagraph(i, last+1)
			blocks = append(blocks, block{Span: Span{lines[i].Start, lines[last].End}, skipped: true})
			i = last
		} else if heading, n := headingAt(text, lines[i:], i == start); n > 0 {
			closeParagraph(i, i+n)
			blocks = append(blocks, heading)
			i += n - 1
		} else if lines[i].Empty() {
			closeParagraph(i, i+1)
		}
	}
	closeParagraph(len(lines), 0)
	skipMenus(text, blocks)
	findUnmarkedHeadings(text, blocks)
	return blocks
}

// findFences maps the first line of each fenced block of code to its last.
// A fence that is never closed is only text.
func findFences(text string, lines []Span) map[int]int {
	fences := map[int]int{}
	open, fence := 0, ""
	for i, span := range lines {
		line := span.Of(text)
		switch {
		case fence != "":
			if strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == "" {
				fences[open], fence = i, ""
			}
		case i > 0 && len(line) > 3 && len(line) == len(lines[i-1].Of(text)) && underline.MatchString(line): // tildes under a heading
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			if info := strings.TrimLeft(line, line[:1]); !strings.Contains(info, line[:1]) {
				open, fence = i, strings.TrimSuffix(line, info)
			}
		}
	}
	return fences
}

// headingAt returns the heading that lines start with, and how many lines it takes.
func headingAt(text string, lines []Span, opens bool) (block, int) {
	span := lines[0]
	line := span.Of(text)
	if mark := hashes.FindString(line); mark != "" && !indented(text, span) && len(line) <= maxHeading {
		if bare := strings.TrimRight(line, "#"); strings.HasSuffix(bare, " ") && len(bare) > len(mark) {
			span.End = span.Start + len(bare)
		}
		span.Start += len(mark)
		return block{Span: span.trim(text), level: strings.Count(mark, "#")}, 1
	}
	if opens && len(lines) > 1 && line != "" && len(line) <= widest && !strings.HasSuffix(line, ".") && underline.MatchString(lines[1].Of(text)) {
		if text[lines[1].Start] == '=' {
			return block{Span: span, level: 1}, 2
		}
		return block{Span: span, level: 2}, 2
	}
	return block{}, 0
}

func indented(text string, line Span) bool { return line.Start > 0 && text[line.Start-1] != '\n' }

// leadingTitle returns the top-level heading that text starts with, or "".
func leadingTitle(text string) string {
	text = strings.TrimSpace(text)
	if text == "" {
		return ""
	}
	if heading, _ := headingAt(text, splitLines(text[:min(len(text), maxBytes)]), true); heading.level == 1 {
		return prose.Squeeze(heading.Of(text))
	}
	return ""
}

// paragraph returns the blocks of lines that have no empty line between them.
func paragraph(text string, lines []Span) []block {
	isCode := code(text, lines)
	if !isCode {
		lines = unwrap(text, lines)
	}
	var blocks []block
	for i, span := range lines {
		line := span.Of(text)
		rule := len(lines) == 1 && len(line) <= widest && len(words.Split(line)) == 0
		blocks = append(blocks, block{
			Span:     span,
			opens:    i == 0,
			indented: indented(text, span),
			skipped:  rule || isCode && !writing(line) || languageOf(line) == foreign,
		})
	}
	return blocks
}

// findUnmarkedHeadings promotes the lines that start "Q:" and, in a text that marks
// no heading below its title, the questions and short labels that stand over prose.
func findUnmarkedHeadings(text string, blocks []block) {
	if len(blocks) < 2 {
		return
	}
	marked := slices.ContainsFunc(blocks[1:], isHeading)
	for i, next := range blocks[1:] {
		b := &blocks[i]
		line, below := b.Of(text), next.Of(text)
		if b.level > 0 || b.skipped || next.level > 0 || next.skipped || len(line) > maxHeading {
			continue
		}
		_, asks := question(line)
		afterLeadIn := i > 0 && prose.LeadIn(blocks[i-1].Of(text))
		asks = asks && !strings.HasSuffix(below, "?") && len(splitSentences(text, b.Span)) == 1
		short := label(line) && prose.Capitalized(line) || len(line) <= usual && !prose.Finished(line) && !strings.Contains(line, ":") && titled.MatchString(line)
		names := b.opens && short && (prose.Finished(below) || prose.LeadIn(below) || prose.Item(below))
		listed := prose.Item(line) && (prose.Item(below) || next.indented || !asks)
		if questionMark.MatchString(line) && strings.HasSuffix(line, "?") || !marked && !afterLeadIn && !listed && (asks || names) {
			b.level = unmarkedLevel
		}
	}
}
