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
		`|^(related( \w+)?|read (more|next|also)|see also|also read|tags|filed under|(photo|image)( credits?| source)?):` +
		`|^((written|reviewed) by|posted (by|on|in)|published( on|:)|(last )?(updated|modified|edited|reviewed)( on|:| \w+ \d+,)).{0,40}$` +
		`|^(©|copyright (©|\d))|all rights reserved|affiliate (links?|commission)|(earn|receive) (a |an )?(small )?(commission|compensation) (if|when|from|on)` +
		`|^(we use|this (web)?site uses) cookies.* (accept|agree|consent|experience)|(sign up|subscribe) (for|to) (our|the) .*newsletter` +
		`|^[—–] .*\(@\w+\)|^have more questions\? submit|^was this .* helpful|^(please|you need to) enable javascript|^your browser does not support`)
	// Headings over what is not the page's own.
	foreignSection = regexp.MustCompile(`^(related( (articles?|posts?|products?|content|stories|links|reading|resources|topics|guides))?|(you (may|might)|customers) also \w+.*|more (from|like this|stories).*` +
		`|(recent|latest|popular|recommended|similar|featured) (posts?|articles?|stories|news|products|items|for you)|recently viewed.*|read (next|more)|\d+ (comments?|responses)|leave a (reply|comment).*` +
		`|(customer|ratings (and|&)) reviews|about the authors?|share this.*|frequently bought together)\W*$`)
)

// dropChatter removes what only its words show to be boilerplate: stock lines,
// sections of teasers, and links that stand alone.
func dropChatter(lines []line) []line {
	lines = dropSections(dropSuggestions(dropGrids(dropRepeats(lines))), foreignSection)
	asked := false
	return dropEmptySections(slices.DeleteFunc(lines, func(l line) bool {
		answers := asked && prose.Finished(l.text)
		asked = l.level > 0 && asks(l.text)
		return !answers && l.matches(chatter) || l.link && l.depth == 0 && !prose.Finished(l.text)
	}))
}

// matches reports whether l is short and, in lower case, matches pattern.
func (l line) matches(pattern *regexp.Regexp) bool {
	return len(l.text) <= shortNotice && pattern.MatchString(strings.ToLower(l.text))
}

// dropSections removes the headings that match, with all that stands under them.
func dropSections(lines []line, heading *regexp.Regexp) []line {
	skipping := 0 // the level of the heading whose section is being left out
	return slices.DeleteFunc(lines, func(l line) bool {
		if l.level > 0 && l.level <= skipping || l.closes && skipping == minorLevel {
			skipping = 0
		}
		if l.level > 1 && skipping == 0 && l.matches(heading) {
			skipping = l.level
		}
		return skipping > 0
	})
}

// dropGrids removes the cells of a comparison that only a style sheet arranges. They come out
// as a long run of fragments whose labels recur, and nothing tells whose each value is.
func dropGrids(lines []line) []line {
	var kept []line
	for len(lines) > 0 {
		n, recurring, counts := 0, 0, map[string]int{}
		for ; n < len(lines) && lines[n].level == 0 && lines[n].depth == 0 && !lines[n].tight && !prose.Finished(lines[n].text); n++ {
			if counts[lines[n].text]++; counts[lines[n].text] == 3 && prose.Capitalized(lines[n].text) {
				recurring++
			}
		}
		if n = max(n, 1); recurring < 4 {
			kept = append(kept, lines[:n]...)
		}
		lines = lines[n:]
	}
	return kept
}

// dropSuggestions removes three or more questions in a row. They are buttons that lead
// elsewhere, and the text after the last is not its answer.
func dropSuggestions(lines []line) []line {
	var kept []line
	run := 0
	for _, l := range append(lines, line{closes: true}) {
		if l.level == minorLevel && asks(l.text) {
			run++
		} else {
			if run >= 3 {
				kept = kept[:len(kept)-run]
			}
			run = 0
		}
		kept = append(kept, l)
	}
	return kept[:len(kept)-1]
}

// dropRepeats removes a run of lines that comes straight after its own copy, as in a carousel,
// and a paragraph that recurs under one heading, as when each size of screen has its copy.
func dropRepeats(lines []line) []line {
	const longestRun = 30
	var kept []line
	heading, seen := "", map[[2]string]bool{}
	for _, l := range lines {
		if l.level > 0 {
			heading = l.text
		} else if key := [2]string{heading, l.text}; l.depth == 0 && len(l.text) >= shortestIntroduction {
			if seen[key] {
				continue
			}
			seen[key] = true
		}
		kept = append(kept, l)
		for n := 1; n <= min(longestRun, len(kept)/2); n++ {
			end := len(kept)
			if (n > 2 || len(l.text) >= shortestProse) && slices.Equal(kept[end-n:], kept[end-2*n:end-n]) {
				kept = kept[:end-n]
				break
			}
		}
	}
	return kept
}

func dropEmptySections(lines []line) []line {
	var kept []line
	next := 1 // the level of what follows; 0 for text
	for _, l := range slices.Backward(lines) {
		if l.level == 0 || next == 0 || next > l.level || l.level == minorLevel && len(kept) > 0 && !asks(l.text) {
			kept = append(kept, l)
			if !l.closes {
				next = l.level
			}
		}
	}
	slices.Reverse(kept)
	return kept
}
