package read

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/protege-qg/protege/document"
)

func from(name, content string) (document.Document, error) {
	return From(context.Background(), strings.NewReader(content), name, Options{})
}

func check(t *testing.T, name, content, want string) document.Document {
	t.Helper()
	doc, err := from(name, content)
	if err != nil {
		t.Errorf("%s %.60q: %v", name, content, err)
	} else if diff := cmp.Diff(want, doc.Text); diff != "" {
		t.Errorf("%s %.60q (-want +got):\n%s", name, content, diff)
	}
	return doc
}

func TestMarkdown(t *testing.T) {
	for _, c := range [][2]string{
		{"# Kelo *K2*\nIt [charges](a.md) in\n`2` hours.[^1]\n\n```\ncode\n```\n\n![A photo](k2.png)\n\n[^1]: From empty.", "# Kelo K2\n\nIt charges in 2 hours.\n\n1. From empty.\n"},
		{"---\ntitle: \"Kelo: K2\"\ntags: [a\n---\nIt is the {{ page.title }}.", "# Kelo: K2\n\nIt is the Kelo: K2.\n"},
		{"+++\ntitle = 'K2'\n+++\nIt plays.", "# K2\n\nIt plays.\n"},
		{"---\n\nIt plays.\n\n---\n", "It plays.\n"},
		{"{% include top.html %}\n\nIt costs {{ site.price }} a month. It is {% if a %}red{% else %}blue{% endif %}. See [this]({{ site.url }}/a).", "It is red. See this.\n"},
		{"Write `{{ name }}` in it.\n\n{% highlight go %}\nx := 1\n{% endhighlight %}\n\n{{< note >}}\nIt is hot.\n{{< /note >}}", "Write {{ name }} in it.\n\nIt is hot.\n"},
		{"import Tabs from '@theme/Tabs';\n\nexport const a = {\n  b: 1,\n};\n\n{/* draft */}\n<Accordion\n  title=\"Is it loud?\" style={{a: 1}}>\n    No, it is **quiet**.\n</Accordion>", "###### Is it loud?\n\nNo, it is quiet.\n"},
		{"## Care {#care}\n\n!!! warning\n\n    Keep it ==dry==.\n\n:::tip\nWipe it.\n:::\n\n> [!NOTE]\n> Use a cloth.", "## Care\n\nKeep it dry.\n\nWipe it.\n\nUse a cloth.\n"},
		{"<div class=\"note\" markdown>\nSee [this](a).\n</div>\n\n```{note}\nIt is {term}`hot`.\n```", "See this.\n\nIt is hot.\n"},
		{"It matches {/* and\nmore.", "It matches {/* and more.\n"},
		{"**Is it loud?**\nNo.\n\nQ: Is it big?\nA: Yes.", "###### Is it loud?\n\nNo.\n\n###### Q: Is it big?\n\nA: Yes.\n"},
		{"| Plan | Price |\n|---|---|\n| Pro | $9 |", "For plan Pro, the price is $9.\n"},
		{"It takes ~5 or 10~20, not \\~1, ~~hours~~ minutes.", "It takes ~5 or 10~20, not ~1, minutes.\n"},
		{"Type <name> and <title>, then press <Enter>.<br>It is <b>==x==</b>.", "Type <name> and <title>, then press <Enter>.\nIt is x.\n"},
		{"{% tab title=\"Linux\" %}\nUse apt.\n{% endtab %}\n\nIt is free.", "###### Linux\n\nUse apt.\n\n# \n\nIt is free.\n"},
		{"## Set-up\n\n=== \"Linux\"\n\n    Use apt.\n\nIt is free.", "## Set-up\n\n###### Linux\n\nUse apt.\n\n## Set-up\n\nIt is free.\n"},
		{"<FAQItem question=\"Is it loud?\">\nIt is **not**.\n</FAQItem>", "###### Is it loud?\n\nIt is not.\n"},
		{":::note Keep it dry.\n:::\n\n{% raw %}Write {{ name }}.{% endraw %}", "Keep it dry.\n\nWrite {{ name }}.\n"},
		{"import duties are \"due\"\n\nexport default settings first.", "import duties are \"due\"\n\nexport default settings first.\n"},
		{"Price: $5\nWeight: 250 g\n\n• red\n• blue", "Price: $5\nWeight: 250 g\n\n- red\n- blue\n"},
		{"1. Open it.\n   - gently\n1. Close it.", "1. Open it.\n  - gently\n2. Close it.\n"},
	} {
		check(t, "a.md", c[0], c[1])
	}
}

func TestGapsAreCounted(t *testing.T) {
	if doc := check(t, "a.md", "It costs {{ site.price }}. It is [red]({{ site.url }}).", "It is red.\n"); doc.Gaps != 1 {
		t.Errorf("%d gaps, want 1", doc.Gaps)
	}
}

func encode(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestSavedInAnyWay(t *testing.T) {
	want := "# Café\n\n" + strings.Repeat("It is plain. ", 200) + "It’s 5 €.\n"
	page := "<h1>Café</h1>\n<p>" + want[len("# Café\n\n"):]
	for name, content := range map[string]string{"a.txt": want, "a.md": want, "a.html": page} {
		for _, saved := range []string{
			content,
			"\ufeff" + strings.ReplaceAll(content, "\n", "\r\n"),
			encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), content),
			encode(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), content),
			encode(t, charmap.Windows1252, content),
		} {
			for _, as := range []string{name, strings.ToUpper(name), "unnamed"} {
				if doc := check(t, as, saved, want); doc.Title != "Café" || doc.ID != as {
					t.Errorf("%s: title %q, ID %q", as, doc.Title, doc.ID)
				}
			}
		}
	}
	check(t, "a.html", `<meta charset="iso-8859-2"><p>`+encode(t, charmap.ISO8859_2, "It is a Škoda."), "It is a Škoda.\n")
	check(t, "a.html", "<!--"+strings.Repeat(" ", 3000)+"--><p>It is a Škoda.", "It is a Škoda.\n")
}

func zipped(t testing.TB, parts map[string]string) string {
	t.Helper()
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for name, content := range parts {
		f, err := w.Create(name)
		if err == nil {
			_, err = f.Write([]byte(content))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func word(t testing.TB, body string) string {
	t.Helper()
	return zipped(t, map[string]string{
		"word/document.xml":  `<w:document xmlns:w="w"><w:body>` + body + `</w:body></w:document>`,
		"word/styles.xml":    `<styles><style styleId="Titel"><name val="Title"/></style><style styleId="berschrift1"><name val="heading 1"/></style></styles>`,
		"word/numbering.xml": `<numbering><abstractNum abstractNumId="7"><lvl ilvl="0"><numFmt val="decimal"/></lvl></abstractNum><num numId="1"><abstractNumId val="7"/></num></numbering>`,
	})
}

func TestDOCX(t *testing.T) {
	run := func(text string) string { return "<w:r><w:t>" + text + "</w:t></w:r>" }
	p := func(properties, runs string) string {
		return "<w:p><w:pPr>" + properties + "</w:pPr>" + runs + "</w:p>"
	}
	row := func(a, b string) string {
		return "<w:tr><w:tc>" + p("", run(a)) + "</w:tc><w:tc>" + p("", run(b)) + "</w:tc></w:tr>"
	}
	const item = `<w:numPr><w:numId w:val="1"/></w:numPr>`
	check(t, "a.docx", word(t,
		p(`<w:pStyle w:val="Titel"/>`, run("Kelo K2"))+p(`<w:pStyle w:val="berschrift1"/>`, run("Set-up"))+
			p("", run("It ta")+run("kes &lt;b&gt; ")+"<w:del>"+run("9")+"</w:del><w:ins>"+run("2")+"</w:ins>"+run(" minutes."))+
			p(item, run("Open it."))+p(item, run("Close it."))+
			"<w:tbl>"+row("Plan", "Price")+row("Pro", "$9")+"</w:tbl>"),
		"# Kelo K2\n\n## Set-up\n\nIt takes <b> 2 minutes.\n\n1. Open it.\n2. Close it.\n\nFor plan Pro, the price is $9.\n")
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		name, content, message string
		is                     error
	}{
		{"a.txt", "\x89PNG\r\n\x1a\n\x00\x00", "binary", document.ErrNotText},
		{"a.txt", "It’s 5\xa0cm.", "mixes encodings", document.ErrNotText},
		{"a.html", "<meta charset=utf-8><p>It\x92s red.", "save it as UTF-8", document.ErrNotText},
		{"a.doc", "\xd0\xcf\x11\xe0", "save it as DOCX", document.ErrNotText},
		{"a.xlsx", zipped(t, map[string]string{"xl/workbook.xml": ""}), "no Word document", document.ErrNotText},
		{"a.docx", word(t, "")[:100], "damaged", nil},
		{"a.docx", word(t, "<w:p>"), "damaged", nil},
		{"a.docx", word(t, strings.Repeat("<a>", 200)), "nested", document.ErrTooLarge},
		{"a.html", strings.Repeat("<div>", 600), "nested", document.ErrTooLarge},
		{"a.md", strings.Repeat("> ", 200) + "Deep.", "line 1", document.ErrTooLarge},
		{"a.md", strings.Repeat("*a_ ", maxMarks), "break it up", document.ErrTooLarge},
		{"a.txt", strings.Repeat("a", maxMarkup+1), "20 MiB", document.ErrTooLarge},
		{"a.pdf", "%PDF-1.4", "Options.PDF", nil},
		{"a.jsonl", `{"text": "Hi."}`, "read.All", nil},
	} {
		_, err := from(c.name, c.content)
		if err == nil || !strings.Contains(err.Error(), c.name+": ") || !strings.Contains(err.Error(), c.message) || c.is != nil && !errors.Is(err, c.is) {
			t.Errorf("%s: got %v, want %q and %v", c.name, err, c.message, c.is)
		}
	}
}

func FuzzFrom(f *testing.F) {
	f.Add("---\ntitle: a\n---\n<Note title=\"b\">\n  {{ c }} ==d== `e`\n\n| a | b |\n|-|-|\n| c | d |\n!!! note\n\t- f")
	f.Add(`<h1>A</h1><dl><dt>b<dd>c</dl><table><tr><th colspan=2>d<tr><td rowspan=2>e<td><b>f?</b> g<tr></table><ol><li>1.<p>h<sup>2</sup></ol>`)
	f.Add(`<tbl><tr><tc><tcPr><vMerge/></tcPr><p><pPr><numPr><ilvl val="2"/><numId val="1"/></numPr></pPr><r><t>a</t></r></p></tc></tr></tbl>`)
	f.Fuzz(func(t *testing.T, content string) {
		for name, content := range map[string]string{"a.md": content, "a.html": content, "a.docx": word(t, content)} {
			if doc, err := from(name, content); err == nil && strings.ContainsAny(doc.Text, "\r\x00") {
				t.Errorf("%s: %q", name, doc.Text)
			}
		}
	})
}
