package main

import (
	"strings"
	"testing"
)

func TestTriplesAndParaphraseRefuseBeforeLoadingAModel(t *testing.T) {
	for _, c := range []struct{ content, line, want string }{
		{"Name,Price\nK2,9\nK3,9,50", "triples @", "line 3: 3 cells"},
		{"Name,Price\n", "triples @", "holds no facts"},
		{"Name,Price\nK2,9", "triples @ --subject=SKU", "the header has Name, Price"},
		{"Name,Price\nK2,9", "triples @ --hops=3", "give 1 or 2"},
		{"Name,Price\nK2,9", "triples @ --wordings=-1", "wordings is -1"},
		{"", "triples absent.csv", "absent.csv: no such file"},
		{"", "paraphrase Why? -n 0", "1 or more"},
	} {
		out, log, status := scored(t, "", c.content, append(strings.Fields(c.line), "--model=absent")...)
		if status == 0 || out != "" || !strings.Contains(log, c.want) {
			t.Errorf("%s: status %d, output %q and log %q; want a failure with %q", c.line, status, out, log, c.want)
		}
	}
}
