package webpage

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/text/unicode/norm"

	"github.com/protege-qg/protege/internal/prose"
)

var (
	blockTags = prose.SetOf(`address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure
		footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre section summary table tbody td tfoot th thead tr ul`)
	// These hold nothing that a reader would quote. Struck-out text is an old price or a mistake.
	unreadTags = prose.SetOf(`head title script style template svg canvas iframe object embed video audio map
		select textarea input datalist dialog rt rp del s strike`)
)

// tag returns the name of an element, or "" for any other node.
func tag(n *html.Node) string {
	if n == nil || n.Type != html.ElementNode {
		return ""
	}
	return n.Data
}

func isText(n *html.Node) bool { return n != nil && n.Type == html.TextNode }

func is(name string) func(*html.Node) bool {
	return func(n *html.Node) bool { return tag(n) == name }
}

// headingLevel returns 1 to 6 for a heading, and otherwise 0.
func headingLevel(n *html.Node) int {
	if t := tag(n); len(t) == 2 && t[0] == 'h' && '1' <= t[1] && t[1] <= '6' {
		return int(t[1] - '0')
	}
	return 0
}

func isHeading(n *html.Node) bool { return headingLevel(n) > 0 }

func lookup(n *html.Node, key string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val, true
		}
	}
	return "", false
}

func attr(n *html.Node, key string) string {
	value, _ := lookup(n, key)
	return value
}

// outermost returns the elements below n that match and lie in no other match.
func outermost(n *html.Node, match func(*html.Node) bool) []*html.Node {
	var found []*html.Node
	var visit func(*html.Node)
	visit = func(n *html.Node) {
		for c := range n.ChildNodes() {
			if c.Type == html.ElementNode && match(c) {
				found = append(found, c)
			} else {
				visit(c)
			}
		}
	}
	visit(n)
	return found
}

// prune removes the elements below n that match.
func prune(n *html.Node, match func(*html.Node) bool) {
	for _, c := range outermost(n, match) {
		c.Parent.RemoveChild(c)
	}
}

// find returns the first element below n that matches, or nil.
func find(n *html.Node, match func(*html.Node) bool) *html.Node {
	for c := range n.Descendants() {
		if c.Type == html.ElementNode && match(c) {
			return c
		}
	}
	return nil
}

// elementBefore returns the sibling element that comes before n, or nil.
func elementBefore(n *html.Node) *html.Node {
	n = n.PrevSibling
	for n != nil && n.Type != html.ElementNode {
		n = n.PrevSibling
	}
	return n
}

// within reports whether an ancestor of n matches.
func within(n *html.Node, match func(*html.Node) bool) bool {
	for a := range n.Ancestors() {
		if match(a) {
			return true
		}
	}
	return false
}

// textOf returns the readable text below n on one line.
func textOf(n *html.Node) string {
	var w writer
	w.children(n)
	w.flush()
	return joinLines(w.lines, " ")
}

// clean returns text on one line, without the characters that take no room.
func clean(text string) string {
	return prose.Squeeze(strings.Map(func(r rune) rune {
		if strings.ContainsRune("\u00ad\u200b\u200e\u200f\u2060\ufeff¶", r) || unicode.Is(unicode.Co, r) || unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, norm.NFC.String(text)))
}
