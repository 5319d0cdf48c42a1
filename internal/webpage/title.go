package webpage

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/protege-qg/protege/internal/words"
)

var (
	titleSeparator = regexp.MustCompile(` +([|–—·•»-]|::) +`)
	placeholder    = regexp.MustCompile(`(?i)^(untitled( \w+)?|document|title|<no title>|home( ?page)?|index|new page( \d+)?|\S+\.(html?|docx?|pdf|md|txt))$`)
)

// findTitle returns the <h1> that names the page and not the site, or else the
// page's part of its <title>, or "".
func findTitle(root *html.Node) string {
	site, inTab := meta(root, "og:site_name"), ""
	if n := find(root, func(n *html.Node) bool { return tag(n) == "title" && n.Namespace == "" }); n != nil {
		inTab = pagePart(textOf(n), site)
	}
	declared := cmp.Or(pagePart(meta(root, "og:title"), site), inTab)
	stems := words.Content(declared + " " + inTab)
	best, bestScore := "", 0
	for _, h1 := range outermost(root, is("h1")) {
		text := strings.Trim(textOf(h1), "# ")
		score := 0
		for _, stem := range words.Content(text) {
			if slices.Contains(stems, stem) {
				score++
			}
		}
		if declared == "" || within(h1, isContainer) && find(h1, is("a")) == nil && !within(h1, is("a")) {
			score++
		}
		if score > bestScore && len(text) <= 200 {
			best, bestScore = text, score
		}
	}
	if best == "" {
		return declared
	}
	return best
}

// pagePart returns title without the name of the site, or "" if it says nothing.
func pagePart(title, site string) string {
	parts := slices.DeleteFunc(titleSeparator.Split(title, -1), func(part string) bool { return strings.EqualFold(part, site) })
	if len(parts) == 0 {
		return ""
	}
	title = parts[0]
	if len(parts) > 1 && !strings.Contains(title, " ") && strings.Count(parts[1], " ") > 2 { // the site came first
		title = parts[1]
	}
	if placeholder.MatchString(title) || len(title) > 200 {
		return ""
	}
	return title
}

func meta(root *html.Node, property string) string {
	if n := find(root, func(n *html.Node) bool { return tag(n) == "meta" && attr(n, "property") == property }); n != nil {
		return clean(attr(n, "content"))
	}
	return ""
}
