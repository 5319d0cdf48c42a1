package quizdraft

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

// ladders hold the values that people expect of a unit.
var ladders = map[string][]float64{
	"second": {2, 3, 5, 10, 15, 20, 30, 45, 60, 90, 120},
	"minute": {2, 3, 5, 10, 15, 20, 30, 45, 60, 90, 120},
	"hour":   {2, 3, 4, 6, 8, 12, 24, 36, 48, 72, 96},
	"day":    {2, 3, 5, 7, 10, 14, 30, 45, 60, 90, 120, 180, 365},
	"month":  {2, 3, 6, 9, 12, 18, 24, 36, 48},
	"bit":    doubling,
	"gb":     doubling,
}

const recent = 2010 // of years

var doubling = []float64{2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384}

// neighbours returns other values that look like the amount, in two lists that lead
// away from it. They are as round as it is, so that roundness does not give it away.
// None is 1, which would change the grammar.
func (a amount) neighbours() (lower, higher []float64) {
	ladder := ladders[a.unit]
	if ladder == nil && a.value >= 128 && a.measure != year {
		ladder = doubling
	}
	if i := slices.Index(ladder, a.value); i >= 0 && !a.spelled() {
		lower = slices.Clone(ladder[:i])
		slices.Reverse(lower)
		return lower, ladder[i+1:]
	}
	step, most := a.step(), math.Inf(1)
	switch {
	case a.spelled():
		most = float64(len(numberWords) - 1)
	case a.measure == year && a.value >= recent:
		most = a.value // a later year may be yet to come
	case a.measure == percentage && a.value <= 100:
		most = 100
	}
	for n := 1.0; n <= 5; n++ {
		if v := tidy(a.value - n*step); v > 0 && v != 1 {
			lower = append(lower, v)
		}
		if v := tidy(a.value + n*step); v <= most && v != 1 {
			higher = append(higher, v)
		}
	}
	return lower, higher
}

// step returns a round distance of about a fifth of the value.
func (a amount) step() float64 {
	if a.measure == year {
		return 2
	}
	_, fraction, _ := strings.Cut(a.digits, ".")
	least, wanted := math.Pow10(-len(fraction)), a.value/4
	if a.measure == temperature || a.measure == percentage {
		wanted = a.value / 7
	}
	step := least
	for scale := least; scale <= wanted; scale *= 10 {
		for _, n := range []float64{1, 2, 5} {
			if n*scale <= wanted {
				step = n * scale
			}
		}
	}
	if step == 2 && math.Mod(a.value, 5) == 0 {
		return 5
	}
	return step
}

// tidy removes the error of binary fractions.
func tidy(x float64) float64 { return math.Round(x*1e6) / 1e6 }

var (
	years = regexp.MustCompile(`\b(1\d|20)\d\d\b`)
	// What happens once rules out another year. A figure for one year says nothing of the next.
	once = regexp.MustCompile(`(?i)\b(since|until|first|born|died|began|(co-?)?founded|established|created|invented|discovered|introduced|` +
		`launched|released|published|opened|closed|built|formed|enacted|passed|signed|acquired|renamed|ended|started)\b`)
)

// wrongValues returns the neighbours of an amount that the page does not also give for
// the same thing, as it may in a second place or under a condition.
func (p *Page) wrongValues(s sentence, a amount) (lower, higher []float64) {
	stated := func(value float64) bool {
		other := a
		other.value = value
		where := p.stating[other.id()]
		return len(where) > 20 || slices.ContainsFunc(where, func(i int) bool {
			return p.sentences[i].heading == s.heading || share(s.text, p.sentences[i].text) >= 0.3
		})
	}
	if a.measure == year && len(years.FindAllString(s.text, 2)) > 1 {
		return nil, nil // the order of events would give a wrong year away
	}
	if a.measure == year && !once.MatchString(s.text) {
		return nil, nil
	}
	lower, higher = a.neighbours()
	return slices.DeleteFunc(slices.Clone(lower), stated), slices.DeleteFunc(slices.Clone(higher), stated)
}
