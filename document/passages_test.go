package document

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

// describe writes each passage as "heading > text".
func describe(d Document) []string {
	var got []string
	for _, p := range d.Passages() {
		got = append(got, p.Heading+" > "+p.Text)
	}
	return got
}

func TestPassages(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"empty":             {" \n", nil},
		"title":             {"# Kelo K2\nIt charges in 2 hours.", []string{" > It charges in 2 hours."}},
		"sections":          {"## Basic\nBasic costs $5.\n## Pro\nPro costs $9.", []string{"Basic > Basic costs $5.", "Pro > Pro costs $9."}},
		"parent":            {"# Reviews\n## Kelo K2\n### Pros\nIt is light.\n## Brio\nIt is loud.", []string{"Kelo K2: Pros > It is light.", "Brio > It is loud."}},
		"specific heading":  {"## Care\n### Cleaning the dust filter by hand\nRinse it.", []string{"Cleaning the dust filter by hand > Rinse it."}},
		"unmarked heading":  {"Warranty\n\nIt lasts a year.\n\nReturns\nThey are free.", []string{"Warranty > It lasts a year.", "Returns > They are free."}},
		"longer headings":   {"RETURNS AND REFUNDS FOR ALL ORDERS\n\nThey are free.\n\n2.1 Charging\n\nIt is quick.\n\nIn the box\n\n- a cable", []string{"RETURNS AND REFUNDS FOR ALL ORDERS > They are free.", "2.1 Charging > It is quick.", "In the box > - a cable"}},
		"tildes":            {"Care\n~~~~\nWipe it.\n\nCost\n~~~~\nIt is $9.", []string{"Care > Wipe it.", "Cost > It is $9."}},
		"fenced code":       {"It is built.\n```sh\n# make it\n\nmake\n```\nIt runs.", []string{" > It is built.", " > It runs."}},
		"unclosed fence":    {"```\n\nIt runs.", []string{" > It runs."}},
		"only code":         {"package main\n\nimport \"fmt\"\n\nfunc main() {\n\tfmt.Println(\"Hi\")\n}\n", nil},
		"only menus":        {"Home | Products | About us\n\n- Log in\n- Cart\n\n## Menu\nHome\nBlog\nContact", nil},
		"opening list":      {"- Red\n- Green\n- Blue", []string{" > - Red\n- Green\n- Blue"}},
		"list, not a menu":  {"## Colours\n- Red\n- Green\n- Blue", []string{"Colours > - Red\n- Green\n- Blue"}},
		"foreign quotation": {"It is on the label.\n\n" + german + "\n\nSo it lasts.", []string{" > It is on the label.", " > So it lasts."}},
	} {
		if diff := cmp.Diff(c.want, describe(FromText("a", c.text))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestDocumentFilledInByHand(t *testing.T) {
	meta := map[string]string{"sku": "K2"}
	d := Document{ID: "k2", Title: "Kelo K2", Text: "## Power\r\n\r\nIt charges. It plays.\r\n", Meta: meta}
	want := []Passage{{
		Source: "k2", Title: "Kelo K2", Heading: "Power", First: true, Meta: meta,
		Text: "It charges. It plays.", Offset: 12, Sentences: []Span{{0, 11}, {12, 21}},
	}}
	if diff := cmp.Diff(want, d.Passages()); diff != "" {
		t.Error(diff)
	}
}

func randomParagraphs(seed uint64, n int) []string {
	r := rand.New(rand.NewPCG(seed, 0))
	paragraphs := make([]string, n)
	for i := range paragraphs {
		for range 1 + r.IntN(6) {
			paragraphs[i] += fmt.Sprintf("The filter of model %d lasts for %d hours in a quiet room. ", r.IntN(1000), r.IntN(100))
		}
	}
	return paragraphs
}

func TestPassagesLoseNothingAndStaySmall(t *testing.T) {
	for name, text := range map[string]string{
		"paragraphs":    strings.Join(randomParagraphs(1, 60), "\n\n"),
		"repeats":       strings.Repeat("The fan is quiet. ", 300),
		"long sentence": strings.Repeat("the fan turns slowly and quietly all night, ", 90) + "and stops.",
		"no spaces":     strings.Repeat("x9f€", 2000),
		"wide gaps":     "It is a" + strings.Repeat(" ", 4000) + "gap. It is" + strings.Repeat(" ", 120) + "small.",
	} {
		kept := ""
		for _, p := range FromText("a", text).Passages() {
			if len(p.Text) > maxBytes || len(p.Text) > 800 && name == "no spaces" {
				t.Errorf("%s: a passage of %d bytes", name, len(p.Text))
			}
			for _, s := range p.Sentences {
				kept += s.Of(p.Text)
				if name == "long sentence" && !strings.ContainsAny(p.Text[s.End-1:s.End], ",.") {
					t.Errorf("cut within a clause: %q", s.Of(p.Text))
				}
			}
		}
		if withoutSpace(kept) != withoutSpace(text) {
			t.Errorf("%s: text was lost", name)
		}
	}
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

func TestListKeepsItsLeadIn(t *testing.T) {
	const list = "The warranty does not cover:\n\n- water damage\n- drops\n- lost parts"
	for seed := range uint64(20) {
		text := strings.Join(slices.Insert(randomParagraphs(seed, 8), 4, list), "\n\n")
		if !slices.ContainsFunc(FromText("a", text).Passages(), func(p Passage) bool { return strings.Contains(p.Text, list) }) {
			t.Errorf("seed %d: the list was split", seed)
		}
	}
	long := list
	for i := range 100 {
		long += fmt.Sprintf("\n- damage to part %d", i)
	}
	passages := FromText("a", long).Passages()
	if last := passages[len(passages)-1]; last.Heading != "The warranty does not cover" {
		t.Errorf("the end of a long list stands under %q", last.Heading)
	}
}

func TestEditChangesOnlyNearbyPassages(t *testing.T) {
	for seed := range uint64(20) {
		paragraphs := randomParagraphs(seed, 100)
		before := describe(FromText("a", strings.Join(paragraphs, "\n\n")))
		paragraphs[5] = "It was changed, and it is a good deal longer than it used to be. " + paragraphs[5]
		after := describe(FromText("a", strings.Join(paragraphs, "\n\n")))
		if changed := slices.DeleteFunc(after, func(p string) bool { return slices.Contains(before, p) }); len(changed) == 0 || len(changed) > 4 {
			t.Errorf("seed %d: %d of %d passages changed", seed, len(changed), len(before))
		}
	}
}

func TestAsked(t *testing.T) {
	for text, want := range map[string][]string{
		"## Is it waterproof?\nYes. It is rated IP67.":                                              {"Is it waterproof? Yes. It is rated IP67."},
		"Q: Can I return it?\nA: Within 30 days.\nQ: Who pays for it?\nA: We do.":                   {"Can I return it? Within 30 days.", "Who pays for it? We do."},
		"How long does it last?\n\nTen hours.":                                                      {"How long does it last? Ten hours."},
		"## 2. What do I need?\nYou need:\n\n- a cable":                                             {"What do I need? You need:\n\n- a cable"},
		"# How do I reset it?\nHold the button.":                                                    {"How do I reset it? Hold the button."},
		"## How is it built?\nWith make.\n```\nmake\n```\nIt takes a minute.":                       {"How is it built? With make."},
		"## Is it free?\nYes.\n### Is it open?\nNo.\n## Is it free?\nIt is.":                        {"Is it free? Yes.", "Is it open? No."},
		"# What is a mesh?\nWe all want speed.\n## Nodes\nThey relay data.":                         nil,
		"## How do I build it?\nRun this:\n\nIt takes a minute.":                                    nil,
		"Q. Is it loud?\nA. No.\n\n2. Who pays for it?\nWe do.":                                     {"Is it loud? No.", "Who pays for it? We do."},
		"1. Is it plugged in?\n   If not, plug it in.":                                              nil,
		"## How do I fit it?\n" + strings.Repeat("1. Turn the next screw until it is tight.\n", 60): nil,
		"## Ready to start?\nOpen an account.":                                                      nil,
		"## Was this page helpful?\nTell us.":                                                       nil,
		"## Where are the logs?\nSee the manual.":                                                   nil,
	} {
		var got []string
		for _, p := range FromText("a", text).Passages() {
			if q, answer, ok := p.Asked(); ok {
				got = append(got, q+" "+answer.Of(p.Text))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzPassages(f *testing.F) {
	for _, seed := range []string{"# T\n\nA b. C:\n1. d\n  e\n\n```\nf\n```\n## Is it so?\nA: G . . . . H", "İzmir，5 €\r\ne\u0301\n===", "#\n• \xff(a) b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		kept := ""
		for _, s := range Sentences(text) {
			kept += s.Of(text) + " "
		}
		if !slices.Equal(strings.Fields(kept), strings.Fields(text)) {
			t.Errorf("the sentences of %q are %q", text, kept)
		}
		d, end := FromText("a", text), 0
		for _, p := range d.Passages() {
			if p.Offset < end || p.Text == "" || !strings.HasPrefix(d.Text[p.Offset:], p.Text) || utf8.ValidString(text) && !utf8.ValidString(p.Text) {
				t.Errorf("%q has the passage %+v", text, p)
			}
			end = p.Offset + len(p.Text)
			p.Asked()
		}
	})
}

func BenchmarkPassages(b *testing.B) {
	d := FromText("a", strings.Join(randomParagraphs(1, 500), "\n\n"))
	b.SetBytes(int64(len(d.Text)))
	for b.Loop() {
		d.Passages()
	}
}
