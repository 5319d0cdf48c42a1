package printable

import (
	"regexp"
	"strings"
)

var (
	// Braces are among these because site generators run template tags in Markdown.
	markdownEscaper = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`,
		"#", `\#`, "|", `\|`, "~", `\~`, "<", "&lt;", ">", "&gt;", "&", "&amp;", "{", "&#123;", "}", "&#125;")
	markdownRule = regexp.MustCompile(`^[-= ]+$`)
)

// Markdown is like [Line], and also disarms Markdown's markup, all but a list's bullet.
func Markdown(s string) string {
	s = markdownEscaper.Replace(Line(s))
	if markdownRule.MatchString(s) {
		return `\` + s
	}
	return s
}
