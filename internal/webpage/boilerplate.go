package webpage

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

var (
	styledAway  = regexp.MustCompile(`(?i)(^|;)\s*(display\s*:\s*none|visibility\s*:\s*hidden)`)
	folded      = regexp.MustCompile(`(?i)accordion|collaps|faq|answer|panel|\btabs?\b|tab[-_]|region|toggle|mathml`)
	notForEyes  = regexp.MustCompile(`(?i)(^|[ _-])(sr-only|visually-?hidden|screen-?reader(-text|-only)?|headerlink|hash-link|header-anchor|editsection|material-icons|footnote-backref)( |$)`)
	codeClasses = prose.SetOf("codeblock code-block-wrapper hljs codehilite highlighttable syntaxhighlighter CodeMirror gist")
)

func hasClass(n *html.Node, set prose.Set) bool {
	for class := range strings.FieldsSeq(attr(n, "class")) {
		if set[class] {
			return true
		}
	}
	return false
}

// invisible reports whether a visitor never sees n. What is only folded away is seen.
func invisible(n *html.Node) bool {
	// React sends the parts of a page hidden, as "S:1" and so on, and shows them by script.
	if len(n.Attr) == 0 || tag(n) == "body" || tag(n) == "html" || strings.HasPrefix(attr(n, "id"), "S:") {
		return false
	}
	value, hidden := lookup(n, "hidden")
	if hidden && value != "until-found" || styledAway.MatchString(attr(n, "style")) || attr(n, "aria-hidden") == "true" && !blockTags[tag(n)] {
		return attr(n, "aria-labelledby") == "" && !folded.MatchString(attr(n, "class")+" "+attr(n, "id")+" "+attr(n, "role")) && !followsQuestion(n)
	}
	return notForEyes.MatchString(attr(n, "class"))
}

func followsQuestion(n *html.Node) bool {
	before, last := elementBefore(n), ""
	if before != nil && blockTags[tag(n)] {
		for c := range before.Descendants() {
			if text := strings.TrimSpace(c.Data); c.Type == html.TextNode && len(text) > 1 {
				last = text
			}
		}
	}
	return asks(last)
}

// isCode reports whether n is a block of code.
func isCode(n *html.Node) bool { return tag(n) == "pre" || hasClass(n, codeClasses) }

var (
	furnitureTags  = prose.SetOf("figcaption menu form fieldset")
	furnitureRoles = prose.SetOf("navigation banner contentinfo complementary search dialog alertdialog menu menubar toolbar tooltip tablist")

	// Words of class names and IDs. The first kind is boilerplate however much text it holds.
	certain = prose.SetOf(`cookie cookies consent gdpr comments comment commentlist disqus respond reviews ugc related recommended
		recommendations recirc recirculation upsell crosssell trending newsletter modal popup`)
	likely = prose.SetOf(`nav navbar navigation menu megamenu breadcrumb breadcrumbs pagination pager toc skip sidebar rail footer masthead
		share sharing social subscribe subscription signup login register ad ads advert advertisement sponsored promo cta
		byline author bio meta date timestamp dateline tags credit credits copyright disclosure disclaimer
		feedback survey rating ratings testimonial testimonials cart minicart drawer overlay tooltip popover toolbar
		quantity wishlist rewards chat popular teaser print btn button announcement footnotes references`)
	// A class that starts with one of these tells of its element's state or topic, not its kind.
	modifiers = prose.SetOf("has no with without is not tag category topic type show hide enable single")
	tipParts  = prose.SetOf("text content body")
	callout   = regexp.MustCompile(`(?i)note|tip|warning|caution|admonition|callout|important`)
)

// names returns the words of n's classes and ID, in lower case.
func names(n *html.Node) []string {
	var all []string
	source := attr(n, "class")
	if !anchorsSection(n) {
		source += " " + attr(n, "id")
	}
	for name := range strings.FieldsSeq(source) {
		parts := splitName(name)
		if len(parts) > 0 && !modifiers[parts[0]] && !strings.ContainsAny(name, ":[") && !slices.Contains(parts, "with") && !slices.Contains(parts, "has") {
			all = append(all, parts...)
		}
	}
	return all
}

// splitName cuts "siteNav_item" into site, nav and item.
func splitName(name string) []string {
	var b strings.Builder
	lower := false
	for _, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		} else if lower && unicode.IsUpper(r) {
			b.WriteByte(' ')
		}
		b.WriteRune(unicode.ToLower(r))
		lower = unicode.IsLower(r)
	}
	return strings.Fields(b.String())
}

// anchorsSection reports whether n's ID was made from its heading, as "sharing-files" is.
func anchorsSection(n *html.Node) bool {
	id := splitName(attr(n, "id"))
	if len(id) == 0 || isHeading(n) || isHeading(n.Parent) {
		return true
	}
	for c := range n.ChildNodes() {
		if isHeading(c) {
			return len(words.Split(textOf(c))) <= len(id)+1 && strings.Contains(strings.ToLower(textOf(c)), id[len(id)-1])
		}
	}
	return false
}

// suspicion tells how surely n is a part of the site and not of the page.
type suspicion int

const (
	unsuspected suspicion = iota
	suspected
	known
)

func suspicionOf(n *html.Node) suspicion {
	t, role := tag(n), attr(n, "role")
	if t == "body" || t == "html" || t == "main" {
		return unsuspected
	}
	parts := names(n)
	among := func(set prose.Set) bool { return slices.ContainsFunc(parts, func(p string) bool { return set[p] }) }
	switch {
	case role == "tooltip", slices.Contains(parts, "tooltip") && (blockTags[t] || among(tipParts)):
		return suspected
	case !blockTags[t] && inSentence(n):
		return unsuspected
	case t == "nav", t == "footer", role == "dialog", role == "navigation", among(certain):
		return known
	case slices.Contains(parts, "faq"), slices.Contains(parts, "accordion"), t == "summary", t == "button", isCell(n):
		return unsuspected
	case furnitureTags[t], furnitureRoles[role], among(likely), slices.Contains(parts, "caption") && besidePicture(n),
		t == "aside" && !callout.MatchString(attr(n, "class")+role),
		t == "header" && !within(n, isContainer):
		return suspected
	}
	return unsuspected
}

func besidePicture(n *html.Node) bool {
	isPicture := func(n *html.Node) bool { return tag(n) == "img" || tag(n) == "picture" }
	return find(n, isHeading) == nil && (tag(n.Parent) == "figure" || isPicture(elementBefore(n)) || find(n, isPicture) != nil || tag(elementBefore(n)) == "a")
}

func isContainer(n *html.Node) bool {
	return tag(n) == "main" || tag(n) == "article" || tag(n) == "section" || attr(n, "role") == "main"
}

// inSentence reports whether n has words right beside it, which would be broken without it.
func inSentence(n *html.Node) bool {
	return slices.ContainsFunc([]*html.Node{n.PrevSibling, n.NextSibling}, func(s *html.Node) bool {
		return s != nil && s.Type == html.TextNode && strings.TrimSpace(s.Data) != ""
	})
}
