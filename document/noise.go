package document

import (
	"regexp"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
)

var (
	codeStart = regexp.MustCompile(`^(\$ |>>> |//|/\*|#!|#include|</?[a-zA-Z!?][^>]*>(<|$)|[})\]]|"[\w-]+": ` +
		`|(package|import|return) \S+$|from \S+ import |(func|def|function|class) \w+ ?[(:{]|(var|let|const) \w+ ` +
		`|[\w.\[\]]+(, \w+)* ?[:+]?= ?\S|[\w.]+\(.*\);?$|(SELECT|FROM|WHERE|INSERT INTO) )`)
	codeEnd = regexp.MustCompile(`(\{|\);|\):|[=(].*;|>.*</\w+>)$`)
)

// code reports whether most lines of a paragraph look like a program's.
func code(text string, lines []Span) bool {
	n := 0
	for _, span := range lines {
		line := span.Of(text)
		if !prose.Finished(line) && !prose.Item(line) && (codeStart.MatchString(line) || codeEnd.MatchString(line)) && !writing(line) {
			n++
		}
	}
	return 2*n > len(lines)
}

// writing reports whether line is English, though it may quote code.
func writing(line string) bool {
	return len(strings.Fields(line)) > 8 && !strings.HasPrefix(line, "//") && languageOf(line) == english
}

// label reports whether line is a few words that state nothing.
func label(line string) bool {
	return len(line) <= 40 && len(strings.Fields(line)) <= 4 && !prose.Finished(line) && !strings.ContainsAny(line, ":,;$€£%")
}

var navigation = prose.SetOf("home about contact login log sign register cart search menu blog careers privacy terms sitemap shop account skip faq")

// skipMenus marks the runs of three or more labels that nothing introduces and that
// name a site's usual links. At the top of a page, one such name is enough.
func skipMenus(text string, blocks []block) {
	for start := 0; start < len(blocks); start++ {
		var labels []string
		end := start
		for ; end < len(blocks) && blocks[end].level == 0; end++ {
			more := menuLabels(blocks[end].Of(text))
			if more == nil {
				break
			}
			labels = append(labels, more...)
		}
		leadIn := start > 0 && prose.LeadIn(blocks[start-1].Of(text))
		if len(labels) >= 3 && !leadIn && menu(labels, start == 0) {
			for i := start; i < end; i++ {
				blocks[i].skipped = true
			}
		}
		start = end
	}
}

// menuLabels returns the labels that line consists of, or nil if it holds anything else.
func menuLabels(line string) []string {
	labels := strings.FieldsFunc(prose.Unmarked(line), func(r rune) bool { return strings.ContainsRune("|·•>»›", r) })
	for _, l := range labels {
		if !label(l) || strings.ContainsAny(l, "0123456789") {
			return nil
		}
	}
	if len(labels) == 0 {
		return nil
	}
	return labels
}

func menu(labels []string, opensPage bool) bool {
	links := 0
	for _, l := range labels {
		if first, _, _ := strings.Cut(strings.TrimSpace(l), " "); navigation[strings.ToLower(first)] {
			links++
		}
	}
	return opensPage && links >= 1 || links >= 2 && 4*links >= len(labels)
}
