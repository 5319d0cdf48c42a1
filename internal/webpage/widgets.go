package webpage

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/protege-qg/protege/internal/prose"
)

var tableRoles = map[string]string{
	"table": "table", "grid": "table", "row": "tr", "cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th",
}

// simplify rewrites what scripts and style sheets build as the plain elements that mean the same.
func simplify(root *html.Node) {
	var tabs, panels []*html.Node
	for _, n := range slices.Collect(root.Descendants()) {
		switch role := attr(n, "role"); {
		case tableRoles[role] != "" && (tag(n) == "div" || tag(n) == "span"):
			n.Data = tableRoles[role]
		case role == "tab":
			tabs = append(tabs, n)
		case role == "tabpanel":
			panels = append(panels, n)
		case tag(n) == "img", tag(n) == "svg":
			nameIcon(n)
		}
	}
	nameTabs(tabs, panels)
}

func iconName(n *html.Node) string { return clean(cmp.Or(attr(n, "alt"), attr(n, "aria-label"))) }

// nameIcon writes out a picture that stands for a word, as in "Tap ⚙ and then Help".
func nameIcon(n *html.Node) {
	name := iconName(n)
	if name != "" && len(name) < shortestProse && hasWords(n.PrevSibling) && hasWords(n.NextSibling) && !prose.Finished(n.PrevSibling.Data) &&
		!strings.Contains(strings.ToLower(n.PrevSibling.Data+n.NextSibling.Data), strings.ToLower(name)) {
		n.PrevSibling.Data += " " + name
	}
}

// nameTabs puts the name of each tab over its panel: the steps for macOS are not those for Windows.
func nameTabs(tabs, panels []*html.Node) {
	byID := map[string]*html.Node{}
	for _, tab := range tabs {
		byID["#"+attr(tab, "id")] = tab
	}
	delete(byID, "#")
	for i, panel := range panels {
		tab := byID["#"+attr(panel, "aria-labelledby")]
		if tab == nil && len(tabs) == len(panels) {
			tab = tabs[i]
		}
		if tab == nil || find(panel, isHeading) != nil || tag(panel) == "li" { // a slide
			continue
		}
		summary := &html.Node{Type: html.ElementNode, Data: "summary"}
		summary.AppendChild(&html.Node{Type: html.TextNode, Data: plainText(tab)})
		panel.InsertBefore(summary, panel.FirstChild)
	}
}

// undecided reports whether n holds only wordings that are all hidden until a script shows one, as
// in "Press Command" for one system and "Press Ctrl" for another.
func undecided(n *html.Node) bool {
	wordings := 0
	for c := range n.ChildNodes() {
		if _, hidden := lookup(c, "hidden"); hidden && c.FirstChild != nil {
			wordings++
		} else if tag(c) != "" || hasWords(c) {
			return false
		}
	}
	return wordings > 1
}

// plainText is like [textOf], but also reads buttons.
func plainText(n *html.Node) string {
	var b strings.Builder
	for c := range n.Descendants() {
		if c.Type == html.TextNode && !unreadTags[tag(c.Parent)] {
			b.WriteString(c.Data)
		}
	}
	return b.String()
}

var accordion = regexp.MustCompile(`(?i)faq|accordion|collapsible`)

func isAccordion(n *html.Node) bool {
	return accordion.MatchString(attr(n, "class") + " " + attr(n, "id"))
}

// isPair reports whether n is one of several like rows that hold two elements each.
func isPair(n *html.Node) bool {
	twoParts := func(row *html.Node) bool {
		return tag(row) == "div" && attr(row, "class") == attr(n, "class") && len(outermost(row, func(*html.Node) bool { return true })) == 2
	}
	after := n.NextSibling
	for after != nil && after.Type != html.ElementNode {
		after = after.NextSibling
	}
	return twoParts(n) && (twoParts(elementBefore(n)) || twoParts(after))
}
