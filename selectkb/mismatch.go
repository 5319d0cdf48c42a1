package selectkb

import (
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/repeat"
	"github.com/protege-qg/protege/internal/words"
)

// confuses reports whether a question is about one thing and its quote about a rival: the
// quote lacks a word of the question, and has one that looks like it or stands in its place.
func (s *source) confuses(question, quote []words.Word) bool {
	asked, said := keysOf(question), keysOf(quote)
	var others []slot
	for j, y := range quote {
		if !words.Stop(y.Text) && !asked[repeat.Key(y.Text)] {
			others = append(others, slotAt(quote, j))
		}
	}
	for i := 1; i < len(question); i++ {
		x := slotAt(question, i)
		if words.Stop(x.Text) || said[x.key] {
			continue
		}
		if slices.ContainsFunc(others, func(y slot) bool {
			return (lookAlike(x.Text, y.Text) || s.replaces(y, x)) && !s.says(x.Text+" "+y.Text) && !s.says(y.Text+" "+x.Text)
		}) {
			return true
		}
	}
	return false
}

func keysOf(all []words.Word) prose.Set {
	keys := prose.Set{}
	for _, w := range all {
		keys[repeat.Key(w.Text)] = true
		for _, part := range parts(w.Text) {
			keys[repeat.Key(part)] = true
		}
	}
	return keys
}

// A slot is a word, and the keys of it and of those that a space alone parts it from.
type slot struct {
	words.Word
	before, key, after string
}

func slotAt(all []words.Word, i int) slot {
	s := slot{Word: all[i], key: repeat.Key(all[i].Text)}
	if i > 0 && all[i-1].End+1 == s.Start {
		s.before = repeat.Key(all[i-1].Text)
	}
	if i+1 < len(all) && s.End+1 == all[i+1].Start {
		s.after = repeat.Key(all[i+1].Text)
	}
	return s
}

// replaces reports whether the quote's name y stands where the question's name x should. Either
// the source says the same of each ("The Kelo has", "The Brio has"; "Aria 3 has", "Aria 5 has"),
// or the section is about y, and its quote says of y what the question asks of x.
func (s *source) replaces(y, x slot) bool {
	if !isName(x.Word) || !isName(y.Word) || y.after == "" || s.common[x.key] || s.common[y.key] || s.heading[x.key] && !s.heading[y.key] {
		return false
	}
	if s.heading[y.key] && !s.heading[x.key] && x.after == y.after && !s.proper[y.after] {
		return true
	}
	subject := y.before == "" || y.before == "the" || y.before == x.before && s.proper[y.before]
	return subject && !s.proper[y.after] && s.frames[[3]string{y.before, x.key, y.after}]
}

// lookAlike reports whether two different words are easily taken for each other: model numbers
// that differ in one place, long terms that start and end alike, as hydroxyzine and hydralazine
// do, or names that start alike, as Celebrex and Celexa do.
func lookAlike(x, y string) bool {
	named := prose.Capitalized(x) && prose.Capitalized(y)
	x, y = strings.ToLower(x), strings.ToLower(y)
	shorter := min(len(x), len(y))
	prefix, suffix := 0, 0
	for prefix < shorter && x[prefix] == y[prefix] {
		prefix++
	}
	for prefix+suffix < shorter && x[len(x)-1-suffix] == y[len(y)-1-suffix] {
		suffix++
	}
	if isModel(x) && isModel(y) {
		return prefix > 0 && prefix+suffix >= max(len(x), len(y))-2
	}
	terms := shorter >= 9 && prefix >= 3 && suffix >= 4 && prefix+suffix >= 7 && prefix+suffix < shorter
	names := named && prefix >= 4 && prefix <= shorter-2 && !everyday.MatchString(y)
	return (terms || names) && !everyday.MatchString(x)
}

// everyday words share these endings without being related.
var everyday = regexp.MustCompile(`-|(tion|ment|ing|able|ive|ize|ly|ate|ed|er|ity|ence|ance)s?$`)

func isModel(lower string) bool {
	return prose.Lower(lower) && strings.ContainsAny(lower, "0123456789")
}

var (
	asksEndurance = regexp.MustCompile(`(?i)^how long\b.*\b(last|play|run)\b|\bbattery life\b`)
	asksCharging  = regexp.MustCompile(`(?i)^how (long|fast|quickly)\b.*\b(to (fully )?(re)?charge|(re)?charge\?)`)
	saysEndurance = regexp.MustCompile(`(?i)\b(last|play|run|life|listen|use|range|standby|(a|one|single|per|full) charge|between charges)`)
	saysCharging  = regexp.MustCompile(`(?i)charg|\b(top|fill|full|plug)|%`)
	chargesIn     = regexp.MustCompile(`(?i)charg\w* (\w+ ){0,2}(in|takes?|time)\b|\bto (fully )?(re)?charge\b`)
)

// mixesTimes reports whether a question on how long a battery lasts quotes how long it takes to
// charge, or the reverse. Product pages give both, in like words, and models confuse them.
func mixesTimes(question, quote string) bool {
	endurance, charging := saysEndurance.MatchString(quote), saysCharging.MatchString(quote)
	if asksCharging.MatchString(question) && !asksEndurance.MatchString(question) {
		return endurance && !charging
	}
	return asksEndurance.MatchString(question) && chargesIn.MatchString(quote) && !endurance
}

var threshold = regexp.MustCompile(`(?i)\b(?:(over|above|(?:more|older|longer) than)|under|below|(?:less|fewer|younger) than) (?:age )?\W?(\d[\d,.]*\b)`)

// crossesBound reports whether a question asks about one side of a number, "over 12", where its
// quote speaks only of the other. One that can be answered "no" does not.
func crossesBound(question, quote string) bool {
	return asksOpenly.MatchString(question) && slices.ContainsFunc(threshold.FindAllStringSubmatch(question, -1), func(asked []string) bool {
		said := slices.DeleteFunc(threshold.FindAllStringSubmatch(quote, -1), func(m []string) bool { return m[2] != asked[2] })
		return len(said) > 0 && !slices.ContainsFunc(said, func(m []string) bool { return (m[1] == "") == (asked[1] == "") })
	})
}

var (
	asksOpenly = regexp.MustCompile(`(?i)^(how|what|which|when|where|why)\b`)
	excluding  = prose.SetOf("exclud exclus except avoid void prohibit unsupport ineligibl incompat")
	// A condition denies nothing: "If it does not arrive, call us."
	condition = regexp.MustCompile(`(?i)\b(if|when|unless)\b[^,.:\n]*`)
	hedges    = prose.SetOf("be yet currently usually normally generally")
)

// inverts reports whether a question asks which things something holds for, where its quote,
// or the line that introduces that, tells only which it does not.
func inverts(question []words.Word, quote, leadIn string) bool {
	opening, listed := words.Stem(question[0].Text), strings.Contains(leadIn+"\n"+quote, ":\n")
	asksWhich := opening == "what" || opening == "which" || opening == "who" || opening == "where" && listed
	if !asksWhich || slices.ContainsFunc(question, negative) {
		return false
	}
	leadIn, quote = condition.ReplaceAllString(leadIn, ""), condition.ReplaceAllString(quote, "")
	said := words.Split(leadIn + "\n" + quote)
	opens := len(leadIn) + 1 + strings.IndexAny(quote+"\n", "\n(")
	affirmed, denied := prose.Set{}, prose.Set{}
	for i, w := range said {
		switch stem := words.Stem(w.Text); {
		case w.Start > opens: // an exception further on does not turn the whole quote round
			affirmed[stem] = affirmed[stem] || !deniedAt(said, i)
		case stem == "exclud" || stem == "exclus" && strings.HasPrefix(strings.ToLower(w.Text), "exclusion"):
			denied[words.Stem("include")], denied["cover"] = true, true
		case deniedAt(said, i):
			denied[stem] = true
		case w.Start > len(leadIn): // a heading may be "Support: Not supported"
			affirmed[stem] = true
		}
	}
	return slices.ContainsFunc(question, func(w words.Word) bool {
		stem := words.Stem(w.Text)
		return !words.Stop(w.Text) && denied[stem] && !affirmed[stem]
	})
}

func negative(w words.Word) bool {
	return repeat.Negation(strings.ToLower(w.Text)) || excluding[words.Stem(w.Text)]
}

// deniedAt reports whether said[i] comes straight after a negation: "not covered", "cannot be returned".
func deniedAt(said []words.Word, i int) bool {
	if i--; i > 0 && hedges[said[i].Text] {
		i--
	}
	if i < 0 {
		return false
	}
	word := strings.ToLower(said[i].Text)
	return repeat.Negation(word) && word != "no" && word != "without"
}
