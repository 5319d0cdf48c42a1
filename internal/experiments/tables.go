package main

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/internal/eval"
	"github.com/protege-qg/protege/prompts"
)

var (
	webfaq      = set{"webfaq", "webfaq-test"}
	webfaqDev   = set{"webfaq", "webfaq-dev"}
	webfaqTrain = set{"webfaq", "webfaq-train"}
	squad       = set{"SQuAD", "squad-dev"}
	nq          = set{"NQ", "nq-oracle-dev"}

	paperSets = []set{webfaq, squad, nq, {"MS MARCO", "msmarco-dev"}}
	graphSets = []set{squad, nq, {"TriviaQA", "triviaqa-dev"}, {"QuAC", "quac-dev"}}
)

// The systems, as the paper names them.
const (
	baselineBeam   = "BASELINE-BEAM"
	baselinePrompt = "BASELINE-PROMPT"
	ours           = "PROTEGE"
)

// tables are the page's parts, by the names in its markers.
var tables = map[string]func(*lab) string{
	"margins": (*lab).margins, "diversity": (*lab).diversity, "overlap": (*lab).overlap, "selection": (*lab).selection,
	"prompts": (*lab).prompts, "oracle": (*lab).oracle, "mixup": (*lab).mixup, "eta": (*lab).eta, "tuning": (*lab).tuning,
	"default": (*lab).defaults, "graph": (*lab).graph,
}

func tableNames() string { return strings.Join(slices.Sorted(maps.Keys(tables)), ",") }

// compared returns the two baselines and then PROTEGE.
func (l *lab) compared() []eval.System {
	best, _ := l.tune(nil)
	return []eval.System{
		l.likeliest(baselineBeam, eval.NoPrompt, l.beams(best)),
		l.likeliest(baselinePrompt, sentences, l.joined()),
		l.greedy(ours, sentences, l.dual(dualAdapter), defaultEta),
	}
}

// row measures a system, and adds it to t beside the paper's figures for the same.
func (l *lab) row(t *table, s sample, system eval.System, labels ...string) eval.Result {
	result := l.measure(s, system, t.columns)
	t.add(result, paper[s.name+"/"+system.Name], labels...)
	return result
}

// bySet has a row for each system on each of the paper's sets.
func (l *lab) bySet(columns []column, systems ...eval.System) string {
	t := newTable(columns, "Set", "System")
	for _, set := range paperSets {
		s := l.sample(set, l.Sample, sentences)
		for _, system := range systems {
			l.row(t, s, system, set.name, system.Name)
		}
	}
	return t.String()
}

func (l *lab) diversity() string {
	own := eval.Data()
	own.Name = "Own questions"
	return l.bySet(slices.Concat([]column{full}, lexical, []column{similar, faithful, selector}), append(l.compared(), own)...)
}

func (l *lab) overlap() string {
	return l.bySet(slices.Concat(top(1), top(2), top(3)), l.compared()...)
}

func (l *lab) selection() string {
	return l.bySet([]column{dist1, similar, faithful, selector},
		l.likeliest("Before selection", sentences, l.dual(dualAdapter)), l.greedy(ours, sentences, l.dual(dualAdapter), defaultEta))
}

// margins tests the paper's claim on each set, against whichever baseline is better at each score.
func (l *lab) margins() string {
	columns, claims := []column{dist1, faithful, selector}, []float64{0.16, 0.08, 0.08}
	t, systems := newTable(nil, "Set", "Dist-1: 16% more?", "Fidelity: 8% more?", "Selector's score: 8% more?"), l.compared()
	for _, set := range paperSets {
		s, cells := l.sample(set, l.Sample, sentences), []string{set.name}
		beam, prompt, result := l.measure(s, systems[0], columns), l.measure(s, systems[1], columns), l.measure(s, systems[2], columns)
		if l.Pending != "" {
			continue
		}
		for i, c := range columns {
			gain, err := result.Get(c.score).Over(slices.MaxFunc([]eval.Estimate{beam.Get(c.score), prompt.Get(c.score)}, byValue))
			l.ok(err)
			cells = append(cells, margin(gain, claims[i], paperGain(set, c)))
		}
		t.line(cells...)
	}
	return t.String()
}

func byValue(a, b eval.Estimate) int { return cmp.Compare(a.Value, b.Value) }

// tune searches a grid for BASELINE-BEAM's highest Dist-1 on development data, as the paper does.
func (l *lab) tune(more []column) (best search, t *table) {
	const passages = 80
	t = newTable(append([]column{full, dist1}, more...), "Groups", "Penalty")
	dev, highest := l.sample(webfaqDev, min(passages, l.Sample), sentences), 0.0
	for _, groups := range []int{3, 6} {
		for _, penalty := range []float64{0.5, 2, 5, 20} {
			s := search{groups, penalty}
			system := eval.Writer{Prompter: eval.NoPrompt, Generator: l.beams(s)}.Likeliest(s.String())
			if d := l.row(t, dev, system, fmt.Sprint(groups), fmt.Sprint(penalty)).Get(dist1.score).Value; d > highest {
				best, highest = s, d
			}
		}
	}
	return best, t
}

func (l *lab) tuning() string {
	best, t := l.tune([]column{faithful})
	return fmt.Sprintf("%s\nThe comparison uses %d groups and a penalty of %v.\n", t, best.groups, best.penalty)
}

func (l *lab) prompts() string {
	names, prompters := []string{"Entities"}, []prompts.Prompter{l.entities()}
	for _, n := range []int{1, 2, 4} {
		names = append(names, fmt.Sprint("Window of ", n), fmt.Sprint("Keyword of ", n))
		prompters = append(prompters, prompts.Windows(n), keywordsOf(prompts.Windows(n)))
	}
	t, s := newTable([]column{full, dist1, similar, faithful, top(k)[0]}, "Prompts"), l.sample(webfaq, l.Sample, prompters...)
	for _, i := range []int{1, 3, 5, 2, 4, 6, 0} { // the paper's order
		l.row(t, s, l.greedy(names[i], prompters[i], l.dual(dualAdapter), defaultEta), names[i])
	}
	return t.String()
}

func (l *lab) oracle() string {
	s, systems := l.sample(webfaq, l.Sample, sentences), l.compared()
	heuristic, given := newTable(top(1), "System", "Prompts"), newTable(aimed, "System", "Prompts")
	l.row(heuristic, s, systems[0], baselineBeam, "None")
	l.row(heuristic, s, systems[1], baselinePrompt, "Heuristic")
	l.row(heuristic, s, systems[2], ours, "Heuristic")
	l.row(given, s, eval.Oracle("oracle joined", l.joined()), baselinePrompt, "Oracle")
	l.row(given, s, eval.Oracle("oracle "+dualAdapter, l.dual(dualAdapter)), ours, "Oracle")
	heuristic.lines = append(heuristic.lines, given.lines...)
	return heuristic.String()
}

func (l *lab) mixup() string {
	s, t := l.sample(webfaq, l.Sample, sentences), newTable([]column{dist1, similar, faithful, selector}, "MIXUP", "ROUGE-L, oracle prompts")
	for _, form := range []string{"fixed", "learned", "attention"} {
		rouge := l.measure(s, eval.Oracle("oracle "+form, l.dual(form)), nil).Get(rougeL.score)
		l.row(t, s, l.greedy("mixup "+form, sentences, l.dual(form), defaultEta), form, rougeL.format(rouge))
	}
	return t.String()
}

func (l *lab) eta() string {
	s, t := l.sample(webfaq, l.Sample, sentences), newTable([]column{dist1, faithful, selector}, "η")
	var points []point
	for _, eta := range []float64{0, 0.1, 0.25, 0.5, 0.75, 0.9, 1} {
		result := l.row(t, s, l.greedy(fmt.Sprint("eta=", eta), sentences, l.dual(dualAdapter), eta), fmt.Sprint(eta))
		points = append(points, point{eta, result})
	}
	if l.err == nil && l.Pending == "" {
		l.ok(draw(filepath.Join(filepath.Dir(l.Page), plotFile), points))
	}
	return fmt.Sprintf("![Fidelity and the selector's score against Dist-1, as η moves](%s)\n\n%s", plotFile, t)
}

func (l *lab) defaults() string {
	t := newTable([]column{number, full, dist1, lexical[3], similar, faithful, selector}, "Request")
	s := l.sample(squad, l.Sample)
	l.row(t, s, l.shipped("default", k, protege.Request{}), "The default")
	l.row(t, s, l.shipped("default eta=0", k, protege.Request{Eta: new(0.0)}), "η = 0")
	return t.String() + l.provenance(s)
}

func (l *lab) graph() string {
	t := newTable([]column{bleu, rougeL, {"F1", "token_f1", 3}, accuracy, {"Quote holds the answer", "holds_answer", 3}}, "Set")
	system := l.shipped("graph", 0, protege.Request{Floor: new(0.0)})
	var s sample
	for _, set := range graphSets {
		s = l.sample(set, l.Sample)
		l.row(t, s, system, set.name)
	}
	return t.String() + l.provenance(s)
}

func (l *lab) provenance(s sample) string {
	if l.err != nil {
		return ""
	}
	return fmt.Sprintf("\nThe generator is `%s`, and a sample has %d passages.\n", l.models[shippedAdapter].Name(), len(s.passages))
}
