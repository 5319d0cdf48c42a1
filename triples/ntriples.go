package triples

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"gonum.org/v1/gonum/graph/formats/rdf"

	"github.com/protege-qg/protege/internal/prose"
)

// A term is an IRI, a blank node or a literal.
type term struct {
	text string
	kind rdf.Kind
}

type statement struct{ subject, predicate, object term }

var (
	// labelRank holds the ends of the predicates that name their subject; the highest is preferred.
	labelRank = map[string]int{"prefLabel": 4, "label": 3, "name": 2, "title": 1}
	// bookkeeping is about the graph itself, or points to files.
	bookkeeping = prose.SetOf("sameAs seeAlso isDefinedBy domain range image thumbnail logo depiction")
)

func readNTriples(source, text string) ([]Set, error) {
	var all []statement
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		s, english, err := parseStatement(line)
		if err != nil {
			return nil, fmt.Errorf(`line %d: %.60q is not N-Triples; write <subject> <predicate> <object> or "value", and then a full stop`, number, line)
		}
		if english {
			all = append(all, s)
		}
	}
	return oneHop(source, newGraph(all).facts(all)), nil
}

// parseStatement also reports whether the object is in English, or in no language.
func parseStatement(line string) (s statement, english bool, err error) {
	defer func() { // the parser panics on an escape that is no character
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	parsed, err := rdf.ParseNQuad(line)
	if err != nil {
		return s, false, err
	}
	var qualifier string
	terms := []*term{&s.subject, &s.predicate, &s.object}
	for i, t := range []rdf.Term{parsed.Subject, parsed.Predicate, parsed.Object} {
		if terms[i].text, qualifier, terms[i].kind, err = t.Parts(); err != nil {
			return s, false, err
		}
	}
	language, _, _ := strings.Cut(strings.ToLower(qualifier), "-")
	return s, !strings.HasPrefix(language, "@") || language == "@en", nil
}

// A graph knows what its nodes are called.
type graph struct {
	labels map[term]statement
	// A blank node with no label stands for a part of the thing that points to it.
	parents map[term]statement
}

func newGraph(all []statement) graph {
	g := graph{map[term]statement{}, map[term]statement{}}
	for _, s := range all {
		rank := labelRank[localName(s.predicate.text)]
		if s.object.kind == rdf.Literal && strings.TrimSpace(s.object.text) != "" && rank > labelRank[localName(g.labels[s.subject].predicate.text)] {
			g.labels[s.subject] = s
		}
		if s.object.kind == rdf.Blank {
			g.parents[s.object] = s
		}
	}
	return g
}

// facts returns what the graph says of named things. The price of a product's nameless offer
// is the product's "offers price".
func (g graph) facts(all []statement) (list []Triple) {
	const maxDepth = 3
	predicates := map[term]bool{}
	for _, s := range all {
		predicates[s.predicate] = true
	}
	for _, s := range all {
		if g.labels[s.subject] == s || predicates[s.subject] || bookkeeping[localName(s.predicate.text)] {
			continue
		}
		subject, predicate := s.subject, g.name(s.predicate)
		if g.name(subject) == "" && predicate == "type" {
			continue
		}
		for depth := 0; g.name(subject) == "" && depth < maxDepth; depth++ {
			parent := g.parents[subject]
			subject, predicate = parent.subject, g.name(parent.predicate)+" "+predicate
		}
		list = append(list, Triple{g.name(subject), predicate, g.name(s.object)})
	}
	return list
}

func (g graph) name(t term) string {
	if label, ok := g.labels[t]; ok {
		t = label.object
	}
	switch t.kind {
	case rdf.Literal:
		return prose.Squeeze(t.text)
	case rdf.IRI:
		return cmp.Or(prose.Squeeze(strings.ReplaceAll(localName(t.text), "_", " ")), t.text)
	}
	return ""
}

// localName returns the end of an IRI, or all of it if it names a site.
func localName(iri string) string {
	if u, err := url.Parse(iri); err == nil && u.Host != "" && u.Fragment == "" && strings.Trim(u.Path, "/") == "" {
		return iri
	}
	name, marks := strings.TrimRight(iri, "/#"), "/#"
	if !strings.ContainsAny(name, marks) {
		marks = ":"
	}
	name = name[strings.LastIndexAny(name, marks)+1:]
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.ToValidUTF8(name, "")
}
