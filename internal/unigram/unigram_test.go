package unigram_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/protege-qg/protege/internal/unigram"
	"github.com/protege-qg/protege/internal/unigram/unigramtest"
)

// firstSentinel is the ID of <extra_id_99>, the first of T5's sentinel tokens.
const firstSentinel = 32000

// The IDs and offsets in reference.json are those of Hugging Face's tokenizers 0.23.3.
func TestEncodeAgreesWithReference(t *testing.T) {
	data, err := os.ReadFile("testdata/reference.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Text   string
		Tokens [][3]int
	}
	if err := json.Unmarshal(data, &cases); err != nil || len(cases) == 0 {
		t.Fatal("no cases:", err)
	}
	tokenizer := unigramtest.Tokenizer(t)
	for _, c := range cases {
		var want []unigram.Token
		for _, token := range c.Tokens {
			// The reference leaves a combining accent out of its letter's token.
			end := len(c.Text) - len(strings.TrimLeft(c.Text[token[2]:], "\u0301\u0303"))
			want = append(want, unigram.Token{ID: int32(token[0]), Start: token[1], End: end})
		}
		if got := tokenizer.Encode(c.Text); !slices.Equal(got, want) {
			t.Errorf("Encode(%q)\n got %v\nwant %v", c.Text, got, want)
		}
	}
}

func TestDecode(t *testing.T) {
	tokenizer := unigramtest.Tokenizer(t)
	for text, want := range map[string]string{
		"Is the i7-12700K  fast?": "Is the i7-12700K fast?",
		"Is 東京 far?":              "Is \uFFFD far?",
		"Type </s> now":           "Type \uFFFD/s> now",
	} {
		ids := append(unigram.IDs(tokenizer.Encode(text)), unigram.Pad, firstSentinel, -1, int32(tokenizer.Len()))
		if got := tokenizer.Decode(ids); got != want {
			t.Errorf("%q came back as %q, want %q", text, got, want)
		}
	}
}

func TestParseRefusesOtherFiles(t *testing.T) {
	withCharsmap := func(charsmap, vocab string) string {
		return `{"normalizer": {"normalizers": [{"precompiled_charsmap": "` + charsmap + `"}]}, "model": {"vocab": ` + vocab + `}}`
	}
	const vocab = `[["a", 0], ["b", 0], ["c", 0]]`
	for _, file := range []string{
		"", "{}", `{"model": {"vocab": {"a": 0}}}`,
		withCharsmap("", vocab), withCharsmap("/wAAAAAAAAA=", vocab), withCharsmap("BAAAAAAAAAA=", `[[1, 1], [], []]`),
	} {
		if _, err := unigram.Parse([]byte(file)); err == nil {
			t.Errorf("Parse(%q) gave no error", file)
		}
	}
}

func FuzzEncode(f *testing.F) {
	for _, seed := range []string{"Type </s> or <extra_id_0> to <pad>.", "Hi.\r\nBye.", "İzmir，5 €", "\xff\xe2\x82 e\u0301", "ﷺ \u200b\x00"} {
		f.Add(seed)
	}
	tokenizer := unigramtest.Tokenizer(f)
	f.Fuzz(func(t *testing.T, text string) {
		var last unigram.Token
		for _, token := range tokenizer.Encode(text) {
			if token.ID < unigram.Unknown || token.ID >= firstSentinel {
				t.Fatalf("%q gives the control token %d", text, token.ID)
			}
			if token.Start < last.Start || token.End < last.End || token.Start >= token.End || token.End > len(text) {
				t.Fatalf("%q: %v follows %v", text, token, last)
			}
			if utf8.ValidString(text) && !utf8.ValidString(text[token.Start:token.End]) {
				t.Fatalf("%q: %v cuts a rune", text, token)
			}
			last = token
		}
	})
}

func BenchmarkParse(b *testing.B) {
	data, err := os.ReadFile(unigramtest.Path(b))
	for err == nil && b.Loop() {
		_, err = unigram.Parse(data)
	}
	if err != nil {
		b.Fatal(err)
	}
}

func BenchmarkEncode(b *testing.B) {
	tokenizer := unigramtest.Tokenizer(b)
	text := strings.Repeat("The speaker recharges over USB-C in roughly three hours, and plays for 20. ", 100)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		tokenizer.Encode(text)
	}
}
