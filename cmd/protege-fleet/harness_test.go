//go:build unix

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/selectkb"
)

// With AS_WORKER set, the test binary is the command, so that it can be killed.
func TestMain(m *testing.M) {
	beat = 200 * time.Millisecond
	openPipeline = func(_ *workCommand, ctx context.Context, _ *console) (*protege.Protege, func(), error) {
		p, err := protege.New(ctx, protege.Options{Generator: generate.Func(scripted), Selector: selectkb.Func(keepFirst)})
		return p, func() {}, err
	}
	if os.Getenv("AS_WORKER") != "" {
		main()
	}
	os.Exit(m.Run())
}

// scripted asks about the last word of each sentence. Some words make it misbehave.
func scripted(ctx context.Context, inputs []generate.Input) ([][]generate.Question, error) {
	questions := make([][]generate.Question, len(inputs))
	for i, in := range inputs {
		switch text := in.Passage.Text; {
		case strings.Contains(text, "poison") && os.Getenv("CURED") == "":
			return nil, errors.New("the generator choked")
		case strings.Contains(text, "bomb"):
			os.Exit(3)
		case strings.Contains(text, "treacle"):
			if err := waitForFile(ctx, os.Getenv("GATE")); err != nil {
				return nil, err
			}
		}
		for j, prompt := range in.Prompts {
			words := strings.Fields(prompt.Answer.Of(in.Passage.Text))
			questions[i] = append(questions[i], generate.Question{Prompt: j, Text: "What comes with the " + strings.Trim(words[len(words)-1], ".") + "?"})
		}
	}
	return questions, nil
}

func waitForFile(ctx context.Context, path string) error {
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(path); err == nil {
			return nil
		}
	}
	return ctx.Err()
}

func keepFirst(_ context.Context, candidates []selectkb.Candidate, request selectkb.Request) (result selectkb.Result, _ error) {
	for _, c := range candidates {
		if request.K == 0 || len(result.Pairs) < request.K {
			result.Pairs = append(result.Pairs, c.Pair)
		}
	}
	return result, nil
}

// about returns a paragraph that gives one pair.
func about(product string) string {
	return "A spare filter and a long power cable are included in the box of the " + product + ".\n\n"
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantIn(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// A fleet runs commands on one database.
type fleet struct {
	t        testing.TB
	database string
}

func sqlite(t testing.TB) fleet { return fleet{t, filepath.Join(t.TempDir(), "a queue #1?.db")} }

// onBoth runs a test on each kind of database.
func onBoth(t *testing.T, test func(*testing.T, fleet)) {
	t.Run("sqlite", func(t *testing.T) { test(t, sqlite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, fleet{t, startPostgres(t).url}) })
}

// run checks a command's exit status, and returns what it wrote.
func (f fleet) run(status int, args ...string) (out, log string) {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), 5*time.Minute)
	defer cancel()
	stdout, stderr := new(strings.Builder), newLog(f.t)
	got := run(ctx, append(args, "--database", f.database), nil, stdout, stderr)
	if got != status {
		f.t.Errorf("%v: exit status %d, want %d\n%s", args, got, status, stderr)
	}
	return stdout.String(), stderr.String()
}

// A log is a file, so that it can be read while a process writes it. No log may hold the password.
type log struct{ *os.File }

func newLog(t testing.TB) log {
	file, err := os.CreateTemp(t.TempDir(), "log")
	must(t, err)
	t.Cleanup(func() {
		if text := (log{file}).String(); strings.Contains(text, password) {
			t.Errorf("the password was printed:\n%s", text)
		}
		file.Close()
	})
	return log{file}
}

func (l log) String() string {
	data, _ := os.ReadFile(l.Name())
	return string(data)
}

// pages writes a JSON Lines file from ids and texts in turn.
func pages(t testing.TB, idsAndTexts ...string) string {
	file, err := os.Create(filepath.Join(t.TempDir(), "pages.jsonl"))
	must(t, err)
	defer file.Close()
	for i := 0; i < len(idsAndTexts); i += 2 {
		must(t, json.NewEncoder(file).Encode(map[string]string{"id": idsAndTexts[i], "text": idsAndTexts[i+1]}))
	}
	return file.Name()
}

// catalogue writes n pages, each with a pair of its own and, if extra gives one, a second.
func catalogue(t testing.TB, n int, extra func(i int) string) string {
	var list []string
	for i := range n {
		list = append(list, fmt.Sprintf("page-%06d", i), about(fmt.Sprint("K", i))+extra(i))
	}
	return pages(t, list...)
}

// exported lists an export as "source: product".
func exported(t testing.TB, jsonl string) string {
	pairs, err := kb.Read(strings.NewReader(jsonl))
	must(t, err)
	var list []string
	for _, p := range pairs {
		if p.ID != kb.NewID(p.Source, p.Question, p.Answer) {
			t.Errorf("%v has another source's ID", p)
		}
		list = append(list, p.Source+": "+strings.TrimSuffix(strings.TrimPrefix(p.Question, "What comes with the "), "?"))
	}
	return strings.Join(list, ", ")
}

// A process is a worker that can be killed.
type process struct {
	*exec.Cmd
	log log
}

func (f fleet) start(args ...string) process {
	p := process{exec.CommandContext(f.t.Context(), os.Args[0], append([]string{"work", "--threads=1"}, args...)...), newLog(f.t)}
	p.Env, p.Stderr = append(os.Environ(), "AS_WORKER=1", "PROTEGE_DATABASE="+f.database), p.log.File
	must(f.t, p.Start())
	return p
}

// await polls until text() holds part.
func await(t testing.TB, part string, text func() string) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !strings.Contains(text(), part); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %q in:\n%s", part, text())
		}
	}
}

func (f fleet) status() string {
	out, _ := f.run(0, "status")
	return out
}

// gate holds back the pages with treacle in them until it is opened.
func gate(t *testing.T) (open func()) {
	path := filepath.Join(t.TempDir(), "open")
	t.Setenv("GATE", path)
	return func() { must(t, os.WriteFile(path, nil, 0o644)) }
}
