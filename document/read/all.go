package read

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/protege-qg/protege/document"
)

// All reads the documents that a command line names, one at a time and in order. An argument
// is a file, a folder, "-" for standard input, or an http or https URL; so pass on no
// string from someone who may not read this machine's files and network.
//
// A document's ID is its path or URL as given, or the "id" of its line of JSON. What cannot
// be read yields an error, with a document that has only an ID, and the rest goes on.
// A bad option or a cancelled context yields one error and ends the sequence.
func All(ctx context.Context, args []string, opts Options) iter.Seq2[document.Document, error] {
	return func(yield func(document.Document, error) bool) {
		rd, err := newReader(opts)
		if err != nil {
			yield(document.Document{}, err)
			return
		}
		for name, err := range expand(args) {
			if err != nil {
				if !yield(failure(name, err)) {
					return
				}
				continue
			}
			for doc, err := range rd.documents(ctx, name) {
				if ctx.Err() != nil {
					yield(failure(doc.ID, ctx.Err()))
					return
				}
				if !yield(doc, err) {
					return
				}
			}
		}
	}
}

// documents yields the one document at name, or each one of JSON Lines.
func (rd reader) documents(ctx context.Context, name string) iter.Seq2[document.Document, error] {
	return func(yield func(document.Document, error) bool) {
		in, source, err := rd.open(ctx, name)
		if source != nil {
			defer source.Close()
		}
		switch {
		case err != nil:
			yield(failure(in.id, err))
		case in.format == jsonLines:
			rd.records(in)(yield)
		default:
			yield(rd.one(ctx, in))
		}
	}
}

func (rd reader) open(ctx context.Context, name string) (input, io.Closer, error) {
	switch {
	case isURL(name):
		in, err := fetch(ctx, name)
		return in, nil, err
	case name == "-":
		stdin := rd.Stdin
		if stdin == nil {
			stdin = os.Stdin
		}
		in, err := newInput(stdin, name, name, "")
		return in, nil, err
	}
	f, err := os.Open(name)
	if err != nil {
		return input{id: name}, nil, err
	}
	in, err := newInput(f, name, name, "")
	return in, f, err
}

// expand replaces each folder by the files in it, and names nothing twice.
func expand(args []string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		seen := map[string]bool{}
		for _, arg := range args {
			for _, e := range entries(arg) {
				key := filepath.Clean(e.name)
				if !seen[key] && !yield(e.name, e.err) {
					return
				}
				seen[key] = true
			}
		}
	}
}

type entry struct {
	name string
	err  error
}

// entries returns arg or, for a folder, the files of known formats below it in order of name.
func entries(arg string) []entry {
	if info, err := os.Stat(arg); arg == "-" || err != nil || !info.IsDir() {
		return []entry{{name: arg}}
	}
	var found []entry
	// The walk reports its errors through found.
	_ = fs.WalkDir(os.DirFS(arg), ".", func(relative string, d fs.DirEntry, err error) error {
		path := filepath.Join(arg, relative)
		switch {
		case err != nil:
			found = append(found, entry{path, err})
		case relative != "." && ignored(path):
			if d.IsDir() {
				return fs.SkipDir
			}
		case formatOf(path) != unknown:
			if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
				found = append(found, entry{path, err})
			}
		}
		return nil
	})
	if len(found) == 0 {
		return []entry{{arg, errors.New("the folder has no text, Markdown, HTML, PDF, DOCX or JSONL files")}}
	}
	return found
}

// ignored reports whether path is something that tools leave among a site's pages.
func ignored(path string) bool {
	name := filepath.Base(path)
	if page, ok := strings.CutSuffix(path, "_files"); ok { // a browser saves a page's frames here
		_, htmlErr := os.Stat(page + ".html")
		_, htmErr := os.Stat(page + ".htm")
		return htmlErr == nil || htmErr == nil
	}
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "node_modules" || name == "__MACOSX" || name == "robots.txt"
}
