//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/protege-qg/protege/kb"
)

func TestSubmitWorkExport(t *testing.T) {
	onBoth(t, func(t *testing.T, f fleet) {
		kelo := about("Kelo") + about("stand")
		site := pages(t, "b", kelo, "a", kelo, "Z'; --é", about("Zed"), "c", about("Brio")+about("stand"))
		_, log := f.run(0, "submit", site)
		wantIn(t, log, "3 documents queued; 1 with a text that is done or queued already")
		wantIn(t, f.status(), "4 documents: 0 done, 0 running, 4 waiting, 0 failed", "no worker")
		_, log = f.run(1, "export")
		wantIn(t, log, "lacks 4 unfinished")

		f.run(0, "work", "--drain")
		wantIn(t, f.status(), "4 done")
		exports := func(want string, args ...string) {
			t.Helper()
			if out, _ := f.run(0, append(args, "export")...); exported(t, out) != want {
				t.Errorf("got  %s\nwant %s", exported(t, out), want)
			}
		}
		exports("Z'; --é: Zed, a: Kelo, a: stand, b: Kelo, b: stand, c: Brio")
		out, _ := f.run(0, "export", "--keep-repeats")
		wantIn(t, exported(t, out), "c: stand")
		for _, format := range kb.Formats() {
			out, _ := f.run(0, "export", "--format", format)
			wantIn(t, out, "What comes with the Brio?")
			if n := strings.Count(out, "What comes with the Kelo?"); (format == "markdown" || format == "jsonld") && n != 1 {
				t.Errorf("the %s FAQ asks one question %d times", format, n)
			}
		}

		_, log = f.run(0, "submit", site)
		wantIn(t, log, "0 documents queued; 4 with")
		_, log = f.run(0, "submit", "-k", "1", pages(t, "a", kelo, "c", about("Cora")))
		wantIn(t, log, "2 documents queued; 2 in place of")
		f.run(0, "work", "--drain")
		exports("Z'; --é: Zed, a: Kelo, b: stand, c: Cora")
	})
}

func TestFailingDocumentIsSetAside(t *testing.T) {
	onBoth(t, func(t *testing.T, f fleet) {
		site := pages(t, "good", about("Kelo"), "bad", about("poison"))
		f.run(0, "submit", site)
		f.run(0, "work", "--drain")
		wantIn(t, f.status(), "1 done, 0 running, 0 waiting, 1 failed", "failed: bad: ", "the generator choked")
		out, log := f.run(1, "export")
		wantIn(t, exported(t, out)+log, "good: Kelo", "1 failed")

		t.Setenv("CURED", "1")
		_, log = f.run(0, "submit", site)
		wantIn(t, log, "1 queued again")
		f.run(0, "work", "--drain")
		wantIn(t, f.status(), "2 done, 0 running, 0 waiting, 0 failed")
	})
}

func TestSubmitAtOnceToANewDatabase(t *testing.T) {
	onBoth(t, func(t *testing.T, f fleet) {
		site := catalogue(t, 20, func(int) string { return "" })
		logs := make([]string, 4)
		var wg sync.WaitGroup
		for i := range logs {
			wg.Go(func() { _, logs[i] = f.run(0, "submit", site) })
		}
		wg.Wait()
		if all := strings.Join(logs, ""); strings.Count(all, "20 documents queued") != 1 {
			t.Errorf("want the pages queued once:\n%s", all)
		}
	})
}

func TestBadDocumentsDoNotLoseTheRest(t *testing.T) {
	f := sqlite(t)
	german := "Der Akku ist nach zwei Stunden voll geladen und hält dann für den ganzen Tag, wenn man die Lautstärke nicht zu hoch stellt."
	_, log := f.run(1, "submit", "absent.md", pages(t, "de", german, "twice", about("Kelo"), "twice", about("Brio"), strings.Repeat("x", 3000), about("Zed")))
	wantIn(t, log, "absent.md", "de: not English", "twice", "shorter id", "1 document queued", "4 documents could not")
}

func TestWorkersKeepToTheirModel(t *testing.T) {
	f := sqlite(t)
	adapter, copied := filepath.Join(t.TempDir(), "mine"), filepath.Join(t.TempDir(), "copy")
	must(t, os.WriteFile(adapter, []byte("weights"), 0o644))
	must(t, os.WriteFile(copied, []byte("weights"), 0o644))
	f.run(0, "submit", "--model", adapter, pages(t, "a", about("Kelo")))
	_, log := f.run(1, "work", "--drain")
	wantIn(t, log, "left for model "+adapter, "--model")
	f.run(0, "work", "--drain", "--model", copied)
	wantIn(t, f.status(), "1 done")
}

func TestDefaultDatabase(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("PROTEGE_DATABASE", "")
	os.Unsetenv("PROTEGE_DATABASE")
	var out strings.Builder
	if run(t.Context(), []string{"status"}, nil, &out, &out) != 1 || run(t.Context(), []string{"submit", "-"}, strings.NewReader(about("Kelo")), &out, &out) != 0 {
		t.Error(&out)
	}
	wantIn(t, out.String()+fleet{t, "protege-fleet.db"}.status(), "run submit first", "1 waiting")
}

func TestBadOptions(t *testing.T) {
	f := sqlite(t)
	for want, args := range map[string][]string{
		"eta is 2":       {"submit", "--eta=2", "-"},
		"base, small":    {"submit", "--model=bass", "-"},
		"is not a file":  {"work", "--model=."},
		"--threads is -": {"work", "--threads=-1"},
		"jsonl":          {"export", "--format=xml"},
	} {
		_, log := f.run(1, args...)
		wantIn(t, log, want)
	}
	must(t, os.WriteFile(f.database, []byte(strings.Repeat("not a database ", 100)), 0o644))
	_, log := f.run(1, "work")
	wantIn(t, log, f.database, "not a database")
}

// Every log is searched for the password when its test ends.
func TestPasswordIsNeverPrinted(t *testing.T) {
	t.Chdir(t.TempDir())
	server := startPostgres(t)
	at := fmt.Sprintf("@127.0.0.1:%d/postgres", server.port)
	for database, want := range map[string]string{
		server.url:                           "submitted",
		"postgres://fleet:wrong-s3cret" + at: "authentication failed",
		"postgres://fleet:s3cret" + at + "?sslmode=maybe":     "cannot read",
		"postgres://fleet:a@s3cret" + at:                      "percent-encode",
		"postgres://fleet:1/s3cret" + at:                      "percent-encode",
		"postgres://fleet:s3cret%zz" + at:                     "percent-encode",
		"postgres://fleet" + at + "2?password=s3cret":         "does not exist",
		"postgress://fleet:s3cret" + at:                       "postgres://",
		"fleet:s3cret" + at:                                   "postgres://",
		"host=127.0.0.1 user=fleet password=s3cret dbname=db": "postgres://",
	} {
		_, log := fleet{t, database}.run(1, "status")
		wantIn(t, log, want)
	}
	sqlite(t).run(2, "status", server.url)
	sqlite(t).run(1, "submit", server.url)
}
