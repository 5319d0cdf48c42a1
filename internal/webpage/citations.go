package webpage

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// fewestCitations tells a page that cites its sources from one with a stray "sizes (8, 10)".
const fewestCitations = 3

var (
	citationOpens = regexp.MustCompile(`\s*[(\[]$`)
	sourceNumber  = regexp.MustCompile(`^\d{1,3}$`)
)

// dropCitations removes linked numbers in brackets, as in "It helps (3, 4).", which an answer cannot use.
func dropCitations(root *html.Node) {
	var citations [][2]*html.Node // the texts on either side
	for n := range root.Descendants() {
		if after := afterCitation(n); after != nil {
			citations = append(citations, [2]*html.Node{n, after})
		}
	}
	if len(citations) < fewestCitations {
		return
	}
	for _, c := range citations {
		before, after := c[0], c[1]
		for before.NextSibling != after {
			before.Parent.RemoveChild(before.NextSibling)
		}
		before.Data, after.Data = citationOpens.ReplaceAllString(before.Data, ""), after.Data[1:]
	}
}

// afterCitation returns the text that closes a citation which n opens, or nil.
func afterCitation(n *html.Node) *html.Node {
	if !isText(n) || !strings.HasSuffix(n.Data, "(") && !strings.HasSuffix(n.Data, "[") {
		return nil
	}
	for linksNumber(n.NextSibling) && isText(n.NextSibling.NextSibling) {
		switch n = n.NextSibling.NextSibling; {
		case strings.IndexAny(n.Data, ")]") == 0:
			return n
		case strings.Trim(n.Data, ",–- ") != "":
			return nil
		}
	}
	return nil
}

func linksNumber(n *html.Node) bool {
	return tag(n) != "" && sourceNumber.MatchString(plainText(n)) && (tag(n) == "a" || find(n, is("a")) != nil)
}
