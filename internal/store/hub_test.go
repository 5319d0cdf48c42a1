package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var (
	content = bytes.Repeat([]byte("0123456789"), 10_000)
	weights = File{Repo: "org/model", Revision: "abc123", Name: "model.safetensors", SHA256: sum(content), Size: int64(len(content))}
)

const inHub = "models--org--model/snapshots/abc123/model.safetensors"

func sum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, data, 0o755))
}

// A mirror is a store with an empty home folder and a hub of its own.
type mirror struct {
	*Store
	home, hub string
	mu        sync.Mutex
	ranges    []string // of each request
}

func serveAll(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

func serveHalf(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", fmt.Sprint(len(content)))
	w.Write(content[:len(content)/2])
	w.(http.Flusher).Flush()
}

func serveHalfAndHang(w http.ResponseWriter, r *http.Request) {
	serveHalf(w, r)
	<-r.Context().Done()
}

func serveStatus(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

// newMirror answers with each handler in turn, and then with the last.
func newMirror(t *testing.T, handlers ...http.HandlerFunc) *mirror {
	m := &mirror{Store: &Store{Dir: t.TempDir(), Download: true}, home: t.TempDir()}
	m.hub = filepath.Join(m.home, ".cache", "huggingface", "hub")
	mux := http.NewServeMux()
	mux.Handle("GET /org/model/resolve/abc123/model.safetensors", http.RedirectHandler("/cdn", http.StatusFound))
	mux.HandleFunc("GET /cdn", func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		handle := handlers[min(len(m.ranges), len(handlers)-1)]
		m.ranges = append(m.ranges, r.Header.Get("Range"))
		m.mu.Unlock()
		handle(w, r)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)

	for _, name := range []string{"HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HUB_OFFLINE", "XDG_CACHE_HOME", "PROTEGE_CACHE", "PROTEGE_ONNXRUNTIME", "LD_LIBRARY_PATH"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", m.home)
	t.Setenv("USERPROFILE", m.home)
	t.Setenv("HF_ENDPOINT", server.URL+"/")
	firstPause, maxSilence = time.Millisecond, time.Minute
	return m
}

// fetches checks that Fetch gives the right bytes, having made these requests in all.
func (m *mirror) fetches(t *testing.T, ranges ...string) string {
	t.Helper()
	path, err := m.Fetch(t.Context(), weights)
	if err != nil {
		t.Error(err)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if got, _ := os.ReadFile(path); !bytes.Equal(got, content) || !slices.Equal(m.ranges, ranges) {
		t.Errorf("got %d bytes from requests %q, want the file from %q", len(got), m.ranges, ranges)
	}
	return path
}

func TestFetchDownloadsOnce(t *testing.T) {
	m := newMirror(t, serveAll)
	var last Progress
	m.Progress = func(p Progress) { last = p }
	m.fetches(t, "")
	m.fetches(t, "")
	if want := (Progress{"downloading org/model/model.safetensors", weights.Size, weights.Size}); last != want {
		t.Errorf("last progress %v, want %v", last, want)
	}
	if kept, _ := os.ReadDir(m.Dir); len(kept) > 0 {
		t.Errorf("the store keeps %v", kept)
	}
}

func TestFetchAtOnce(t *testing.T) {
	m := newMirror(t, serveAll)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() { m.fetches(t, "") })
	}
	wg.Wait()
}

func TestFetchSurvivesFaults(t *testing.T) {
	ignoreRange := func(w http.ResponseWriter, _ *http.Request) { w.Write(content) }
	for name, c := range map[string]struct {
		handlers []http.HandlerFunc
		partial  []byte
		ranges   []string
	}{
		"cut off":          {[]http.HandlerFunc{serveHalf, serveAll}, nil, []string{"", "bytes=50000-"}},
		"no ranges":        {[]http.HandlerFunc{serveHalf, ignoreRange}, nil, []string{"", "bytes=50000-"}},
		"busy":             {[]http.HandlerFunc{serveStatus(503), serveStatus(429), serveAll}, nil, []string{"", "", ""}},
		"killed before":    {[]http.HandlerFunc{serveAll}, content[:7], []string{"bytes=7-"}},
		"killed when done": {[]http.HandlerFunc{serveAll}, content, nil},
		"damaged part":     {[]http.HandlerFunc{serveAll}, []byte("rubbish"), []string{"bytes=7-", ""}},
		"overlong part":    {[]http.HandlerFunc{serveAll}, slices.Concat(content, content), []string{""}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMirror(t, c.handlers...)
			write(t, weights.blob(m.hub)+".incomplete", c.partial)
			m.fetches(t, c.ranges...)
		})
	}
}

func TestFetchGivesUpOnSilence(t *testing.T) {
	m := newMirror(t, serveHalfAndHang, serveAll)
	maxSilence = 500 * time.Millisecond
	m.fetches(t, "", "bytes=50000-")
}

func TestFetchResumesAfterCancel(t *testing.T) {
	m := newMirror(t, serveHalfAndHang, serveAll)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m.Progress = func(p Progress) {
		if p.Done == weights.Size/2 {
			cancel()
		}
	}
	if _, err := m.Fetch(ctx, weights); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want Canceled", err)
	}
	m.fetches(t, "", "bytes=50000-")
}

func TestFetchFailures(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"404 Not Found":   serveStatus(404),
		"502 Bad Gateway": serveStatus(502),
		"unexpected EOF":  serveHalf,
		"SHA-256":         func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Log in to use this network") },
	} {
		m := newMirror(t, handler)
		t.Setenv("HF_ENDPOINT", strings.Replace(os.Getenv("HF_ENDPOINT"), "//", "//user:secret@", 1))
		_, err := m.Fetch(t.Context(), weights)
		wantError(t, err, want, "org/model/model.safetensors", "HF_ENDPOINT")
		if !errors.Is(err, ErrMissing) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want ErrMissing and no password", err)
		}
		if _, err := os.Stat(weights.snapshot(m.hub)); err == nil {
			t.Errorf("%s: a bad file was published", want)
		}
	}
}

func TestFetchOffline(t *testing.T) {
	for _, c := range []struct {
		download      bool
		offline, cure string
	}{{false, "", "protege setup"}, {true, "1", "HF_HUB_OFFLINE"}, {true, "true", "HF_HUB_OFFLINE"}} {
		m := newMirror(t, serveAll)
		m.Download = c.download
		t.Setenv("HF_HUB_OFFLINE", c.offline)
		_, err := m.Fetch(t.Context(), weights)
		if wantError(t, err, weights.String(), c.cure); !errors.Is(err, ErrMissing) {
			t.Errorf("got %v, want ErrMissing", err)
		}
		write(t, filepath.Join(m.hub, inHub), content)
		m.fetches(t)
	}
}

func TestFetchUsesTheHuggingFaceCache(t *testing.T) {
	m := newMirror(t, serveAll)
	blob := filepath.Join(m.hub, "models--org--model", "blobs", weights.SHA256)
	write(t, blob, content)
	m.fetches(t) // downloaded for another revision

	link := filepath.Join(m.hub, inHub)
	must(t, os.MkdirAll(filepath.Dir(link), 0o755))
	must(t, os.Symlink(filepath.Join("..", "..", "blobs", weights.SHA256), link))
	if got := m.fetches(t); got != link {
		t.Errorf("got %s, want %s", got, link)
	}

	write(t, blob, []byte("damaged"))
	m.Download = false
	_, err := m.Fetch(t.Context(), weights)
	wantError(t, err, blob+" is damaged", "protege setup")
	m.Download = true
	m.fetches(t, "")
}

func TestWhereDownloadsGo(t *testing.T) {
	m := newMirror(t, serveAll)
	write(t, filepath.Join(m.home, "file"), nil)
	for _, c := range []struct{ variable, value, want string }{ // each overrides those before it
		{"HF_HUB_OFFLINE", "0", m.hub},
		{"XDG_CACHE_HOME", m.home + "/xdg", m.home + "/xdg/huggingface/hub"},
		{"HF_HOME", "~/hf", m.home + "/hf/hub"},
		{"HF_HUB_CACHE", m.home + "/hub", m.home + "/hub"},
		{"HF_HUB_CACHE", m.home + "/file/unwritable", m.Dir + "/downloads"},
	} {
		t.Setenv(c.variable, c.value)
		if got, err := m.Fetch(t.Context(), weights); got != filepath.Join(c.want, inHub) {
			t.Errorf("%s=%s: got %s, %v; want it in %s", c.variable, c.value, got, err, c.want)
		}
	}
}
