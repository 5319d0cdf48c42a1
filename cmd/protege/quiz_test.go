package main

import (
	"strings"
	"testing"
)

func TestQuizRefusesBeforeLoadingAModel(t *testing.T) {
	for flag, want := range map[string]string{"--types=essay": "choose from cloze", "--format=csv": "choose from jsonl", "--k=-1": "use 0"} {
		out, log, status := scored(t, "", "Returns are free.", "quiz", "@", "--model=absent", flag)
		if status == 0 || out != "" || !strings.Contains(log, want) {
			t.Errorf("%s: status %d, output %q and log %q; want a failure with %q", flag, status, out, log, want)
		}
	}
}

func TestQuizWritesWhatItCanAndNamesTheRest(t *testing.T) {
	page := "# Kelo K2\nMultipoint is a feature that keeps two devices connected."
	out, log, status := scored(t, page, "", "quiz", "-", "absent.md", "--model=small", "--types=definition,matching", "--format=gift")
	if status != exitFailure || !strings.Contains(out, "What is multipoint?") || !strings.Contains(log, "no matching") || !strings.Contains(log, "absent.md") {
		t.Errorf("status %d, output %q and log %q", status, out, log)
	}
}
