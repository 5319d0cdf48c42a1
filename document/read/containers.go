package read

import (
	"regexp"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
)

var (
	container     = regexp.MustCompile(`^(?:(?:!!!|\?\?\?\+?) [\w -]+|===)(?: "(.*)")?$`) // MkDocs
	shortNote     = regexp.MustCompile(`^(?:!!!|:::+) ?\w+ (.*[.!])$`)
	fieldLine     = regexp.MustCompile(`^\**\p{Lu}[^.:,]{1,30}:\** `) // "Weight: 250 g"
	holdsMarkdown = regexp.MustCompile(`^<\w+ [^<>]*\bmarkdown\b[^<>]*>$`)
)

// unfoldContainers turns notes, tabs and accordions into ordinary paragraphs, so that
// their indented text is not taken for code. A title becomes a line in bold.
func unfoldContainers(source string) string {
	type level struct {
		outer, inner int    // the indents of a container's opener and content
		end          string // what is written after it
	}
	var (
		out   strings.Builder
		open  []level
		above string
	)
	for line := range strings.Lines(source) {
		text := strings.TrimSpace(line)
		if text == "" {
			out.WriteString("\n")
			continue
		}
		line = strings.Replace(line, "\t", "    ", len(line)-len(strings.TrimLeft(line, "\t")))
		indent := len(line) - len(strings.TrimLeft(line, " "))
		for len(open) > 0 && indent <= open[len(open)-1].outer {
			out.WriteString(open[len(open)-1].end)
			open = open[:len(open)-1]
		}
		shift := 0
		for i := range open {
			if open[i].inner == 0 {
				open[i].inner = indent
			}
			shift += open[i].inner - open[i].outer
		}
		shift = min(shift, indent)
		switch m := container.FindStringSubmatch(text); {
		case m != nil && text != "===" && len(open) < maxNesting:
			open = append(open, level{outer: indent})
			if m[1] != "" {
				out.WriteString("\n" + line[shift:indent] + "**" + strings.TrimSpace(m[1]) + "**\n")
			}
			if m[1] != "" && !strings.HasPrefix(text, opener) { // a component has a tag at its end
				open[len(open)-1].end = "\n" + line[shift:indent] + sectionEnd + "\n"
			}
			out.WriteString("\n")
		case holdsMarkdown.MatchString(text) && len(open) < maxNesting:
			open = append(open, level{outer: indent})
			out.WriteString(line[shift:] + "\n")
		case shortNote.MatchString(text):
			out.WriteString("\n" + line[shift:indent] + shortNote.ReplaceAllString(text, "$1") + "\n\n")
		case strings.HasPrefix(text, ":::"):
			out.WriteString("\n")
		case strings.HasPrefix(text, "•"):
			out.WriteString(line[shift:indent] + "- " + prose.Unmarked(text) + "\n")
		case fieldLine.MatchString(text) && fieldLine.MatchString(above): // Markdown would run them together
			out.WriteString(line[shift:indent] + "<br>" + text + "\n")
		default:
			out.WriteString(line[shift:])
		}
		above = text
	}
	return out.String()
}
