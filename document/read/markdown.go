package read

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"go.yaml.in/yaml/v3"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/webpage"
)

func fromMarkdown(source string, selectors webpage.Selectors) (document.Document, error) {
	fields, body := splitFrontMatter(document.FromText("", source).Text)
	body = unfoldContainers(fillTemplates(body, fields))
	if err := checkLimits(body); err != nil {
		return document.Document{}, err
	}
	var page strings.Builder
	converter := goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.DefinitionList, extension.Footnote),
		goldmark.WithRendererOptions(html.WithUnsafe()), // the HTML is only parsed again, never served
	)
	if err := converter.Convert([]byte(body), &page); err != nil {
		return document.Document{}, err
	}
	title := fields["title"]
	if strings.Contains(title, "{") { // a template's own
		title = ""
	}
	return webpage.Content(title, page.String(), selectors)
}

var (
	frontMatter = regexp.MustCompile(`(?s)\A\s*(?:---|\+\+\+)[ \t]*\n((?:#[^\n]*\n|\n)*[\w"'.-]+ ?[:=].*?\n)(?:---|\+\+\+|\.\.\.)[ \t]*(?:\n|\z)`)
	topField    = regexp.MustCompile(`(?m)^([\w-]+) *[:=][ \t]*(.*(?:\n[ \t]+\S.*)*)`)
)

// splitFrontMatter returns the top-level strings of YAML or TOML front matter, and the rest.
// Each is parsed alone, since site generators forgive mistakes that YAML does not.
func splitFrontMatter(source string) (map[string]string, string) {
	m := frontMatter.FindStringSubmatch(source)
	if m == nil {
		return nil, source
	}
	fields := map[string]string{}
	for _, field := range topField.FindAllStringSubmatch(m[1], -1) {
		var value string
		if yaml.Unmarshal([]byte(field[2]), &value) != nil {
			value = field[2]
		}
		fields[strings.ToLower(field[1])] = strings.TrimSpace(value)
	}
	return fields, source[len(m[0]):]
}

// These are far above what people write, and below where the parser slows down.
const (
	maxNesting   = 100
	maxMarks     = 5000 // of emphasis and links, in a paragraph
	maxFootnotes = 5000
)

func checkLimits(source string) error {
	if strings.Count(source, "\n[^") > maxFootnotes {
		return fmt.Errorf("%w: it has over %d footnotes; split it into several documents", document.ErrTooLarge, maxFootnotes)
	}
	marks, n := 0, 0
	for line := range strings.Lines(source) {
		n++
		margin := line[:len(line)-len(strings.TrimLeft(line, " \t>-*+.0123456789"))]
		if countAny(margin, ">", "- ", "* ", "+ ", ". ") > maxNesting {
			return fmt.Errorf("%w: line %d is nested more than %d deep; flatten it", document.ErrTooLarge, n, maxNesting)
		}
		if text := strings.TrimSpace(line); text == "" || text[0] == '|' || prose.Item(text) {
			marks = 0
		}
		if marks += countAny(line, "*", "_", "[", "~"); marks > maxMarks {
			return fmt.Errorf("%w: the paragraph at line %d has over %d marks of emphasis or links; break it up", document.ErrTooLarge, n, maxMarks)
		}
	}
	return nil
}

func countAny(text string, parts ...string) int {
	n := 0
	for _, part := range parts {
		n += strings.Count(text, part)
	}
	return n
}
