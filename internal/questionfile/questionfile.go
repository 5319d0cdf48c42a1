// Package questionfile reads files of questions to be scored: plain lines, or pairs as
// JSON Lines or CSV.
package questionfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/metrics"
)

const maxBytes = 256 << 20

// A File is questions, and where its blank lines were.
type File struct {
	Name  string
	Pairs []kb.Pair // of a plain line, only the Question is set

	numbers []int // the line of each pair, from 0
	length  int   // in lines
}

// Open reads the file at path.
func Open(path string) (File, error) {
	file, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer func() { _ = file.Close() }()
	return Read(path, file)
}

// Read reads UTF-8, or UTF-16 that has a byte order mark. It is CSV if name says so, and
// JSON Lines if any line is an object. A file without questions is an error.
func Read(name string, r io.Reader) (File, error) {
	f := File{Name: name}
	if err := f.read(r); err != nil {
		return File{}, fmt.Errorf("%s: %w", name, err)
	}
	return f, nil
}

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	record   = regexp.MustCompile(`(?m)^\s*\{\s*["']`)
)

func (f *File) read(r io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	text := lineEnds.Replace(string(data))
	start := strings.TrimSpace(text)
	switch ext := strings.ToLower(filepath.Ext(f.Name)); {
	case err != nil:
		return err
	case len(data) > maxBytes:
		return fmt.Errorf("it is over the limit of %d MiB; score a part of it", maxBytes>>20)
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return errors.New("it is not UTF-8 text; save it as UTF-8")
	case ext == ".csv" || ext == ".tsv":
		err = f.readTable(text)
	case strings.HasPrefix(start, "[") && json.Valid([]byte(start)):
		return errors.New("it is a JSON array; give one question, or one JSON object, a line")
	case strings.HasPrefix(start, "Q: ") && strings.Contains(start, "\nA: "):
		return errors.New("it mixes questions and answers; write it with `protege ask --format jsonl`, or give one question a line")
	case record.MatchString(text):
		err = f.readLines(text, parseRecord)
	default:
		err = f.readLines(text, func(line string) (kb.Pair, error) { return kb.Pair{Question: line}, nil })
	}
	if err == nil && len(f.Pairs) == 0 {
		return errors.New("it is empty; give one question a line")
	}
	return err
}

func (f *File) readTable(text string) (err error) {
	if f.Pairs, err = kb.Read(strings.NewReader(text)); err != nil {
		return fmt.Errorf("%w; for bare questions, use a .txt file with one a line", err)
	}
	for ; f.length < len(f.Pairs); f.length++ {
		f.numbers = append(f.numbers, f.length)
	}
	return nil
}

func (f *File) readLines(text string, parse func(line string) (kb.Pair, error)) error {
	for line := range strings.Lines(text) {
		// Files that were joined with cat keep their byte order marks.
		if line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); line != "" {
			pair, err := parse(line)
			if err != nil {
				return fmt.Errorf("line %d: %w", f.length+1, err)
			}
			f.Pairs, f.numbers = append(f.Pairs, pair), append(f.numbers, f.length)
		}
		f.length++
	}
	return nil
}

// parseRecord is less strict than [kb.Read], since a question can be scored without its answer.
func parseRecord(line string) (kb.Pair, error) {
	var r struct {
		Question                       *string
		Answer, Source, Title, Heading string
	}
	if err := json.Unmarshal([]byte(line), &r); err != nil {
		return kb.Pair{}, fmt.Errorf("%w; give one whole JSON object a line", err)
	}
	if r.Question == nil {
		return kb.Pair{}, errors.New(`it has no "question"; give the records that ask writes, or plain lines`)
	}
	return kb.Pair{Question: *r.Question, Answer: r.Answer, Source: r.Source, Title: r.Title, Heading: r.Heading}, nil
}

// Set returns the file's questions.
func (f File) Set() metrics.Set {
	var set metrics.Set
	for _, p := range f.Pairs {
		set.Questions = append(set.Questions, p.Question)
	}
	return set
}

// BySource returns a set for each document that the questions came from.
func (f File) BySource() []metrics.Set {
	var sets []metrics.Set
	index := map[string]int{}
	for _, p := range f.Pairs {
		i, ok := index[p.Source]
		if !ok {
			i, index[p.Source] = len(sets), len(sets)
			sets = append(sets, metrics.Set{})
		}
		sets[i].Questions = append(sets[i].Questions, p.Question)
	}
	return sets
}
