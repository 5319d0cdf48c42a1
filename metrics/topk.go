package metrics

import (
	"context"
	"fmt"

	"github.com/protege-qg/protege/metrics/internal/check"
)

// TopK is the PROTEGE paper's score of a ranked set against a reference (Puranik et al.,
// 2023). Of the first K questions it takes the one with the highest METEOR, the earliest
// if they tie, and gives that question's
//
//	top<K>_meteor, top<K>_bleu (sentence BLEU) and top<K>_rouge_l (F1).
//
// Give every question the same references, and use [Average] for many such sets.
type TopK struct {
	K int // at least 1
}

// Measure implements [Metrics].
func (t TopK) Measure(ctx context.Context, set Set) (Scores, error) {
	questions, err := first(t.K, set.Questions)
	if err == nil {
		err = check.References(set.Questions, set.References)
	}
	if err != nil {
		return nil, err
	}
	var (
		question   string
		references []string
		meteor     float64
	)
	err = each(ctx, Set{Questions: questions, References: set.References[:len(questions)]}, func(q string, r []string) {
		if score := (METEOR{}).Sentence(q, r...); references == nil || score > meteor {
			question, references, meteor = q, r, score
		}
	})
	if err != nil {
		return nil, err
	}
	rouge := best(references, func(r string) float64 { return ROUGEL(question, r).F(1) })
	name, how := fmt.Sprintf("top%d_", t.K), fmt.Sprintf(" best-meteor-of=%d", t.K)
	return Scores{
		{name + "meteor", meteor, METEOR{}.signature() + how},
		{name + "bleu", BLEU{}.Sentence(question, references...), BLEU{}.signature("sentence-bleu") + how},
		{name + "rouge_l", rouge, "rouge-l" + rougeSettings + how},
	}, nil
}

// Diverse is Diverse@k (Guo et al., 2024): how far the first K questions differ from each
// other while they stay relevant to the reference. The score is diverse<K>, in [0, 1]:
//
//	mean over pairs i < j of (|Tᵢ - Tⱼ| + |Tⱼ - Tᵢ|) / |Tᵢ ∪ Tⱼ|
//
// Tᵢ is the set of question i's words, as [Distinct] has them. A pair counts 0 if either
// question's relevance is under Floor. The authors write a sum, but their tables hold the
// mean. A set of fewer than K questions is scored on the pairs that it has, or 0 with none.
type Diverse struct {
	K     int     // at least 1
	Floor float64 // α; at 0 every question is relevant, and no references are needed
	// Relevance scores a question against a reference; the best reference counts. The
	// authors use the cosine of SimCSE embeddings. If it is nil, [METEOR] is used.
	Relevance func(ctx context.Context, question, reference string) (float64, error)
}

// Measure implements [Metrics].
func (d Diverse) Measure(ctx context.Context, set Set) (Scores, error) {
	questions, err := first(d.K, set.Questions)
	if err == nil && d.Floor != 0 {
		err = check.References(set.Questions, set.References)
	}
	if err != nil {
		return nil, err
	}
	var relevant []map[string]bool
	sum := 0.0
	for i, question := range questions {
		ok, err := d.relevant(ctx, set, i)
		if err != nil {
			return nil, err
		}
		if !ok {
			continue
		}
		words := map[string]bool{}
		for _, word := range wordTokens(question) {
			words[word] = true
		}
		for _, earlier := range relevant {
			sum += jaccardDistance(words, earlier)
		}
		relevant = append(relevant, words)
	}
	n := len(questions)
	return Scores{{fmt.Sprint("diverse", d.K), ratio(sum, n*(n-1)/2), d.signature()}}, nil
}

func (d Diverse) relevant(ctx context.Context, set Set, i int) (bool, error) {
	if err := ctx.Err(); err != nil || d.Floor == 0 {
		return true, err
	}
	question, references := set.Questions[i], set.References[i]
	if d.Relevance == nil {
		return METEOR{}.Sentence(question, references...) >= d.Floor, nil
	}
	for _, reference := range references {
		if score, err := d.Relevance(ctx, question, reference); err != nil || score >= d.Floor {
			return true, err
		}
	}
	return false, nil
}

func (d Diverse) signature() string {
	relevance := "meteor"
	if d.Relevance != nil {
		relevance = "custom"
	}
	return fmt.Sprintf("diverse k=%d tokens=words case=folded relevance=%s floor=%g", d.K, relevance, d.Floor)
}

func jaccardDistance(a, b map[string]bool) float64 {
	both := 0
	for word := range a {
		if b[word] {
			both++
		}
	}
	either := len(a) + len(b) - both
	return ratio(either-both, either)
}

func first(k int, questions []string) ([]string, error) {
	if k < 1 {
		return nil, fmt.Errorf("metrics: K is %d; it must be at least 1", k)
	}
	return questions[:min(k, len(questions))], nil
}
