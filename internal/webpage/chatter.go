package webpage

import (
	"regexp"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/prose"
)

var (
	// Lines in which the site speaks of itself. They are matched in lower case, and only if short.
	chatter = regexp.MustCompile(`^(advertisement|sponsored( content| links)?|loading\W*|share( this\b.*| on \w+)?|tweet|print|back to top|skip to .*|add to (cart|bag|basket|wishlist)` +
		`|(shop|buy|order) now|(learn|read|show|see|view) (more|all|less)\W*|\d+ (min(ute)?s? read|comments?|reviews?)|(table of )?contents|on this page|in this article)$` +
		`|^(related|read (more|next|also)|see also|also read|tags|filed under|(photos?|images?)( credits?| source)?|credit)( \w+)?:` +
		`|^(written by|posted (by|on|in)|published( on|:)|(last )?(updated|modified|edited|reviewed)( on|:| \w+ \d))` +
		`|^(©|copyright (©|\d))|all rights reserved|affiliate (links?|commission)|(earn|receive) (a |an )?(small )?(commission|compensation) (if|when|from|on)` +
		`|^(we use|this (web)?site uses) cookies.* (accept|agree|consent|experience)|(sign up|subscribe) (for|to) (our|the) .*newsletter` +
		`|^was this .* helpful|(enable|requires) javascript|browser does not support`)
	// Headings over what is not the page's own.
	foreignSection = regexp.MustCompile(`^(related( (articles?|posts?|products?|content|stories|links|reading|resources|topics|guides))?|(you (may|might)|customers) also \w+.*|more (from|like this|stories).*` +
		`|(recent|latest|popular|recommended|similar|featured) (posts?|articles?|stories|news|products|items|for you)|recently viewed.*|read (next|more)|(\d+ )?(comments?|responses)|leave a (reply|comment).*` +
		`|(customer|ratings (and|&)) reviews|about the authors?|share this.*|(table of )?contents|frequently bought together)\W*$`)
)

// dropChatter removes what only its words show to be boilerplate: stock lines, sections of
// teasers, links that stand alone, and the second copy of what is laid out for two screens.
func dropChatter(lines []line) []line {
	var (
		kept     []line
		skipping int // the level of the heading whose section is being left out
		heading  string
		seen     = map[[2]string]bool{}
	)
	for _, l := range lines {
		lower := ""
		if len(l.text) <= 300 {
			lower = strings.ToLower(l.text)
		}
		if l.level > 0 {
			if heading = l.text; l.level <= skipping {
				skipping = 0
			}
			if skipping == 0 && foreignSection.MatchString(lower) && !strings.Contains(lower, "contents") {
				skipping = l.level
			}
		}
		key := [2]string{heading, l.text}
		repeated := l.level == 0 && l.depth == 0 && len(l.text) >= 2*shortestProse && seen[key]
		seen[key] = true
		if skipping == 0 && !repeated && !chatter.MatchString(lower) && (!l.link || l.depth > 0 || prose.Finished(l.text)) {
			kept = append(kept, l)
		}
	}
	return dropEmptySections(kept)
}

func dropEmptySections(lines []line) []line {
	var kept []line
	next := 1 // the level of what follows; 0 for text
	for _, l := range slices.Backward(lines) {
		if l.level == 0 || next == 0 || next > l.level || l.level == minorLevel && len(kept) > 0 {
			kept = append(kept, l)
			if !l.closes {
				next = l.level
			}
		}
	}
	slices.Reverse(kept)
	return kept
}
