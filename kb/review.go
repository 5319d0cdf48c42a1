package kb

import (
	"bytes"
	"cmp"
	_ "embed"
	"html/template"
	"slices"
	"strings"
	"sync"

	"github.com/protege-qg/protege/document"
)

//go:embed review.html
var reviewHTML string

var reviewTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Parse(reviewHTML))
})

// A reviewEncoder writes a page that needs no script and no other file.
type reviewEncoder struct{ pairs int }

// An excerpt is a pair with the text on either side of its quote.
type excerpt struct {
	Pair
	Before, After string
}

func (e *reviewEncoder) encode(out *bytes.Buffer, pairs []Pair, sources []document.Document) error {
	if e.pairs == 0 {
		if err := reviewTemplate().ExecuteTemplate(out, "header", nil); err != nil {
			return err
		}
	}
	e.pairs += len(pairs)
	texts := map[string]string{}
	for _, doc := range sources {
		texts[doc.ID] = doc.Text
	}
	for _, page := range bySource(pairs) {
		slices.SortStableFunc(page, func(a, b Pair) int { return cmp.Compare(a.Start, b.Start) })
		excerpts := make([]excerpt, len(page))
		for i, p := range page {
			excerpts[i] = excerptOf(p, texts[p.Source])
		}
		if err := reviewTemplate().ExecuteTemplate(out, "source", excerpts); err != nil {
			return err
		}
	}
	return nil
}

func (e *reviewEncoder) finish(out *bytes.Buffer) error {
	if err := e.encode(out, nil, nil); err != nil {
		return err
	}
	return reviewTemplate().ExecuteTemplate(out, "footer", e.pairs)
}

// excerptOf shows the bare quote if text does not have it where the pair says.
func excerptOf(p Pair, text string) excerpt {
	const margin = 240 // bytes
	if p.Stale || !quotes(p, text) {
		return excerpt{Pair: p}
	}
	e := excerpt{p, text[:p.Start], text[p.End:]}
	if len(e.Before) > margin {
		e.Before = "…" + strings.TrimLeftFunc(e.Before[len(e.Before)-margin:], inWord)
	}
	if len(e.After) > margin {
		e.After = strings.TrimRightFunc(e.After[:margin], inWord) + "…"
	}
	// Other sections have no bearing on the quote.
	e.After, _, _ = strings.Cut(e.After, "\n#")
	e.Before = e.Before[strings.LastIndex(e.Before, "\n#")+1:]
	e.Before, e.After = strings.ReplaceAll(e.Before, "\n\n", "\n"), strings.ReplaceAll(e.After, "\n\n", "\n")
	return e
}

func inWord(r rune) bool { return r != ' ' && r != '\n' }
