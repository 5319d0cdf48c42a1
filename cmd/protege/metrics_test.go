package main

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// scored runs a command, in which "@" stands for a file that holds content.
func scored(t *testing.T, stdin, content string, args ...string) (out, log string, status int) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "@", path)
	}
	var stdout, stderr strings.Builder
	status = run(t.Context(), args, &console{strings.NewReader(stdin), &stdout, &stderr})
	return stdout.String(), stderr.String(), status
}

func TestMetricsJSON(t *testing.T) {
	const pairs = `{"question": "how big is it", "source": "a"}` + "\n" + `{"question": "how big is it", "source": "b"}`
	out, log, _ := scored(t, pairs, "how big is it\r\nhow big is it\r\n\r\n", "metrics", "-", "--references", "@", "--json")
	var got map[string]any
	if err := json.Unmarshal([]byte(out), &got); err != nil {
		t.Fatal(err, log)
	}
	for name, want := range map[string]float64{
		"questions": 2, "dist1": 0.5, "dist3": 0.5, "mean_dist1": 1, "ent1": math.Log(4), "bleu": 1, "rouge_l": 1, "meteor": 1 - 0.5/64,
	} {
		if value, _ := got[name].(float64); math.Abs(value-want) > 1e-9 {
			t.Errorf("%s = %v, want %v", name, got[name], want)
		}
	}
}

func TestMetricsAndEvalRefusals(t *testing.T) {
	for command, want := range map[string]string{
		"metrics - --references @": "standard input has 2 questions but",
		"metrics - --fidelity":     "needs each question's answer",
		"eval @":                   "passage 1",
		"eval @ -k 0":              "-k is 0",
	} {
		out, log, status := scored(t, "Why?\nHow?", "Why?", strings.Fields(command)...)
		if status != exitFailure || out != "" || !strings.Contains(log, want) {
			t.Errorf("%s: status %d, output %q, log %q; want %q", command, status, out, log, want)
		}
	}
}

func TestEval(t *testing.T) {
	const passage = `{"title": "Kelo K2", "context": "The Kelo K2 charges in two hours.",
		"qas": [{"question": "How long does the Kelo K2 take to charge?", "answers": [{"text": "two hours"}]}]}`
	out, log, status := scored(t, "", passage, strings.Fields("eval @ -k 1 --model small --no-fidelity --no-bertscore "+
		"--prompts answers,oracle,data --selection greedy,none --eta 0,1 --floor 0")...)
	table := strings.Join(strings.Fields(out), " ")
	for _, want := range []string{
		"answers eta=0 floor=0 answers eta=1 floor=0 answers unselected oracle data",
		"questions" + strings.Repeat(" 1.000 [1.000, 1.000] (1)", 5),
		"sentence_bleu - - - ",
	} {
		if status != 0 || !strings.Contains(table, want) {
			t.Errorf("no %q in\n%s%s", want, out, log)
		}
	}
	if !regexp.MustCompile(`top1_meteor (0\.\d{3}|1\.000) `).MatchString(table) {
		t.Errorf("no top1_meteor from 0 to 1 in\n%s", out)
	}
}
