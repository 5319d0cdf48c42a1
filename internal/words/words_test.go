package words

import (
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"AT&T's Wi-Fi 6E won't need USB-C.":      "AT&T's|Wi-Fi|6E|won't|need|USB-C",
		"The i7-12700K (3.6 GHz) costs $1,200.":  "The|i7-12700K|3.6|GHz|costs|1,200",
		"deals -- buy C++, 'Node.js' and/or C#":  "deals|buy|C++|Node.js|and|or|C#",
		"It ends.Next: 16:9, cafe\u0301 \xff 東京": "It|ends|Next|16:9|cafe\u0301|東京",
		"": "",
	} {
		var got []string
		for _, w := range Split(text) {
			got = append(got, text[w.Start:w.End])
		}
		if got := strings.Join(got, "|"); got != want {
			t.Errorf("Split(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestContent(t *testing.T) {
	got := strings.Join(Content("Why won’t the K2’s batteries charge in the US? It's 5s."), " ")
	if want := "k2 batteri charg us 5s"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzContent(f *testing.F) {
	f.Add("y's 'S ñies AT&T's")
	f.Fuzz(func(t *testing.T, text string) {
		if len(Content(text)) > len(Split(text)) {
			t.Errorf("%q has more stems than words", text)
		}
	})
}
