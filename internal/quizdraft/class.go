package quizdraft

import (
	"math"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
)

var praise = prose.SetOf("good great best better excellent perfect ideal important essential crucial vital key popular favorite favourite nice solid " +
	"ultimate fantastic amazing wonderful easy powerful really very impressive exceptional leading top strong choice option ! simply just truly")

// A class lets the check carry what it learns of common words over to rare ones.
type class struct {
	name  string
	words prose.Set // "_" joins two
}

func (c class) count(tokens []string) (n float64) {
	before := ""
	for _, word := range tokens {
		if word = strings.ToLower(word); c.words[word] || c.words[before+"_"+word] {
			n++
		}
		before = word
	}
	return n
}

var classes = []class{
	{"you", prose.SetOf("you your you're you'll")},
	{"denial", prose.SetOf("not no never cannot can't don't doesn't isn't aren't won't without avoid except unless")},
	{"hedge", prose.SetOf("may might could some sometimes many often even perhaps probably likely")},
	{"usual", prose.SetOf("typically usually generally average standard recommended recommends minimum maximum at_least up_to within required requires must")},
	{"pointer", prose.SetOf("this these those above below following here former latter the_same the_other the_rest the_two another as_well too also then again instead both still additional")},
	{"pronoun", prose.SetOf("it it's its they they're them their he she his her him")},
	{"writer", prose.SetOf("i i'm i've i'd i'll my me said says told ago last_year next_year this_year recently today now currently")},
	{"we", prose.SetOf("we we're we've we'll our us")},
	{"example", prose.SetOf("let's suppose imagine would you'd for_example for_instance e.g say assume assuming")},
	{"survey", prose.SetOf("study studies survey surveyed respondents participants researchers report according projected expected found reviews")},
	{"page", prose.SetOf("article guide post list section tips ways reasons things steps read learn check_out see")},
	{"praise", praise},
	{"verb", prose.SetOf("is are was were has have had can cannot will must should may do does did")},
	{"past", prose.SetOf("was were had did took got went")},
	{"reason", prose.SetOf("because since due_to so_that so_you so_it so_they a_result reason reasons cause causes caused order_to help helps which_means which_can which_makes prevent prevents ensure ensures lead_to leads_to otherwise")},
	{"method", prose.SetOf("by click select press tap go_to choose open enter run")},
	{"clause", prose.SetOf("that which who where when")},
	{"turn", prose.SetOf("but while although though however whereas")},
	{"comma", prose.SetOf(",")},
	{"joint", prose.SetOf(": ; — – - ( \" “")},
	{"number", prose.SetOf("0 0.0 0,0 one two three four five six seven eight nine ten")},
}

// classes adds whether the tokens have one word of each class, or several.
func (c *Cues) classes(name string, tokens []string) {
	for _, class := range classes {
		c.level(name+" "+class.name, class.count(tokens), 1, 2, 3)
	}
}

// manner returns how many of every thousand words of a page are of each class.
func manner(page string) Cues {
	var c Cues
	split := tokens(page)
	for _, class := range classes {
		rate := 1000 * (class.count(split) + 1) / float64(len(split)+200)
		c = append(c, Cue{"page " + class.name, math.Log(rate/10) / 2})
	}
	return c
}
