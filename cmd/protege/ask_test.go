package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protege-qg/protege/kb"
)

func TestAskRefusesWithTheCause(t *testing.T) {
	const page = "Returns are free."
	for _, c := range []struct {
		content string
		args    []string
		want    string
	}{
		{"", []string{"@"}, "empty"},
		{"\x00\x01\x02\xff\x00\x89", []string{"@"}, "binary"},
		{"電気ケトルは二リットルの水が入り、四分で沸騰します。", []string{"@"}, "English"},
		{page, []string{"@.absent"}, "no such file"},
		{page, []string{"@", "--k=-1"}, "k is -1"},
		{page, []string{"@", "--eta", "2"}, "eta is 2"},
		{page, []string{"@", "--threads=-2"}, "--threads is -2"},
		{page, []string{"@", "--format", "xml"}, "jsonl"},
		{page, []string{"@", "--model", "huge"}, "base, small"},
		{page, []string{"@", "--loud"}, "unknown flag --loud"},
		{page, nil, "expected"},
	} {
		out, log, status := scored(t, "", c.content, append([]string{"ask"}, c.args...)...)
		if status == 0 || out != "" || !strings.Contains(log, c.want) {
			t.Errorf("%q on %q: status %d, output %q and log %q; want a failure with %q", c.args, c.content, status, out, log, c.want)
		}
	}
}

func TestOneBadFileLosesNoOthers(t *testing.T) {
	const kettle = "../../examples/kettle.md"
	empty := filepath.Join(t.TempDir(), "empty.md")
	if err := os.WriteFile(empty, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	stdin := "# Kelo K2\nThe K2 comes with a two-year warranty."
	out, log, status := scored(t, stdin, "", "ask", "absent.md", kettle, empty, "-", "-k", "2", "--model", "small", "--format", "jsonl")
	if status != exitFailure || !strings.Contains(log, "absent.md") || !strings.Contains(log, empty) {
		t.Errorf("status %d and log %q", status, log)
	}
	var sources []string
	for line := range strings.Lines(out) {
		var pair kb.Pair
		if err := json.Unmarshal([]byte(line), &pair); err != nil || pair.ID == "" || !strings.HasPrefix(pair.Model, "small-") {
			t.Errorf("error %v in %s", err, line)
		}
		sources = append(sources, pair.Source)
	}
	if len(sources) != 3 || sources[1] != kettle || sources[2] == kettle {
		t.Errorf("pairs came from %q", sources)
	}
}
