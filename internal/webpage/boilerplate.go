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
	notForEyes  = regexp.MustCompile(`(?i)(^|[ _-])(sr-only|visually-?hidden|screen-?reader(-text|-only)?|headerlink|hash-link|header-anchor|editsection|material-(icons|symbols)[a-z-]*|footnote-backref)( |$)`)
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
func isCode(n *html.Node) bool { return tag(n) == "pre" && !typedProse(n) || hasClass(n, codeClasses) }

// typedProse reports whether a <pre> only keeps the lines of sentences, as of terms that were pasted in.
func typedProse(pre *html.Node) bool {
	text := pre.FirstChild
	return len(pre.Attr) == 0 && hasWords(text) && text.NextSibling == nil && len(text.Data) > 2*shortestProse &&
		prose.Capitalized(strings.TrimSpace(text.Data)) && prose.Finished(text.Data) && !strings.ContainsAny(text.Data, "{}[]<>=_|\\")
}

var (
	furnitureTags  = prose.SetOf("menu form fieldset")
	furnitureRoles = prose.SetOf("navigation banner contentinfo complementary search dialog alertdialog menu menubar toolbar tablist")

	// Words of class names and IDs. The first kind is boilerplate however much text it holds.
	certain = prose.SetOf(`cookie cookies consent gdpr comments comment commentlist disqus respond reviews ugc related recommended
		recommendations recirc recirculation upsell crosssell trending newsletter modal popup`)
	likely = prose.SetOf(`nav navbar navigation menu megamenu breadcrumb breadcrumbs pagination pager toc sidebar rail footer masthead
		share sharing social subscribe subscription signup login register ad ads advert advertisement sponsored promo cta
		byline author bio date timestamp dateline tags credit credits copyright disclosure disclaimer
		feedback survey rating ratings testimonial testimonials cart minicart drawer overlay popover toolbar
		quantity wishlist rewards financing suggest suggestions chat pullquote popular teaser print btn button announcement footnotes references`)
	// A class that starts with one of these tells of its element's state or topic, not its kind.
	modifiers = prose.SetOf("has no with without is not tag category topic type show hide enable single")
	writings  = prose.SetOf("post entry article story blog page")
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

// surelyBoilerplate returns the tag, role or word that shows n to be a part of the site, or "".
func surelyBoilerplate(n *html.Node) string {
	switch t, role := tag(n), attr(n, "role"); {
	case t == "body", t == "html", !blockTags[t] && inSentence(n):
		return ""
	case t == "nav", t == "footer":
		return t
	case role == "dialog", role == "navigation":
		return role
	}
	return among(certain, names(n))
}

// standsOut reports whether n is a card among its like that a class only highlights, as a recommended plan is.
func standsOut(n *html.Node, sign string) bool {
	kind, others, _ := strings.Cut(attr(n, "class"), " ")
	first := n.Parent.FirstChild
	for first.Type != html.ElementNode {
		first = first.NextSibling
	}
	alike := first != n && hasClass(first, prose.Set{kind: true})
	return (sign == "popular" || sign == "recommended") && strings.Contains(others, sign) && alike
}

// Words of class names that are also what a site's help is about.
var topics = prose.SetOf("cookie cookies gdpr consent subscription login register rewards financing cart chat menu print sharing wishlist")

// isAbout reports whether sign is the topic of n: its own heading, or the page's, has that word.
func isAbout(n *html.Node, sign, title string) bool {
	if !topics[sign] {
		return false
	}
	if heading := find(n, isHeading); heading != nil && !certain[sign] {
		title += " " + textOf(heading)
	}
	return slices.Contains(words.Content(title), words.Stem(sign)) && find(n, is("button")) == nil
}

// likelyBoilerplate is like [surelyBoilerplate] for the signs that content can have too.
func likelyBoilerplate(n *html.Node) string {
	t, role, parts := tag(n), attr(n, "role"), names(n)
	switch {
	case t == "body", t == "html":
		return ""
	case role == "tooltip", strings.Contains(strings.Join(parts, ""), "tooltip") && (blockTags[t] || among(tipParts, parts) != ""):
		return "tooltip"
	case !blockTags[t] && inSentence(n), slices.Contains(parts, "faq"), slices.Contains(parts, "accordion"), t == "summary", t == "button", isCell(n):
		return ""
	case t == "figcaption", slices.Contains(parts, "caption"):
		if captionsPicture(n) {
			return "caption"
		}
	case furnitureTags[t], t == "aside" && !callout.MatchString(attr(n, "class")+role), t == "header" && !within(n, isContainer) && !headsSection(n):
		return t
	case slices.Contains(parts, "meta") && among(writings, parts) != "": // a recipe's has its cooking time
		return "meta"
	case furnitureRoles[role]:
		return role
	}
	return among(likely, parts)
}

func headsSection(header *html.Node) bool {
	return headingLevel(find(header, isHeading)) > 1 && find(header, isLink) == nil
}

func among(set prose.Set, parts []string) string {
	if i := slices.IndexFunc(parts, func(p string) bool { return set[p] }); i >= 0 {
		return parts[i]
	}
	return ""
}

// captionsPicture tells a picture's caption from a card with a heading of its own.
func captionsPicture(n *html.Node) bool {
	isPicture := func(n *html.Node) bool { return tag(n) == "img" || tag(n) == "picture" }
	before := elementBefore(n)
	return find(n, isHeading) == nil && len(outermost(n, is("p"))) < 2 && (tag(n.Parent) == "figure" || isPicture(before) || tag(before) == "a" || find(n, isPicture) != nil)
}

// isPullQuote reports whether n is a quotation set beside the text, which is not the page's own word.
func isPullQuote(n *html.Node) bool {
	return tag(n) == "aside" && strings.Contains(attr(n, "class"), "quote")
}

func isContainer(n *html.Node) bool {
	return tag(n) == "main" || tag(n) == "article" || tag(n) == "section" || attr(n, "role") == "main"
}

// inSentence reports whether n has words right beside it, which would be broken without it.
func inSentence(n *html.Node) bool {
	return hasWords(n.PrevSibling) || hasWords(n.NextSibling)
}

func hasWords(n *html.Node) bool { return isText(n) && strings.TrimSpace(n.Data) != "" }
