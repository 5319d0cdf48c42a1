package webpage

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// A product is what a page's schema.org Product markup says.
type product struct {
	name, description string
	specifications    [][2]string // name and value
}

// A thing is a schema.org item, as JSON-LD writes it.
type thing = map[string]any

// findProduct returns the product that the page is about. A page with several,
// or an article that mentions one, is about none.
func findProduct(root *html.Node) product {
	var products []thing
	for _, t := range append(linkedData(root), microdata(root)...) {
		switch kind := scalar(t["@type"]); {
		case strings.HasSuffix(kind, "Article"), strings.HasSuffix(kind, "Posting"):
			return product{}
		case kind == "ProductGroup":
			return newProduct(t)
		case kind == "Product" && scalar(t["name"]) != "":
			products = append(products, t)
		}
	}
	if len(products) == 0 || slices.ContainsFunc(products, func(t thing) bool { return scalar(t["name"]) != scalar(products[0]["name"]) }) {
		return product{}
	}
	return newProduct(products[0])
}

func linkedData(root *html.Node) []thing {
	var found []thing
	for _, script := range outermost(root, is("script")) {
		if attr(script, "type") != "application/ld+json" || script.FirstChild == nil {
			continue
		}
		// Shops often leave raw line breaks in strings. Markup that is broken otherwise adds nothing.
		decoder := json.NewDecoder(strings.NewReader(clean(script.FirstChild.Data)))
		decoder.UseNumber()
		var value any
		if decoder.Decode(&value) == nil {
			for _, t := range things(value) {
				found = append(append(append(found, t), things(t["@graph"])...), things(t["mainEntity"])...)
			}
		}
	}
	return found
}

func isItem(n *html.Node) bool { return attr(n, "itemtype") != "" }

func microdata(root *html.Node) []thing {
	var found []thing
	for _, n := range outermost(root, func(n *html.Node) bool { return isItem(n) && path.Base(attr(n, "itemtype")) != "WebPage" }) {
		found = append(found, item(n))
	}
	return found
}

func item(n *html.Node) thing {
	t := thing{"@type": path.Base(attr(n, "itemtype"))}
	for _, c := range outermost(n, func(c *html.Node) bool { return attr(c, "itemprop") != "" || isItem(c) }) {
		var value any
		if content, ok := lookup(c, "content"); ok {
			value = content
		} else if isItem(c) {
			value = item(c)
		} else {
			value = html.EscapeString(textOf(c))
		}
		earlier, _ := t[attr(c, "itemprop")].([]any)
		t[attr(c, "itemprop")] = append(earlier, value)
	}
	return t
}

// things returns the items that value is or lists.
func things(value any) []thing {
	list, ok := value.([]any)
	if !ok {
		list = []any{value}
	}
	var found []thing
	for _, v := range list {
		if t, ok := v.(thing); ok {
			found = append(found, t)
		}
	}
	return found
}

// The UN/CEFACT codes of the units that shops use.
var unitCodes = map[string]string{"KGM": "kg", "GRM": "g", "LBR": "lb", "ONZ": "oz", "MTR": "m", "CMT": "cm", "MMT": "mm", "INH": "in", "LTR": "l", "MLT": "ml", "HUR": "hours", "WTT": "W"}

// scalar returns value as plain text: the first of a list, an amount with its unit, or an item's name.
func scalar(value any) string {
	switch v := value.(type) {
	case string:
		if root, err := parse(html.UnescapeString(v)); err == nil && strings.ContainsAny(v, "<&") {
			return textOf(root)
		}
		return clean(v)
	case json.Number:
		return v.String()
	case bool:
		return map[bool]string{true: "yes", false: "no"}[v]
	case []any:
		if len(v) > 0 {
			return scalar(v[0])
		}
	case thing:
		if amount := scalar(v["value"]); amount != "" {
			code := scalar(v["unitCode"])
			return strings.TrimSpace(amount + " " + cmp.Or(scalar(v["unitText"]), unitCodes[code], code))
		}
		return scalar(v["name"])
	}
	return ""
}

func newProduct(t thing) product {
	p := product{name: scalar(t["name"]), description: scalar(t["description"])}
	for _, key := range []string{"Brand", "Model", "Color", "Material", "Size", "Weight", "Width", "Height", "Depth"} {
		p.specify(key, scalar(t[strings.ToLower(key)]))
	}
	for _, property := range things(t["additionalProperty"]) {
		if property["value"] != nil {
			p.specify(scalar(property["name"]), scalar(property))
		}
	}
	var prices []string
	for _, offer := range things(t["offers"]) {
		if price := scalar(offer["price"]); price != "" {
			prices = append(prices, strings.TrimSpace(price+" "+scalar(offer["priceCurrency"])))
		}
	}
	if prices = slices.Compact(prices); len(prices) == 1 { // variants at several prices have no one price
		p.specify("Price", prices[0])
	}
	return p
}

func (p *product) specify(name, value string) {
	if name != "" && value != "" {
		p.specifications = append(p.specifications, [2]string{name, value})
	}
}

var (
	// What a shop says of the moment or quotes from others, which is no fact about the product.
	passing = regexp.MustCompile(`^\W*(in stock|out of stock|sold out|ready to ship|only \d+ left|best ?seller|(sale|regular) price|save \$?\d+%?$|members (earn|get)|frequently bought)` +
		`|^[$€£][\d.,]+$|^\(?\d{3}\W+\d{3}-\d{4}$|^["“].*["”]$|(happy|satisfied) customers$`)
	// Headings under which it speaks of itself.
	aboutShop = regexp.MustCompile(`^(need help|join |about us|why (buy from|shop))|place to (buy|shop)|\bour (\w+ )?(team|staff|experts|engineers|advisors|story|mission|customers)\b`)
)

// dropShopTalk leaves what the lines of a product's page say of the product, once each.
func dropShopTalk(lines []line) []line {
	seen := map[string]bool{}
	return dropEmptySections(slices.DeleteFunc(dropSections(lines, aboutShop), func(l line) bool {
		repeated := seen[l.text] && len(l.text) >= shortestProse
		seen[l.text] = true
		return l.level == 0 && (repeated || l.matches(passing))
	}))
}

// complete adds to the lines of a page what only the markup says.
func (p product) complete(lines []line) []line {
	shown, fields := strings.ToLower(joinLines(lines, " ")), map[string]bool{}
	for _, l := range lines {
		name, _, _ := strings.Cut(l.text, ": ")
		fields[strings.ToLower(name)] = name != l.text
	}
	if start := p.description[:min(len(p.description), shortestProse)]; !strings.Contains(shown, strings.ToLower(start)) {
		lines = slices.Insert(lines, 0, line{text: p.description})
	}
	added := []line{{text: "Specifications", level: 2}}
	for _, s := range p.specifications {
		if !fields[strings.ToLower(s[0])] {
			added = append(added, field(s[0], s[1]))
		}
	}
	if len(added) == 1 {
		return lines
	}
	return append(lines, added...)
}
