package kbfile_test

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/document/read"
	"github.com/protege-qg/protege/internal/kbfile"
	"github.com/protege-qg/protege/kb"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

func quoteAll(_ context.Context, doc document.Document, _ []document.Passage, _ []kb.Pair) (_, _ []kb.Pair, _ error) {
	return []kb.Pair{{Question: "Is it so that " + doc.Text, Answer: doc.Text, End: len(doc.Text)}}, nil, nil
}

// update returns the sources of the published pairs, and how many pages failed.
func update(t *testing.T, path string, args ...string) string {
	t.Helper()
	file, err := kbfile.Open(path)
	must(t, err)
	revision, failures := file.Survey(args, func(arg string) iter.Seq2[document.Document, error] {
		return read.All(t.Context(), []string{arg}, read.Options{})
	})
	base, _, err := kb.Update(t.Context(), file.Base, revision, quoteAll)
	must(t, err)
	must(t, file.Save(base))
	var sources []string
	for _, p := range base.Pairs {
		if !p.Stale {
			sources = append(sources, filepath.ToSlash(p.Source))
		}
	}
	slices.Sort(sources)
	return fmt.Sprint(sources, len(failures))
}

const (
	firstLine = `{"id":"x.html","text":"The lamp costs $7."}` + "\n"
	catalog   = firstLine + `{"id":"y","text":"The desk costs $8."}`
	whole     = "[site/a.txt site/b.txt site/sub/c.txt x.html y] "
)

func newSite(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "site/a.txt", "The Kelo costs $1.")
	write(t, "site/b.txt", "The Brio costs $2.")
	write(t, "site/sub/c.txt", "The Zento costs $3.")
	write(t, "catalog.jsonl", catalog)
}

func TestWhichPagesAreRemoved(t *testing.T) {
	const withoutB = "[site/a.txt site/sub/c.txt x.html y] 0"
	for name, c := range map[string]struct {
		remove, write, text, args, want string
	}{
		"some files named":         {args: "site/a.txt", want: whole + "0"},
		"other spellings":          {args: "./site/../site/a.txt site/ site/b.txt", want: whole + "0"},
		"deleted from a folder":    {remove: "site/b.txt", args: "site", want: withoutB},
		"deleted from a glob":      {remove: "site/b.txt", args: "site/a.txt", want: withoutB},
		"deleted and named":        {remove: "site/b.txt", args: "site/b.txt", want: withoutB},
		"deleted elsewhere":        {remove: "site/b.txt", args: "site/sub", want: whole + "0"},
		"subfolder deleted":        {remove: "site/sub", args: "site", want: "[site/a.txt site/b.txt x.html y] 0"},
		"folder not mounted":       {remove: "site", args: "site site/a.txt", want: whole + "2"},
		"unreadable":               {write: "site/b.txt", text: "\x00\x01", args: "site", want: whole + "1"},
		"line deleted":             {write: "catalog.jsonl", text: firstLine, args: "catalog.jsonl", want: "[site/a.txt site/b.txt site/sub/c.txt x.html] 0"},
		"line damaged":             {write: "catalog.jsonl", text: catalog[:len(catalog)-5], args: "catalog.jsonl", want: whole + "1"},
		"another catalog":          {write: "more.jsonl", text: firstLine, args: "more.jsonl", want: whole + "0"},
		"one ID in two catalogs":   {write: "more.jsonl", text: firstLine, args: "catalog.jsonl more.jsonl", want: whole + "1"},
		"the base among its pages": {args: ".", want: whole + "0"},
	} {
		t.Run(name, func(t *testing.T) {
			newSite(t)
			update(t, "kb.jsonl", "site", "catalog.jsonl")
			must(t, os.RemoveAll(c.remove))
			if c.write != "" {
				write(t, c.write, c.text)
			}
			if got := update(t, "kb.jsonl", strings.Fields(c.args)...); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestOnlyAURLThatIsGoneIsRemoved(t *testing.T) {
	t.Chdir(t.TempDir())
	var status atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(int(status.Load()))
		fmt.Fprint(w, "The Kelo costs $1.")
	}))
	defer server.Close()
	for _, step := range []struct {
		status int32
		want   string
	}{{200, "[" + server.URL + "] 0"}, {503, "[" + server.URL + "] 1"}, {404, "[] 0"}} {
		status.Store(step.status)
		if got := update(t, "kb.jsonl", server.URL); got != step.want {
			t.Errorf("status %d: got %s, want %s", step.status, got, step.want)
		}
	}
}

func TestAnotherWorkingFolder(t *testing.T) {
	newSite(t)
	update(t, "out/kb.csv", "site", "catalog.jsonl")
	t.Chdir("site/sub")
	write(t, "c.txt", "The Zento costs $4.")
	if got := update(t, "../../out/kb.csv", ".."); got != whole+"0" {
		t.Errorf("got %s", got)
	}
}

func TestARenamedFolder(t *testing.T) {
	newSite(t)
	update(t, "kb.jsonl", "site")
	must(t, os.Rename("site", "help"))
	if got, want := update(t, "kb.jsonl", "help"), "[help/a.txt help/b.txt help/sub/c.txt] 0"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	file, err := kbfile.Open("kb.jsonl")
	must(t, err)
	if len(file.Files()) != 3 {
		t.Errorf("the review page would read %q", file.Files())
	}
}

func TestWithoutTheState(t *testing.T) {
	newSite(t)
	update(t, "kb.jsonl", "site")
	must(t, os.Remove("kb.jsonl.state"))
	must(t, os.Remove("site/b.txt"))
	if got, want := update(t, "kb.jsonl", "./site"), "[site/a.txt site/sub/c.txt] 0"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSavingSparesAPersonsFile(t *testing.T) {
	newSite(t)
	const typed = "question;answer\r\nWhy?;So.\r\n"
	write(t, "real.csv", typed)
	must(t, os.Symlink("real.csv", "kb.csv"))
	update(t, "kb.csv")
	if data, _ := os.ReadFile("real.csv"); string(data) != typed {
		t.Errorf("a file that needed no change became %q", data)
	}

	update(t, "kb.csv", "site")
	file, err := kbfile.Open("real.csv")
	must(t, err)
	if info, _ := os.Stat("real.csv"); len(file.Base.Pairs) != 4 || info.Mode().Perm() != 0o600 {
		t.Errorf("%d pairs, with mode %v", len(file.Base.Pairs), info.Mode())
	}

	write(t, "real.csv", typed)
	err = file.Save(kb.Base{Pairs: file.Base.Pairs[1:]})
	if data, _ := os.ReadFile("real.csv"); err == nil || string(data) != typed {
		t.Errorf("an edit made during the update became %q, with the error %v", data, err)
	}
}

func TestOpenRefusesPages(t *testing.T) {
	newSite(t)
	for _, path := range []string{"site/a.txt", "new.md", "catalog.jsonl", "site"} {
		if _, err := kbfile.Open(path); err == nil {
			t.Errorf("%s opened as a knowledge base", path)
		}
	}
}
