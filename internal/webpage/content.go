package webpage

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/protege-qg/protege/internal/prose"
)

// mainContent strips the site from around the page, and returns the elements that hold what is left.
func mainContent(root *html.Node, title string) []*html.Node {
	prune(root, func(n *html.Node) bool { return unreadTags[tag(n)] })
	pruneSuspects(root, title, surelyBoilerplate, 0.9) // comments can outweigh an article
	pruneSuspects(root, title, likelyBoilerplate, 0.4)
	pruneTeasers(root)
	sizes := measure(root)
	parts := narrow(root, sizes)
	for _, part := range parts {
		prune(part, func(n *html.Node) bool { return sizes[n].linksAway(n) })
	}
	return parts
}

// pruneSuspects removes the elements that have a sign of boilerplate. A sign under which more
// than a given share of the prose lies means something else on this page, and is not believed.
func pruneSuspects(root *html.Node, title string, sign func(*html.Node) string, share float64) {
	sizes := measure(root)
	limit := max(int(share*float64(sizes[root].prose)), shortNotice)
	suspects := outermost(root, func(n *html.Node) bool {
		s := sizes[n]
		if s.main || s.prose > limit || s.title && 5*s.prose > sizes[root].prose {
			return false
		}
		found := sign(n)
		wrapsPage := found == "form" && s.prose > 0 && s.prose == sizes[root].prose // as ASP.NET's does
		return found != "" && !wrapsPage && !standsOut(n, found) && (s.text <= 2*s.links || !isAbout(n, found, title))
	})
	signs, held := make([]string, len(suspects)), map[string]int{}
	for i, n := range suspects {
		signs[i] = sign(n)
		held[signs[i]] += sizes[n].prose
	}
	for i, n := range suspects {
		if held[signs[i]] <= limit {
			n.Parent.RemoveChild(n)
		}
	}
}

// pruneTeasers removes the small articles around one that dwarfs them.
func pruneTeasers(root *html.Node) {
	articles, sizes := outermost(root, is("article")), measure(root)
	largest := 0
	for _, a := range articles {
		largest = max(largest, sizes[a].prose)
	}
	for _, a := range articles {
		if s := sizes[a]; s.links > 0 && 5*s.prose < largest {
			a.Parent.RemoveChild(a)
		}
	}
}

// A size counts the bytes of text below an element.
type size struct {
	text, links   int
	prose         int  // in blocks that are long enough to be sentences, and outside links
	own, ownLinks int  // not yet in any block
	title, main   bool // it holds the <h1>, the <main>
}

// Lengths in bytes.
const (
	shortestProse        = 40 // a shorter block is more often a label than a sentence
	shortestIntroduction = 150
	shortNotice          = 300 // this much can be boilerplate even where there is little else
)

func measure(root *html.Node) map[*html.Node]size {
	sizes := map[*html.Node]size{}
	var visit func(n *html.Node, linked bool) size
	visit = func(n *html.Node, linked bool) size {
		var s size
		if n.Type == html.TextNode {
			s.text = len(prose.Squeeze(n.Data))
			if linked {
				s.links = s.text
			}
			s.own, s.ownLinks = s.text, s.links
			return s
		}
		if invisible(n) || isCode(n) {
			return s
		}
		t := tag(n)
		linked = linked || isLink(n)
		s.title, s.main = t == "h1", t == "main"
		for c := range n.ChildNodes() {
			s.add(visit(c, linked))
		}
		if blockTags[t] {
			if s.own >= shortestProse || isCell(n) || t == "li" || t == "dd" {
				s.prose += s.own - s.ownLinks
			}
			s.own, s.ownLinks = 0, 0
		}
		sizes[n] = s
		return s
	}
	visit(root, false)
	return sizes
}

// isLink reports whether n leads elsewhere. An address or a telephone number is a fact,
// and some anchors only mark or unfold the section that they name.
func isLink(n *html.Node) bool {
	switch href := attr(n, "href"); {
	case tag(n) != "a", href == "":
		return false
	case strings.HasPrefix(href, "mailto:"), strings.HasPrefix(href, "tel:"):
		return !strings.ContainsAny(plainText(n), "@0123456789")
	case href == "#", strings.HasPrefix(href, "javascript:"):
		return !isHeading(n.Parent) && !asks(clean(plainText(n)))
	case href[0] == '#':
		return !isHeading(n.Parent) && (tag(n.Parent) == "li" || !asks(textOf(n)))
	}
	return true
}

func (s *size) add(t size) {
	s.text, s.links, s.prose = s.text+t.text, s.links+t.links, s.prose+t.prose
	s.own, s.ownLinks = s.own+t.own, s.ownLinks+t.ownLinks
	s.title, s.main = s.title || t.title, s.main || t.main
}

var wrappers = prose.SetOf("html body main article section div form center span table tbody tr td")

// narrow descends from n for as long as one child holds nearly all of its prose, and returns
// where it stops. Before that come the introductions that it passed between there and the title.
func narrow(n *html.Node, sizes map[*html.Node]size) []*html.Node {
	var parts []*html.Node
	titled := false
	for next := core(n, sizes); next != nil; n, next = next, core(next, sizes) {
		for c := n.FirstChild; c != next && !sizes[next].title; c = c.NextSibling {
			if titled = titled || sizes[c].title; titled && (sizes[c].prose >= shortestIntroduction || introduces(c, sizes[c])) {
				parts = append(parts, c)
			}
		}
	}
	return append(parts, n)
}

// introduces reports whether n holds a sentence of its own, however short.
func introduces(n *html.Node, s size) bool {
	p := find(n, is("p"))
	return s.prose > 0 && s.links == 0 && p != nil && prose.Finished(textOf(p))
}

// core returns the child of n beside which the others do not matter, or nil.
func core(n *html.Node, sizes map[*html.Node]size) *html.Node {
	total := sizes[n].prose
	for c := range n.ChildNodes() {
		s, t := sizes[c], tag(c)
		declared := s.main || t == "article" && s.title
		most := declared && 2*s.prose > total || s.prose > 0 && 100*s.prose >= 85*total && !amidProse(c, sizes)
		if most && (wrappers[t] || strings.Contains(t, "-")) && (t != "table" || laysOut(c, outermost(c, is("tr")))) {
			return c
		}
	}
	return nil
}

// amidProse reports whether n stands among paragraphs or headings, as a long section of an article does.
func amidProse(n *html.Node, sizes map[*html.Node]size) bool {
	for s := range n.Parent.ChildNodes() {
		if s != n && (tag(s) == "p" && sizes[s].prose > 0 || headingLevel(s) > 1 || tag(s) == "section" && tag(n) == "section" && sizes[s].prose > 0 ||
			headingLevel(find(s, isHeading)) == 2 && introduces(s, sizes[s])) {
			return true
		}
	}
	return false
}

// linksAway reports whether n is a list of links, or of teasers for other pages.
func (s size) linksAway(n *html.Node) bool {
	switch t := tag(n); t {
	case "ul", "ol", "div", "section", "article", "table", "dl":
		return 10*s.links > 7*s.text && s.prose < 100 && (find(n, isHeading) == nil || len(outermost(n, is("a"))) > 2)
	}
	return false
}
