package document

import (
	"strings"
	"unicode"

	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/internal/words"
)

// Statistical detectors must name a language, and name a wrong one for a table of
// specifications or a two-word sentence. Here a text is foreign only on evidence.
type language int

const (
	undecided language = iota
	english
	foreign
)

// foreignWords are common in other languages of the Latin script, and rare in English.
// Words with accents need no listing.
var foreignWords = prose.SetOf(`
	der die das den dem des ein eine einen einem einer und ist sind nicht mit von zu zum zur auf sie wir ich
	es wird werden auch oder bei nach sich im aus wie kann haben wenn nur noch aber bis
	le la les un une du de et est sont pas dans pour avec sur sous vous nous il elle qui que ce cette au aux ne en votre ses peut
	el los las una del con por para se su sus como pero muy este esta tiene puede y al lo
	di che gli della delle dei nel nella sono anche questo si da ha alla e
	os um uma em dos na ao com seu sua mais tem
	het een van niet voor zijn ook dat je op te wordt worden naar deze kan
	och att det som av inte ett har og er ikke til af ska jag
	nie jest nad oraz przez jak czy od po za ze jsou nebo ale sa su je
	ve bir bu ile olarak daha ja ei tai ovat kanssa az egy hogy nem meg cu pe este sau
	yang dan untuk dengan ini itu tidak dari ke adalah dalam ang ng mga kwa ya wa`)

// Words with accents that English has borrowed.
var loanWords = prose.SetOf(`café cafés crème brûlée fraîche purée puréed sauté sautéed entrée entrées soufflé flambé pâté rosé crêpe crêpes
	jalapeño jalapeños piñata açaí résumé résumés décor façade naïve fiancé fiancée cliché appliqué bouclé piqué ombré à`)

// Short English function words are also words of other languages, except these.
var shortEnglish = prose.SetOf("is of to it be by if or")

// languageOf weighs the function words, accents and scripts of text.
func languageOf(text string) language {
	var total, forEnglish, against, otherScript int
	evidence := map[string]int{} // each word once, and a function word weighs more than an accent
	for i, w := range words.Split(text) {
		lower := strings.ToLower(w.Text)
		name := i > 0 && lower != w.Text // Škoda, Los Angeles
		total++
		switch {
		case strings.ContainsFunc(w.Text, nonLatin) && len(w.Text) > 3: // not μ or Ω alone
			otherScript += 1 + len(w.Text)/12 // some scripts put no spaces between words
		case words.Stop(lower) && (len(lower) > 2 || shortEnglish[lower]):
			forEnglish++
		case name, loanWords[lower]:
		case foreignWords[lower]:
			against, evidence[lower] = against+1, 2
		case strings.ContainsFunc(lower, accented):
			against, evidence[lower] = against+1, 1
		}
	}
	weight := 0
	for _, w := range evidence {
		weight += w
	}
	switch {
	case otherScript > 2*forEnglish && 2*otherScript >= total, weight >= 3 && against > 2*forEnglish && 6*against >= total:
		return foreign
	case forEnglish > against:
		return english
	}
	return undecided
}

func nonLatin(r rune) bool { return accented(r) && !unicode.Is(unicode.Latin, r) }

func accented(r rune) bool {
	return r > unicode.MaxASCII && r != 'µ' && r != 'μ' && unicode.IsLetter(r)
}

// foreignPage reports whether text is in another language, beyond quoting from one.
func foreignPage(text string) bool {
	var bytes [foreign + 1]int
	for line := range strings.Lines(text) {
		bytes[languageOf(line)] += len(line)
	}
	if bytes[english] == 0 && languageOf(text) == foreign { // its lines were too short to tell
		return true
	}
	return bytes[foreign] > 4*bytes[english] && 2*bytes[foreign] > bytes[undecided]
}
