package read

import (
	"regexp"
	"strings"
	"sync"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/webpage"
)

// siteSyntax matches what site generators add to Markdown. Code comes first, to be left alone.
// What is never closed runs to a NUL at the end, or each such opening would scan the rest again.
var siteSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?ms)` + strings.Join([]string{
		"^[ \t]*```.*?(?:^[ \t]*```|\x00)|^[ \t]*~~~.*?(?:^[ \t]*~~~|\x00)|``[^\n]+?``|`[^`\n]+`",
		"\\{[a-z:]+\\}`[^`\n]+`|\\B==[^=\\s][^=\n]*[^=\\s]==\\B|\\^\\^[^^\n]+\\^\\^", // a role, a highlight
		`\{%-? *(?:comment|highlight|capture|else|elsif|elif)\b.*?(?:\{%-? *end(?:comment|highlight|capture|if|unless|case|for) *-?%\}|\x00)`,
		`\{\{[<%] *highlight\b.*?(?:/highlight *[>%]\}\}|\x00)`,
		`\{%[^%]*%\}|\{\{[^{}]*\}\}|\{/\*.*?(?:\*/\}|\x00)|\{(?:props|frontMatter|frontmatter)\.[\w.]+\}`,
		`^import [^\n]*['"];?$|^import \{[^}]*\} from [^\n]*|^export (?:const|default|function|let) .*?\n\n`,
		`</?[A-Z][a-z][\w.]*(?:\s+[\w-]+(?:=(?:"[^"]*"|'[^']*'|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}))?)*\s*/?>`,
		`\{:[^{}\n]*\}|\{ ?[.#][a-zA-Z][^{}\n]*\}|:(?:material|octicons|fontawesome|simple)-[\w-]+:|\[![A-Z]+\]|^\[TOC\]|^\*\[[^\]\n]+\]:[^\n]*|^\$\$.*?(?:\$\$|\x00)`,
	}, "|"))
})

var (
	variable   = regexp.MustCompile(`^\{+-? *(?:page\.|\.Params\.|\.|\$?front[mM]atter\.)?(\w+) *(?:\|.*)?-?\}+$`)
	insertsTag = regexp.MustCompile(`^(\{%-? *(data|include|link|t)\b|\{\{[<%] *(param|ref|relref|glossary_tooltip)\b|\{\{[^<%]|\{\w)`)
	directive  = regexp.MustCompile("(?s)^\\s*```+ ?\\{(?:note|tip|warning|attention|important|caution|danger|hint|admonition)\\}(.*)```$") // MyST
	titleAttr  = regexp.MustCompile(`\b(?:title|label|question|summary|header)=(?:"([^"]*)"|'([^']*)')`)
)

// opener starts a line that stood for the opening tag of a component, whose content may be indented.
const opener = "!!! component"

// fillTemplates removes template tags, MDX and attribute lists. A variable takes its value
// from the front matter, or else leaves a gap; of a condition, the first branch stays.
func fillTemplates(source string, fields map[string]string) string {
	var out strings.Builder
	end := 0
	for _, m := range siteSyntax().FindAllStringIndex(source+"\n\n\x00", -1) {
		if m[1] > len(source)+len("\n\n") {
			break
		}
		m[1] = min(m[1], len(source))
		out.WriteString(source[end:m[0]])
		before := strings.TrimRight(source[:m[0]], " \t")
		startsLine := before == "" || strings.HasSuffix(before, "\n")
		end = m[1]
		endsLine := end == len(source) || strings.HasPrefix(strings.TrimLeft(source[end:], " \t"), "\n")
		out.WriteString(replacement(source[m[0]:m[1]], fields, startsLine, endsLine))
	}
	return out.String() + source[end:]
}

func replacement(match string, fields map[string]string, startsLine, endsLine bool) string {
	if m := directive.FindStringSubmatch(match); m != nil {
		return "\n" + fillTemplates(m[1], fields) + "\n"
	}
	if bare := strings.TrimLeft(match, " \t"); bare[0] == '`' || bare[0] == '~' {
		return match
	}
	if _, code, isRole := strings.Cut(match, "}`"); isRole {
		return "`" + code
	}
	if match[0] == '=' || match[0] == '^' {
		return strings.Trim(match, match[:1])
	}
	if m := variable.FindStringSubmatch(match); m != nil && fields[strings.ToLower(m[1])] != "" {
		return fields[strings.ToLower(m[1])]
	}
	opens := match[0] == '<' && match[1] != '/' && !strings.HasSuffix(match, "/>")
	switch title := titleAttr.FindStringSubmatch(match); {
	case opens && startsLine && title != nil:
		return opener + ` "` + prose.Squeeze(title[1]+title[2]) + "\"\n"
	case opens && startsLine && endsLine:
		return opener
	case insertsTag.MatchString(match) && (!startsLine || !endsLine):
		return webpage.Gap
	}
	return ""
}

var (
	container     = regexp.MustCompile(`^(?:(?:!!!|\?\?\?\+?) [\w -]+|===)(?: "(.*)")?$`) // MkDocs
	holdsMarkdown = regexp.MustCompile(`^<\w+ [^<>]*\bmarkdown\b[^<>]*>$`)
)

// unfoldContainers turns notes, tabs and accordions into ordinary paragraphs, so that
// their indented text is not taken for code. A title becomes a line in bold.
func unfoldContainers(source string) string {
	type level struct{ outer, inner int } // the indents of a container's opener and content
	var (
		out  strings.Builder
		open []level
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
			out.WriteString("\n")
		case holdsMarkdown.MatchString(text) && len(open) < maxNesting:
			open = append(open, level{outer: indent})
			out.WriteString(line[shift:] + "\n")
		case strings.HasPrefix(text, ":::"):
			out.WriteString("\n")
		default:
			out.WriteString(line[shift:])
		}
	}
	return out.String()
}
