package quiz

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/printable"
)

// A Format is a way to write items.
type Format string

// The formats.
const (
	JSONL    Format = "jsonl"    // an [Item] a line
	Markdown Format = "markdown" // a sheet to print, with the keys at its end
	GIFT     Format = "gift"     // for Moodle's question bank
)

// Write writes the items to w. The page's text stays text in every format.
func Write(w io.Writer, format Format, items []Item) error {
	if i := slices.IndexFunc(items, Item.mismatched); i >= 0 {
		return fmt.Errorf("quiz: item %d needs, for each of its terms, one match that is the index of an option", i+1)
	}
	var out strings.Builder
	switch format {
	case JSONL:
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		for _, item := range items {
			if err := encoder.Encode(item); err != nil {
				return fmt.Errorf("quiz: %w", err)
			}
		}
	case Markdown:
		sheet(&out, items)
	case GIFT:
		for i, item := range items {
			gift(&out, i+1, item)
		}
	default:
		return fmt.Errorf("quiz: there is no format %q; choose from jsonl, markdown, gift", format)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (item Item) mismatched() bool {
	return len(item.Matches) != len(item.Terms) ||
		slices.ContainsFunc(item.Matches, func(m int) bool { return m < 0 || m >= len(item.Options) })
}

func sheet(out *strings.Builder, items []Item) {
	if len(items) == 0 {
		return
	}
	out.WriteString("# Quiz\n")
	for i, item := range items {
		fmt.Fprintf(out, "\n## Question %d (%s)\n\n", i+1, printable.Markdown(string(item.Type)))
		if item.Topic != "" {
			fmt.Fprintf(out, "Topic: %s\n\n", printable.Markdown(item.Topic))
		}
		fmt.Fprintln(out, printable.Markdown(item.Question))
		list(out, item.Terms, func(i int) string { return fmt.Sprintf("%d.", i+1) })
		list(out, item.Options, func(i int) string { return "- " + letter(i) + "." })
	}
	out.WriteString("\n# Keys\n\n")
	for i, item := range items {
		key := printable.Markdown(item.Key)
		if place := slices.Index(item.Options, item.Key); place >= 0 {
			key = letter(place) + ". " + key
		}
		fmt.Fprintf(out, "- Question %d: %s\n", i+1, key)
	}
}

func list(out *strings.Builder, lines []string, mark func(int) string) {
	if len(lines) > 0 {
		out.WriteString("\n")
	}
	for i, line := range lines {
		fmt.Fprintln(out, mark(i), printable.Markdown(line))
	}
}

func letter(i int) string { return string(rune('A' + i)) }
