package kbfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/kb"
)

// An origin is where a page was read from. It is relative to the knowledge
// base, so that it holds from any working folder and in any clone.
type origin struct {
	File   string `json:"file,omitempty"`   // the page's own file
	Within string `json:"within,omitempty"` // for a line of JSONL, the file or folder that was named
}

// A ReadFunc reads the documents that one command-line argument names. With
// an error it yields a document whose ID is what could not be read.
type ReadFunc func(arg string) iter.Seq2[document.Document, error]

// A survey is what was seen of a site. Its paths are absolute.
type survey struct {
	*File
	sources map[string]string // of the pages known before, by their files
	seen    map[string]origin // by source
	trees   map[string]bool   // the folders that were named, and have pages
	folders map[string]bool   // those that hold a file that was named
	whole   map[string]bool   // the arguments that were read without error
	gone    map[string]bool   // the sources that were named, and do not exist

	docs     []document.Document
	failures []error
}

// Survey reads what args name, and finds which of the known pages no longer exist. A page
// that is only not named, or cannot be read, is not among those, and one whose file is gone
// from a folder that was not named is only missing. A file has the source
// that it had before, however its path is spelt. The failures are the pages left out.
func (f *File) Survey(args []string, read ReadFunc) (revision kb.Revision, failures []error) {
	s := &survey{
		File: f, sources: map[string]string{}, seen: map[string]origin{},
		trees: map[string]bool{}, folders: map[string]bool{}, whole: map[string]bool{}, gone: map[string]bool{},
	}
	known := f.knownPages()
	for _, source := range slices.Sorted(maps.Keys(known)) {
		if file := known[source].File; file != "" {
			s.sources[f.absolute(file)] = source
		}
	}
	for _, arg := range args {
		s.visit(arg, read)
	}
	for _, source := range slices.Sorted(maps.Keys(known)) {
		from := known[source]
		switch _, seen := s.seen[source]; {
		case seen:
		case s.removed(source, from):
			revision.Removed = append(revision.Removed, source)
		case from.File != "" && missing(f.absolute(from.File)):
			revision.Missing = append(revision.Missing, source)
		}
	}
	maps.Copy(f.origins, s.seen)
	revision.Documents = s.docs
	return revision, s.failures
}

// Knows reports whether the knowledge base has a page with this source.
func (f *File) Knows(source string) bool {
	_, ok := f.origins[source]
	return ok || slices.ContainsFunc(f.Base.Pairs, func(p kb.Pair) bool { return p.Source == source })
}

// knownPages returns the origins of the pages so far. Pairs that an update did not make have
// none on record, so a source that looks like a file's name is taken for one.
func (f *File) knownPages() map[string]origin {
	known := maps.Clone(f.origins)
	for _, p := range f.Base.Pairs {
		if _, ok := known[p.Source]; !ok {
			known[p.Source] = origin{}
			if filepath.Ext(p.Source) != "" && !isURL(p.Source) && p.End > 0 {
				known[p.Source] = origin{File: f.relative(entry(p.Source))}
			}
		}
	}
	return known
}

// Files returns the files and folders that hold the quotes which still stand.
func (f *File) Files() []string {
	var files []string
	known := f.knownPages()
	for _, p := range f.Base.Pairs {
		if path := cmp.Or(known[p.Source].File, known[p.Source].Within); path != "" && !p.Stale {
			files = append(files, f.absolute(path))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(files)))
}

var lineNumber = regexp.MustCompile(`:\d+$`)

func (s *survey) visit(arg string, read ReadFunc) {
	path, found, failed := resolve(arg), 0, false
	for doc, err := range read(arg) {
		if name := resolve(lineNumber.ReplaceAllString(doc.ID, "")); name == s.path || name == s.statePath() {
			continue // the knowledge base lies among its pages
		}
		if err == nil {
			err = s.add(doc, arg)
		} else if source, ok := s.vanished(doc.ID, arg, err); ok {
			s.gone[source] = true
			continue
		}
		if err != nil {
			s.failures, failed = append(s.failures, err), true
			continue
		}
		found++
	}
	if info, err := os.Stat(arg); err == nil && found > 0 {
		s.whole[path] = !failed
		if info.IsDir() {
			s.trees[path] = true
		} else {
			s.folders[filepath.Dir(entry(arg))] = true
		}
	}
}

// vanished returns the source of a known page that was named and is not there. If its
// folder is missing too, a wrong working folder or an unmounted disk is the likelier cause.
func (s *survey) vanished(id, arg string, err error) (source string, ok bool) {
	if !errors.Is(err, fs.ErrNotExist) {
		return "", false
	}
	if isURL(arg) {
		return id, s.Knows(id)
	}
	source, ok = s.sources[entry(id)]
	return source, ok && !missing(filepath.Dir(id))
}

func (s *survey) add(doc document.Document, arg string) error {
	if doc.ID == "-" {
		return errors.New(`standard input has no name to keep its pairs under; give a file, or JSONL with an "id" on each line`)
	}
	if err := doc.Check(); err != nil {
		return fmt.Errorf("%s: %w", doc.ID, err)
	}
	var from origin
	switch info, err := os.Stat(doc.ID); {
	case arg == "-" || isURL(arg):
	case err == nil && !info.IsDir() && (doc.ID == arg || below(doc.ID, arg)):
		from.File = s.relative(entry(doc.ID))
		doc.ID = s.sourceOf(doc.ID)
	default:
		from.Within = s.relative(resolve(arg))
	}
	if earlier, ok := s.seen[doc.ID]; ok {
		if earlier == from && from.File != "" || doc.ID == arg {
			return nil // it was named twice
		}
		return fmt.Errorf("%s: two documents have this ID, and the second is left out; give each its own", doc.ID)
	}
	s.seen[doc.ID], s.docs = from, append(s.docs, doc)
	return nil
}

// sourceOf names a file: as before, else as typed, unless that names another file from another working folder.
func (s *survey) sourceOf(name string) string {
	path := entry(name)
	if source, ok := s.sources[path]; ok {
		return source
	}
	if other := s.origins[name].File; other != "" && !missing(s.absolute(other)) {
		name = path
	}
	s.sources[path] = name
	return name
}

func (s *survey) removed(source string, from origin) bool {
	switch {
	case s.gone[source]:
		return true
	case from.Within != "":
		path := s.absolute(from.Within)
		return s.whole[path] || s.inView(path) && missing(path)
	case from.File != "":
		path := s.absolute(from.File)
		return s.inView(path) && missing(path)
	}
	return false
}

// inView reports whether path is in a folder that was named, or beside a file that was, as with site/*.md.
func (s *survey) inView(path string) bool {
	if s.folders[filepath.Dir(path)] {
		return true
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if s.trees[filepath.Dir(path)] {
			return true
		}
	}
	return false
}
