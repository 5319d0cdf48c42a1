package read

import (
	"html"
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
		"\\{[a-z:]+\\}`[^`\n]+`|\\B==[^=\\s](?:[^=\n]*[^=\\s])?==\\B|\\^\\^[^^\n]+\\^\\^", // a role, a highlight
		`\{%-? *raw *-?%\}.*?(?:\{%-? *endraw *-?%\}|\x00)|\\[~<]|~+|<[A-Za-z][\w-]*>`,
		`\{%-? *(?:comment|highlight|capture|else|elsif|elif)\b.*?(?:\{%-? *end(?:comment|highlight|capture|if|unless|case|for) *-?%\}|\x00)`,
		`\{\{[<%] *highlight\b.*?(?:/highlight *[>%]\}\}|\x00)`,
		`\{%[^%]*%\}|\{\{[^{}]*\}\}|\{/\*.*?(?:\*/\}|\x00)|\{(?:props|frontMatter|frontmatter)\.[\w.]+\}`,
		`^import (?:[^\n]* from )?['"][^\n]*['"];?$|^import \{[^}]*\} from [^\n]*|^export (?:const|default|function|let) [^\n]*[=({;].*?\n\n`,
		`</?[A-Z]+[a-z][\w.]*(?:\s+[\w-]+(?:=(?:"[^"]*"|'[^']*'|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}))?)*\s*/?>`,
		`\{:[^{}\n]*\}|\{ ?[.#][a-zA-Z][^{}\n]*\}|:(?:material|octicons|fontawesome|simple)-[\w-]+:|\[![A-Z]+\]|^\[TOC\]|^\*\[[^\]\n]+\]:[^\n]*|^\$\$.*?(?:\$\$|\x00)`,
	}, "|"))
})

var (
	variable   = regexp.MustCompile(`^\{+-? *(?:page\.|\.Params\.|\.|\$?front[mM]atter\.)?(\w+) *(?:\|.*)?-?\}+$`)
	insertsTag = regexp.MustCompile(`^(\{%-? *(data|include|link|t)\b|\{\{[<%] *(param|ref|relref|glossary_tooltip)\b|\{\{[^<%]|\{\w)`)
	directive  = regexp.MustCompile("(?s)^\\s*```+ ?\\{(?:note|tip|warning|attention|important|caution|danger|hint|admonition)\\}(.*)```$") // MyST
	titleAttr  = regexp.MustCompile(`\b(?:title|label|question|summary|header|tab name)=(?:"([^"]*)"|'([^']*)')`)
	// A component's or shortcode's tag: whether it closes, and its name.
	tagName    = regexp.MustCompile(`^(?:<|\{%-? *|\{\{[<%] *)(/|end)?([\w.-]+)`)
	closers    = regexp.MustCompile(`(?:</|\{%-? *end|\{\{[<%] */)([\w.-]+)`)
	bareTag    = regexp.MustCompile(`^<[\w-]+>$`)
	rawTags    = regexp.MustCompile(`\{%-? *(end)?raw *-?%\}`)
	needsNoEnd = prose.SetOf("br hr wbr p li dt dd tr th td")
)

// opener starts a line that stood for the opening tag of a component, whose content may be indented.
const opener = "!!! component"

// sectionEnd keeps the title of a tab or a note off the text that comes after it.
const sectionEnd = "<hr>\n"

// fillTemplates removes template tags, MDX and attribute lists. A variable takes its value
// from the front matter, or else leaves a gap; of a condition, the first branch stays.
func fillTemplates(source string, fields map[string]string) string {
	f := filler{fields: fields, closed: prose.Set{}, titled: prose.Set{}}
	for _, m := range closers.FindAllStringSubmatch(source, -1) {
		f.closed[m[1]] = true
	}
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
		out.WriteString(f.replacement(source[m[0]:m[1]], startsLine, endsLine))
	}
	return out.String() + source[end:]
}

// A filler knows a page's variables and tags.
type filler struct {
	fields map[string]string
	closed prose.Set // the tags that have an end somewhere
	titled prose.Set // those that are open, and gave a heading
}

func (f filler) replacement(match string, startsLine, endsLine bool) string {
	if m := directive.FindStringSubmatch(match); m != nil {
		return "\n" + fillTemplates(m[1], f.fields) + "\n"
	}
	if match == "~" { // "~5 to 10~20" strikes nothing out
		return "&#126;"
	}
	if bare := strings.TrimLeft(match, " \t"); bare[0] == '`' || bare[0] == '~' || bare[0] == '\\' {
		return match
	}
	if rawTags.MatchString(match) {
		return rawTags.ReplaceAllString(match, "")
	}
	if _, code, isRole := strings.Cut(match, "}`"); isRole {
		return "`" + code
	}
	if match[0] == '=' || match[0] == '^' {
		return strings.Trim(match, match[:1])
	}
	if m := variable.FindStringSubmatch(match); m != nil && f.fields[strings.ToLower(m[1])] != "" {
		return f.fields[strings.ToLower(m[1])]
	}
	if insertsTag.MatchString(match) && (!startsLine || !endsLine) {
		return webpage.Gap
	}
	if m := tagName.FindStringSubmatch(match); m != nil {
		return f.tag(match, m[2], m[1] != "", startsLine, endsLine)
	}
	return ""
}

// tag returns what stands for the tag of an element, a component or a shortcode.
func (f filler) tag(match, name string, closes, startsLine, endsLine bool) string {
	bare, opens := bareTag.MatchString(match), !closes && f.closed[name] && !strings.HasSuffix(match, "/>")
	switch title := titleAttr.FindStringSubmatch(match); {
	case bare && !f.closed[name] && !needsNoEnd[strings.ToLower(name)]: // "Press <Enter>"
		return html.EscapeString(match)
	case bare && (prose.Lower(name) || name == strings.ToUpper(name)):
		return match
	case closes && f.titled[name]:
		delete(f.titled, name)
		return sectionEnd
	case opens && startsLine && title != nil:
		f.titled[name] = true
		return opener + ` "` + prose.Squeeze(title[1]+title[2]) + "\"\n"
	case opens && startsLine && endsLine && match[0] == '<':
		return opener
	}
	return ""
}
