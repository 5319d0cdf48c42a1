package triples

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/textfile"
)

// MaxBytes is the length of the longest file that [Read] accepts.
const MaxBytes = 256 << 20

// Options says how to read facts. Its zero value is the default.
type Options struct {
	// Source names the file, and becomes the source of each set that has no "id" of its own.
	Source string
	// Subject is the column of a table that names its rows. The default is one called "Name",
	// "Product", "Title" or the like, else the first that holds no mere row numbers.
	Subject string
	// Hops is 2 to ask also about chains of two facts, where one's object is the other's subject:
	// "Where is the maker of the K2 based?" The default is 1.
	Hops int
}

var (
	comments       = regexp.MustCompile(`^(\s*#.*\n?)*\s*`)
	jsonStart      = regexp.MustCompile(`^(\{|\[\s*[\[{]|.*\n\{")`) // or a stray line, and then JSON
	statementStart = regexp.MustCompile(`^(<[^\s<>]*:[^<>\n]*>|_:\S+)`)
	turtleStart    = regexp.MustCompile(`^(?i:@prefix|@base|prefix \S*: +<|base <|<\?xml)`)
)

// Read returns the sets of facts in a file, whose content shows which of three formats it has:
//
//   - CSV, as a spreadsheet saves it. A row is a subject and a column a predicate, and each cell
//     that has a value makes a set. Under the header "subject, predicate, object", a row is a fact.
//   - N-Triples. Each subject and predicate makes a set. Things go by their English labels, or
//     else by the end of their IRIs.
//   - JSON Lines, a set to a line: {"id": "…", "triples": [[s, p, o], …], "answers": ["…"]}.
//     A line with no answers makes a set of each subject and predicate.
//
// An error gives the line at fault.
func Read(r io.Reader, options Options) ([]Set, error) {
	if options.Hops < 0 || options.Hops > 2 {
		return nil, fmt.Errorf("hops is %d; give 1 or 2, or write longer chains out in JSON Lines", options.Hops)
	}
	limited := &io.LimitedReader{R: r, N: MaxBytes + 1}
	text, err := textfile.Read(limited)
	if limited.N == 0 {
		err = fmt.Errorf("%w: the limit is %d MB; split the file", document.ErrTooLarge, MaxBytes>>20)
	}
	if err != nil {
		return nil, err
	}
	sets, err := parse(text, options)
	if err != nil {
		return nil, err
	}
	if options.Hops == 2 {
		sets = append(sets, chains(sets)...)
	}
	return sets, nil
}

func parse(text string, options Options) ([]Set, error) {
	var read func(source, text string) ([]Set, error)
	switch start := text[len(comments.FindString(text)):]; {
	case strings.TrimSpace(text) == "":
		return nil, nil
	case jsonStart.MatchString(start):
		read = readJSONL
	case statementStart.MatchString(start):
		read = readNTriples
	case turtleStart.MatchString(start):
		return nil, errors.New("this is Turtle or XML; convert it to N-Triples, as `rapper -g -o ntriples` does")
	default:
		return readTable(text, options)
	}
	if options.Subject != "" {
		return nil, fmt.Errorf("the subject column %q was named, but this is no table", options.Subject)
	}
	return read(options.Source, text)
}

// chains returns the sets that lead from one set's only answer on to another's.
func chains(sets []Set) (joined []Set) {
	simple := slices.DeleteFunc(slices.Clone(sets), func(s Set) bool {
		return slices.ContainsFunc(s.Triples, func(t Triple) bool {
			return t.Subject != s.Triples[0].Subject || t.Predicate != s.Triples[0].Predicate
		}) || !slices.Contains(s.Answers, s.Triples[0].Object)
	})
	about := map[string][]Set{}
	for _, s := range simple {
		about[s.Triples[0].Subject] = append(about[s.Triples[0].Subject], s)
	}
	for _, first := range simple {
		hop := first.Triples[0]
		if len(first.Triples) > 1 || hop.Subject == hop.Object { // "the author of" must be one person
			continue
		}
		for _, second := range about[hop.Object] {
			if !slices.Contains(second.Answers, hop.Subject) {
				joined = append(joined, Set{cmp.Or(first.Source, second.Source), slices.Concat(first.Triples, second.Triples), second.Answers})
			}
		}
	}
	return joined
}
