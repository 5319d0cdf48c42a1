package webpage

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func checkPages(t *testing.T, cases map[string][2]string) {
	t.Helper()
	for name, c := range cases {
		doc, err := Page(c[0], Selectors{})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if diff := cmp.Diff(c[1], strings.TrimSuffix(doc.Text, "\n")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestStructure(t *testing.T) {
	checkPages(t, map[string][2]string{
		"terms":      {"<h2>Specs</h2><dl><dt>RAM</dt><dd>8 GB</dd><dt>Ports:<dd>USB-C<dd>HDMI</dl>", "## Specs\n\n- RAM: 8 GB\n- Ports: USB-C, HDMI"},
		"spans":      {"<p><span>RAM</span><span>8 GB</span>, <span>wire</span><span>less</span>", "RAM 8 GB, wireless"},
		"lists":      {`<p>Do this:<ol start="3"><li>Open it.<ul><li>gently</ul><li><p>Close it.<p>It clicks.</ol>`, "Do this:\n\n3. Open it.\n  - gently\n4. Close it.\n  It clicks."},
		"inline":     {`<p>It is <del>$12</del> $9 for 10<sup>6</sup>&nbsp;calls.<sup><a href="#n">1</a></sup><br>Really.`, "It is $9 for 10⁶ calls.\nReally."},
		"code":       {"<p>Run <code>make</code>.<pre>make all</pre>", "Run make."},
		"formula":    {"<p>It is <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> full. Let <math><mi>x</mi></math> be it.", "Let x be it."},
		"hash":       {"<p># of seats is 4.", " # of seats is 4."},
		"details":    {"<h2>Help</h2><details><summary>Is it loud?</summary>No.</details><p>Call us.", "## Help\n\n###### Is it loud?\n\nNo.\n\n## Help\n\nCall us."},
		"bold":       {"<p><strong>Is it loud?</strong> No.<p><b>Care</b><p><b>Note:</b> wipe it.", "###### Is it loud?\n\nNo.\n\n###### Care\n\nNote: wipe it."},
		"accordion":  {`<div><button aria-expanded="false">Is it loud?</button><div hidden>No.</div></div><p hidden>Sent!`, "###### Is it loud?\n\nNo."},
		"link":       {`<div class="panel-title"><a href="#one">Is it loud?</a></div><div class="collapse" hidden>No.</div>`, "###### Is it loud?\n\nNo."},
		"in heading": {`<h3><button><span>Is it loud?</span></button></h3><p>No.`, "### Is it loud?\n\nNo."},
	})
}

func TestSentencesStayWhole(t *testing.T) {
	const one, two = `<a href="#s1">1</a>`, `<span><a href="https://example.com">2</a></span>`
	checkPages(t, map[string][2]string{
		"citations": {"<p>It is loud (" + one + "). It is red (" + one + ", " + two + ") and small [" + two + "][" + one + "]. It has ports (2).",
			"It is loud. It is red and small. It has ports (2)."},
		"linked sizes":    {"<p>It comes in two sizes (" + one + ", " + two + "), and in red and in blue.", "It comes in two sizes (1, 2), and in red and in blue."},
		"remark":          {"<p><b>Summary</b> The K2 is loud.<p><b>Note</b> that it is red.<p><b>Kelo</b> Pro is new.", "Summary: The K2 is loud.\n\nNote that it is red.\n\nKelo Pro is new."},
		"script's choice": {`<p>Press <span><span hidden>Command</span><span hidden>Ctrl</span></span>+S to save. It is quick.`, "It is quick."},
		"choice made":     {`<p>Press <span><span hidden>Command</span><span>Ctrl</span></span>+S to save.`, "Press Ctrl+S to save."},
		"tooltip":         {`<p>It is rated IP67<span><span hidden>Dust and water</span></span>.`, "It is rated IP67."},
	})
}

func TestTables(t *testing.T) {
	checkPages(t, map[string][2]string{
		"rows": {"<table><tr><th>Plan<th>Price<th>Users<th>SSO<tr><td>Pro<td>$9<td>5<td>✓</table>",
			"For plan Pro, the price is $9. For plan Pro, the users are 5. For plan Pro, SSO: yes."},
		"turned": {"<table><tr><th>Plan<th>Basic<th>Pro<tr><th>Price<td>$5<td>$9</table>",
			"For plan Basic, the price is $5. For plan Pro, the price is $9."},
		"spans": {"<table><tr><th rowspan=2>Model<th colspan=2>Size<tr><th>Open<th>Shut<tr><td>K1<td rowspan=2>9 cm<td>4 cm<tr><td>K2<td>5 cm</table>",
			"For model K1, the size Open is 9 cm. For model K1, the size Shut is 4 cm.\nFor model K2, the size Open is 9 cm. For model K2, the size Shut is 5 cm."},
		"fields":    {"<table><tr><th>RAM<td>8 GB<tr><th>Weight (oz.)<td>9</table>", "- RAM: 8 GB\n- Weight (oz.): 9"},
		"unmarked":  {"<table><tr><td>Plan<td>Price<tr><td>Pro<td>$9</table>", "For plan Pro, the price is $9."},
		"two lists": {"<table><tr><th>Pros<th>Cons<tr><td>Light<td>Loud</table>", "Pros: Light. Cons: Loud."},
		"layout":    {"<table><tr><td><h2>Care</h2><p>Wipe it.</table>", "## Care\n\nWipe it."},
	})
}

const (
	first  = "The Kelo K2 charges in two hours from any charger that has a USB-C port."
	second = "A full battery plays music for fourteen hours at a moderate volume."
	body   = "<p>" + first + "</p><p>" + second + "</p>"
	read   = first + "\n\n" + second
)

func TestBoilerplate(t *testing.T) {
	long := strings.Repeat(first+" ", 4) + second
	checkPages(t, map[string][2]string{
		"whole page": {`<title>Kelo K2 | Shop</title><header><h1><a href="/">Shop</a></h1></header><nav><a href="/a">Speakers</a></nav>
			<div id="cookieBar">This site stores small files on your computer, unless you say no.</div>
			<div class="has-sidebar"><h1>Kelo K2</h1><p class="byline">By the staff</p>` + body + `<p>Advertisement</p>
			<h2>Related articles</h2><p>The Brio is a louder speaker that costs more.</p></div><footer>Made in a shed.</footer>`, "# Kelo K2\n\n" + read},
		"only menus":    {`<ul><li><a href="/a">Speakers</a><li><a href="/b">Cables</a></ul>`, ""},
		"long comments": {"<div>" + body + `</div><div id="comments"><p>` + strings.Repeat("I have one, and it is loud. ", 20) + "</div>", read},
		"section's ID":  {`<section id="cookies"><h2>Cookies</h2>` + body + "</section>", "## Cookies\n\n" + read},
		"misleading class": {`<div class="promo"><p>One. ` + long + `</div><div class="promo"><p>Two. ` + long + `</div><div class="promo"><p>Three. ` + long + "</div>",
			"One. " + long + "\n\nTwo. " + long + "\n\nThree. " + long},
		"named for its topic": {`<div class="cookie-policy"><p>` + long + "</div>", long},
		"like chatter": {"<h2>Is there a discount?</h2><p>Sign up for our newsletter to get one.<ul><li>Image sensor: CMOS<li>Credit card: 2%</ul><p>The app requires JavaScript.",
			"## Is there a discount?\n\nSign up for our newsletter to get one.\n\n- Image sensor: CMOS\n- Credit card: 2%\n\nThe app requires JavaScript."},
		"streamed":    {`<div hidden id="S:1">` + body + "</div>", read},
		"carousel":    {"<div>" + body + body + "</div>", read},
		"no title":    {"<title>Untitled Document</title>" + body, read},
		"title alone": {"<title>Kelo K2 – Shop</title>" + body, "# Kelo K2\n\n" + read},
	})
}

func TestProduct(t *testing.T) {
	markup := func(json string) string { return `<script type="application/ld+json">` + json + "</script>" }
	const k2 = `{"@type": "Product", "name": "Kelo K2", "description": "A small &amp; loud speaker.", "brand": {"name": "Kelo"},
		"weight": {"value": 250, "unitCode": "GRM"}, "additionalProperty": [{"name": "Rating", "value": "IP67"}],
		"offers": {"price": 49.90, "priceCurrency": "USD"}}`
	checkPages(t, map[string][2]string{
		"JSON-LD": {markup(`{"@graph": [`+k2+`]}`) + "<title>Buy now</title><p>In stock</p>" + body + "<ul><li>Rating: IP67</ul>",
			"# Kelo K2\n\nA small & loud speaker.\n\n" + read + "\n\n- Rating: IP67\n\n## Specifications\n\n- Brand: Kelo\n- Weight: 250 g\n- Price: 49.90 USD"},
		"microdata": {`<div itemscope itemtype="https://schema.org/Product"><meta itemprop="name" content="Kelo K2"><meta itemprop="color" content="red">` + body + "</div>",
			"# Kelo K2\n\n" + read + "\n\n## Specifications\n\n- Color: red"},
		"several": {markup("["+k2+`, {"@type": "Product", "name": "Brio"}]`) + body, read},
		"broken":  {markup(`{"@type": `) + body, read},
	})
}

func TestWidgets(t *testing.T) {
	checkPages(t, map[string][2]string{
		"controls in a step": {`<ol><li>Click <button class="btn">Save</button> now.<li>Tap <img alt="Settings"> and then Help.</ol>`, "1. Click Save now.\n2. Tap Settings and then Help."},
		"tabs": {`<div role="tablist"><button role="tab">Windows</button><button role="tab">macOS</button></div>
			<div role="tabpanel">Run it.</div><div role="tabpanel" hidden>Drag it.</div><p>Both are free.`,
			"###### Windows\n\nRun it.\n\n###### macOS\n\nDrag it.\n\n# \n\nBoth are free."},
		"FAQ of divs":  {`<div class="faq"><div><div>Is it loud?</div><div>No.</div></div></div>`, "###### Is it loud?\n\nNo."},
		"FAQ of items": {`<ul class="accordion"><li><a href="#">Is it loud?</a><div>No.</div></ul>`, "###### Is it loud?\n\nNo."},
		"handles":      {`<h3>Is it loud? <span>+</span></h3><p>No.<details><summary>C++</summary>It works.</details>`, "### Is it loud?\n\nNo.\n\n###### C++\n\nIt works."},
		"card header":  {`<div><header><h3>Is it red?</h3></header><p>Yes.</div>`, "### Is it red?\n\nYes."},
		"rows of divs": {`<div><div>Weight</div><div>250 g</div></div><div><div>Colour</div><div>Red</div></div>`, "- Weight: 250 g\n- Colour: Red"},
		"table by role": {`<div role="table"><div role="row"><div role="columnheader">Plan</div><div role="columnheader">Price</div></div>
			<div role="row"><div role="cell">Pro</div><div role="cell">$9<sup>99</sup></div></div></div>`, "For plan Pro, the price is $9.99."},
		"lists in cells": {`<table><tr><th>Plan<th>Cards accepted<th>Region<tr><td>Pro<td><img alt="Visa"><img alt="Amex"><td><i>US</i> <i>EU</i> <i>UK</i></table>`,
			"For plan Pro, Cards accepted: Visa, Amex. For plan Pro, region: US, EU, UK."},
	})
}

func TestContentThatLooksLikeBoilerplate(t *testing.T) {
	long := strings.Repeat(first+" ", 12) + second
	checkPages(t, map[string][2]string{
		"highlighted plan": {`<div class="card"><h3>Basic</h3>$5</div><div class="card recommended"><h3>Pro</h3>$9</div>`, "### Basic\n\n$5\n\n### Pro\n\n$9"},
		"page's topic":     {`<h1>Cookie policy</h1><div id="cookie-policy">They last a day.</div>`, "# Cookie policy\n\nThey last a day."},
		"section's topic":  {`<div class="rewards"><h2>Rewards</h2>Points never expire.</div>`, "## Rewards\n\nPoints never expire."},
		"page in a form":   {"<form>" + body + "</form>", read},
		"contact":          {`<h2>Contact</h2><p><a href="mailto:a@example.com">a@example.com</a><p><a href="tel:5550100">555 0100</a>`, "## Contact\n\na@example.com\n\n555 0100"},
		"typed prose":      {"<pre>" + first + "\n" + second + "</pre>", first + " " + second},
		"short neighbours": {"<div><h1>K2</h1><p>" + first + "</div><div><p>" + long + "</div><div><h2>Battery</h2><p>" + second + "</div>",
			"# K2\n\n" + first + "\n\n" + long + "\n\n## Battery\n\n" + second},
	})
}
