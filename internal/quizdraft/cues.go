package quizdraft

import (
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/words"
)

var (
	pronoun = anyOf(`it|its|they|them|their|ones?|this|these|those|he|she|his|her`)
	// "the price of" says which one it means.
	narrowed = regexp.MustCompile(`^([\p{Ll}\d-]+ ){1,3}(of|for|that|which|who|to|\p{Lu}\S*) `)
	definite = regexp.MustCompile(`(?i)\b(?:the|this|these|each|both) ((?-i:[\p{Ll}\d-]+ ?){1,2})`)
)

// setting returns the cues to whether text, which is s or is made of it, can be understood from topic alone.
func (p *Page) setting(s sentence, text, topic string) Cues {
	var c Cues
	c.text("text", text)
	c.note("opens", s.opens, s.leadIn != "")
	c.note("link", s.link)
	c.classes("previous", tokens(s.previous))
	c.classes("heading", tokens(s.heading))
	c = append(c, p.manner...)
	c.level("topic words", float64(len(stems(topic))), 1, 3, 6, 10)
	for _, word := range tokens(strings.ToLower(topic)) {
		c = append(c, Cue{"topic " + word, 0.25})
	}
	c.overlap("text in topic", text, topic)
	c.overlap("title in text", p.Title, text)
	c.overlap("heading in text", s.heading, text)
	c.note("topic", topic == p.Title, strings.HasSuffix(topic, "?"), len(namesIn(strings.TrimPrefix(topic, p.Title))) > 0)
	c.overlap("opening in topic", firstWords(text, 4), topic)
	c.overlap("opening in previous", firstWords(text, 4), s.previous)
	c.level("content", float64(len(words.Content(text))), 4, 5, 6, 8, 10, 14)
	return append(c, p.references(s, text, topic)...)
}

// references tell whether text says what it speaks of.
func (p *Page) references(s sentence, text, topic string) Cues {
	var c Cues
	named := slices.ContainsFunc(namesIn(text), func(name document.Span) bool { return name.Start > 0 || p.names[strings.Fields(text)[0]] })
	if at := pronoun.FindStringIndex(text); at != nil { // it is clear only after what it stands for
		c.note("pronoun after", min(4, len(words.Content(text[:at[0]]))), share(text[:at[0]], topic) > 0)
	}
	c.note("named", named, share(text, topic) > 0)
	for _, m := range definite.FindAllStringSubmatchIndex(text, 3) {
		phrase := text[m[2]:m[3]]
		c.note("definite", m[0] == 0, share(phrase, topic) > 0, named)
		if share(phrase, topic) == 0 && !narrowed.MatchString(text[m[2]:]) { // only the text before can say which one
			c.note("which one", m[0] == 0, named)
			c.note("which one was named", share(phrase, s.previous) > 0)
			c.note("which one is", firstWords(phrase, 1))
		}
	}
	return c
}

// phraseCues tell whether a name or a term of s is worth asking for.
func (p *Page) phraseCues(s sentence, key string) Cues {
	var c Cues
	c.text("key", key)
	split := tokens(key)
	c.note("key ends", strings.ToLower(split[len(split)-1]))
	c.note("key is capitals", key == strings.ToUpper(key))
	c.level("key letters", float64(len(key)), 3, 5, 7, 10, 14, 20)
	c.level("key uses", float64(p.uses[strings.ToLower(key)]), 2, 3)
	c.overlap("key in heading", key, s.heading)
	c.level("names", float64(len(p.namesOf(s))), 1, 2, 3, 4)
	return c
}

// amountCues tell whether an amount of s is worth asking for.
func (p *Page) amountCues(s sentence, a amount) Cues {
	var c Cues
	c.note("measure", a.measure)
	c.note("unit", a.unit)
	c.note("amount", a.loose, a.ranged, a.spelled())
	c.note("value", a.digits)
	c.note("recent", a.measure == year && a.value >= recent)
	c.level("digits", float64(a.precision()), 2, 3, 4, 5)
	c.level("repeats", float64(len(p.stating[a.id()])), 2, 4)
	c.level("amounts", float64(len(s.amounts)), 2, 3, 4)
	c.note("hyphen", a.hyphened(s.text))
	c.note("in brackets", strings.Count(s.text[:a.number.Start], "(") > strings.Count(s.text[:a.number.Start], ")"))
	after := append(tokens(s.text[a.whole.End:]), "$")[0]
	c.note("after unit", strings.ToLower(after))
	c.note("after unit as", shape(after))
	return c
}
