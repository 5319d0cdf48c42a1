package read

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/protege-qg/protege/document"
)

// collect writes each document as "ID: text", and each error up to its advice.
func collect(ctx context.Context, opts Options, args ...string) (results []string, errs error) {
	for doc, err := range All(ctx, args, opts) {
		result := doc.ID + ": " + strings.TrimSpace(doc.Text)
		if err != nil {
			result, _, _ = strings.Cut(err.Error(), ";")
		}
		results, errs = append(results, result), errors.Join(errs, err)
	}
	return results, errs
}

func TestAllGoesOnAfterABadFile(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprint(w, "<p>Packed.")
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{}
	for name, content := range map[string]string{
		"site/a.HTML.gz": packed.String(), "site/b.docx": "junk", "site/c.html": "<p>Saved.", "site/c_files/ad.html": "<p>Ad.",
		"site/my_files/d.md": "*Deep.*", "site/.git/e.txt": "Hidden.", "site/logo.png": "\x00", "empty/logo.png": "\x00",
	} {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", files); err != nil {
		t.Fatal(err)
	}
	got, errs := collect(t.Context(), Options{Stdin: strings.NewReader("Piped.")}, "./site/c.html", "gone.md", "site", "empty", "-")
	want := []string{
		"./site/c.html: Saved.",
		"read gone.md: no such file or directory",
		"site/a.HTML.gz: Packed.",
		"read site/b.docx: the DOCX file is damaged (zip: not a valid zip file)",
		"site/my_files/d.md: Deep.",
		"read empty: the folder has no text, Markdown, HTML, PDF, DOCX or JSONL files",
		"-: Piped.",
	}
	if diff := cmp.Diff(want, got); diff != "" || !errors.Is(errs, fs.ErrNotExist) {
		t.Errorf("%v\n%s", errs, diff)
	}
	if doc, err := File("site/c.html"); err != nil || doc.ID != "site/c.html" || doc.Text != "Saved.\n" {
		t.Errorf("File = %+v, %v", doc, err)
	}
}

func TestJSONLines(t *testing.T) {
	const lines = "\ufeff" + `{"id": 12345678901234567890, "title": "K2", "text": "One.", "meta": {"sku": "A", "n": 2}}` + "\r\n\n" +
		`{"id": "b", "html": "<p>Two."}` + "\n" + `{"markdown": "*Three.*"}` + "\n{broken\n" + `{"id": "b", "text": "Again."}` + "\n" + `{"body": "Lost?"}`
	got, _ := collect(t.Context(), Options{Stdin: strings.NewReader(lines)}, "-")
	want := []string{
		"12345678901234567890: One.", "b: Two.", "-:4: Three.",
		"read -:5: invalid character 'b' looking for beginning of object key string",
		`read -:6: line 3 has the id "b" too`,
		`read -:7: it has no "text", "markdown" or "html"`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for doc := range All(t.Context(), []string{"-"}, Options{Stdin: strings.NewReader(lines)}) {
		if doc.Title != "K2" || !cmp.Equal(doc.Meta, map[string]string{"sku": "A", "n": "2"}) {
			t.Errorf("got %+v", doc)
		}
		break
	}
	if got, _ := collect(t.Context(), Options{Stdin: strings.NewReader(strings.Repeat(`{"a": 1}`+"\n", 1000))}, "-"); len(got) != hopeless {
		t.Errorf("a file of something else gave %d errors", len(got))
	}
}

func TestSelectors(t *testing.T) {
	const page = `<nav><p>In the menu.</nav><main><p>In the text.<p class="legal">Small print.</main>`
	for _, c := range []struct{ selected, excluded, want string }{
		{"", ".legal", "-: In the text."},
		{"nav, .legal", "", "-: In the menu.\n\nSmall print."},
		{"#none", "", "read -: the selector matches nothing on this page"},
		{"", "p[", `read: "p[" is not a CSS selector`},
	} {
		got, _ := collect(t.Context(), Options{Select: c.selected, Exclude: c.excluded, Stdin: strings.NewReader(page)}, "-")
		if len(got) != 1 || !strings.HasPrefix(got[0], c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestURLs(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/page":
			w.Header().Set("Content-Type", "text/html; charset=iso-8859-2")
			fmt.Fprint(w, "A <b>\xa9koda</b>.")
		case "/huge":
			w.Header().Set("Content-Length", fmt.Sprint(maxFile+1))
		case "/slow":
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()

	withPassword := strings.Replace(server.URL, "//", "//user:secret@", 1)
	if got, err := collect(t.Context(), Options{}, withPassword+"/page"); err != nil || got[0] != server.URL+"/page: A Škoda." {
		t.Errorf("got %q, %v", got, err)
	}
	for path, want := range map[string]error{"/gone": fs.ErrNotExist, "/huge": document.ErrTooLarge} {
		if _, err := collect(t.Context(), Options{}, withPassword+path); !errors.Is(err, want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if got, err := collect(ctx, Options{}, withPassword+"/slow", server.URL+"/page"); len(got) != 1 || !errors.Is(err, context.DeadlineExceeded) || strings.Contains(got[0], "secret") {
		t.Errorf("got %q", got)
	}
}
