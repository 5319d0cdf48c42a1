// Package webpage turns HTML into the plain text of a document: it finds the main
// content of a page, and writes its headings, lists and tables as people type them.
package webpage

import (
	"errors"
	"fmt"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/protege-qg/protege/document"
)

// Selectors choose and exclude parts of a page. Either may be nil.
type Selectors struct{ Select, Exclude cascadia.Matcher }

// Page returns the title and the main content of a whole web page.
func Page(source string, s Selectors) (document.Document, error) {
	root, err := parse(source)
	if err != nil {
		return document.Document{}, err
	}
	product, title := findProduct(root), findTitle(root)
	if product.name != "" && !strings.HasSuffix(title, " "+product.name) { // the heading may add the brand
		title = product.name
	}
	parts, err := s.apply(root)
	if err != nil {
		return document.Document{}, err
	}
	if s.Select != nil {
		return format(title, write(parts))
	}
	lines := dropChatter(write(mainContent(root, title)))
	if product.name != "" {
		lines = product.complete(dropShopTalk(lines))
	}
	return format(title, lines)
}

// Content returns all of source, which has no menus around it. If title is
// empty, a top-level heading at the start of source is the title.
func Content(title, source string, s Selectors) (document.Document, error) {
	root, err := parse(source)
	if err != nil {
		return document.Document{}, err
	}
	parts, err := s.apply(root)
	if err != nil {
		return document.Document{}, err
	}
	prune(root, isPullQuote)
	gaps := strings.Count(plainText(root), Gap)
	lines := write(parts)
	if title == "" && len(lines) > 0 && lines[0].level == 1 {
		title = lines[0].text
	}
	doc, err := format(title, lines)
	doc.Gaps = gaps
	return doc, err
}

func parse(source string) (*html.Node, error) {
	// Without scripting, <noscript> holds elements and not their source.
	root, err := html.ParseWithOptions(strings.NewReader(source), html.ParseOptionEnableScripting(false))
	if err != nil { // depth is the only thing that the parser refuses
		return nil, fmt.Errorf("%w: its elements are nested more than 512 deep; close the open tags", document.ErrTooLarge)
	}
	return root, nil
}

// apply removes what is excluded and returns the outermost parts that are selected.
func (s Selectors) apply(root *html.Node) ([]*html.Node, error) {
	if s.Exclude != nil {
		prune(root, s.Exclude.Match)
	}
	simplify(root)
	dropCitations(root)
	if s.Select == nil {
		return []*html.Node{root}, nil
	}
	parts := outermost(root, s.Select.Match)
	if len(parts) == 0 {
		return nil, errors.New("the selector matches nothing on this page; change it or leave it out")
	}
	return parts, nil
}
