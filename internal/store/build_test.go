package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

var large = make([]byte, alwaysRead+1)

// A builder writes one small file and one large, and counts its runs.
type builder struct{ runs int }

func (b *builder) build(dir string) error {
	b.runs++
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "small"), content, 0o600),
		os.WriteFile(filepath.Join(dir, "large"), large, 0o600),
	)
}

// builds checks that Build gives whole files, having run the builder this often in all.
func (b *builder) builds(t *testing.T, s *Store, key string, runs int) string {
	t.Helper()
	dir, err := s.Build(t.Context(), "org/model", []byte(key), b.build)
	must(t, err)
	gotSmall, _ := os.ReadFile(filepath.Join(dir, "small"))
	gotLarge, _ := os.ReadFile(filepath.Join(dir, "large"))
	if whole := bytes.Equal(gotSmall, content) && bytes.Equal(gotLarge, large); !whole || b.runs != runs {
		t.Errorf("whole is %v after %d runs, want true after %d", whole, b.runs, runs)
	}
	return dir
}

// flip changes one byte of a file and, if hidden, keeps its time.
func flip(t *testing.T, path string, hidden bool) {
	info, err := os.Stat(path)
	must(t, err)
	data, err := os.ReadFile(path)
	must(t, err)
	data[len(data)/2] ^= 1
	write(t, path, data)
	if hidden {
		must(t, os.Chtimes(path, time.Time{}, info.ModTime()))
	}
}

func TestBuildOncePerKey(t *testing.T) {
	s, b := &Store{Dir: t.TempDir()}, &builder{}
	b.builds(t, s, "one", 1)
	b.builds(t, s, "two", 2)
	b.builds(t, s, "one", 2)
}

func TestBuildRepairs(t *testing.T) {
	s, b := &Store{Dir: t.TempDir()}, &builder{}
	dir := b.builds(t, s, "", 1)
	for name, damage := range map[string]func(){
		"small file changed": func() { flip(t, filepath.Join(dir, "small"), true) },
		"large file changed": func() { flip(t, filepath.Join(dir, "large"), false) },
		"file cut short":     func() { must(t, os.Truncate(filepath.Join(dir, "large"), 10)) },
		"file gone":          func() { must(t, os.Remove(filepath.Join(dir, "large"))) },
		"manifest empty":     func() { must(t, os.Truncate(filepath.Join(dir, manifestName), 0)) },
		"manifest gone":      func() { must(t, os.Remove(filepath.Join(dir, manifestName))) },
	} {
		t.Log(name)
		damage()
		b.builds(t, s, "", b.runs+1)
	}
}

func TestHiddenDamage(t *testing.T) {
	s, b := &Store{Dir: t.TempDir()}, &builder{}
	path := filepath.Join(b.builds(t, s, "", 1), "large")
	must(t, Diagnose(path))

	flip(t, path, true)
	must(t, check(filepath.Dir(path), false)) // start-up does not read it
	wantError(t, Diagnose(path), path+" is damaged", "rebuilds")
	b.builds(t, s, "", 2)

	flip(t, path, true)
	b.builds(t, &Store{Dir: s.Dir, Verify: true}, "", 3)
}

func TestFailedRepairNamesTheFile(t *testing.T) {
	s, b := &Store{Dir: t.TempDir()}, &builder{}
	path := filepath.Join(b.builds(t, s, "", 1), "small")
	flip(t, path, false)
	_, err := s.Build(t.Context(), "org/model", nil, func(string) error { return ErrMissing })
	if wantError(t, err, path+" is damaged"); !errors.Is(err, ErrMissing) {
		t.Errorf("got %v, want ErrMissing", err)
	}
}

func TestCopyNeedsNoBuild(t *testing.T) {
	s, b := &Store{Dir: t.TempDir()}, &builder{}
	b.builds(t, s, "", 1)
	copied := &Store{Dir: t.TempDir()}
	must(t, os.CopyFS(copied.Dir, os.DirFS(s.Dir))) // which changes every time
	b.builds(t, copied, "", 1)
}

func TestDir(t *testing.T) {
	m := newMirror(t, serveAll)
	t.Chdir(m.home)
	t.Setenv("PROTEGE_CACHE", "~/moved")
	for given, want := range map[string]string{"": "moved", "given": "given"} {
		if got, err := Dir(given); got != filepath.Join(m.home, want) {
			t.Errorf("Dir(%q) = %s, %v", given, got, err)
		}
	}
	for _, name := range []string{"PROTEGE_CACHE", "HOME", "LocalAppData"} {
		t.Setenv(name, "")
	}
	_, err := Dir("")
	wantError(t, err, "set PROTEGE_CACHE")
}
