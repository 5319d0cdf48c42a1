// Package bertscore compares texts by meaning, with BERTScore (Zhang et al., 2020).
//
// Each token of a text is a unit vector, taken from layer 10 of roberta-base, and is
// matched with the most similar token of the other text:
//
//	P = mean over the candidate's tokens x of max over the reference's tokens y of x·y
//	R = the same with the texts exchanged
//	F1 = 2 P R / (P + R)
//
// These are the scores of the bert-score package with model_type="roberta-base" and no
// idf weights. Unrelated texts score about 0.81, and an empty one 0.
package bertscore

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/protege-qg/protege/internal/tensors"
	"github.com/protege-qg/protege/metrics"
	"github.com/protege-qg/protege/metrics/internal/check"
	"github.com/protege-qg/protege/metrics/internal/roberta"
	"github.com/protege-qg/protege/models"
)

const (
	layer = 10

	// maxPairwise bounds a job whose time grows with the square of its size.
	maxPairwise = 1000
)

// baseline is what bert-score's authors measured for random pairs of English sentences.
var baseline = Score{Precision: 0.8146725, Recall: 0.8146619, F1: 0.814463}

// Options choose among bert-score's variants.
type Options struct {
	// Rescale maps the score of unrelated texts to 0, as (score - baseline) / (1 - baseline).
	Rescale bool
	// PrefixSpace reads a text's first word as if a space came before it. bert-score does
	// so on transformers 4 and earlier, and not on transformers 5.
	PrefixSpace bool
}

// A Scorer is a loaded model. It is safe for concurrent use, and closes with its runtime.
type Scorer struct {
	model *roberta.Model
	opts  Options
}

// A Score is the BERTScore of a pair, and says how it was made.
type Score struct {
	Precision, Recall, F1 float64
	Signature             string
}

// Open loads the model, which is a download of 500 MB on first use.
func Open(ctx context.Context, rt *models.Runtime, opts Options) (*Scorer, error) {
	model, err := roberta.OpenBase(ctx, rt, layer)
	if err != nil {
		return nil, fmt.Errorf("bertscore: %w", err)
	}
	return &Scorer{model, opts}, nil
}

// Compare scores candidate against reference. A text of more than 510 tokens is an
// error, where bert-score would cut it short.
func (s *Scorer) Compare(ctx context.Context, candidate, reference string) (Score, error) {
	score, err := s.best(ctx, candidate, []string{reference})
	if err != nil {
		return Score{}, fmt.Errorf("bertscore: %w", err)
	}
	return score, nil
}

// Measure implements [metrics.Metrics]. The score is bertscore: the mean, over the
// questions, of the F1 against the reference that suits it best.
func (s *Scorer) Measure(ctx context.Context, set metrics.Set) (metrics.Scores, error) {
	if err := check.References(set.Questions, set.References); err != nil {
		return nil, err
	}
	f1 := make([]float64, len(set.Questions))
	err := s.model.Each(ctx, len(f1), func(ctx context.Context, i int) error {
		score, err := s.best(ctx, set.Questions[i], set.References[i])
		f1[i] = score.F1
		return err
	})
	return s.mean("bertscore", f1, len(f1), err)
}

// Pairwise measures self_bertscore, the mean F1 of every two questions of a set. Lower
// is more diverse. With fewer than two questions it is 0; more than 1,000 are an error.
func (s *Scorer) Pairwise() metrics.Metrics { return metrics.Func(s.pairwise) }

func (s *Scorer) pairwise(ctx context.Context, set metrics.Set) (metrics.Scores, error) {
	n := len(set.Questions)
	if n > maxPairwise {
		return nil, fmt.Errorf("bertscore: %d questions to compare with each other, limit %d; score a sample, or each page's by themselves", n, maxPairwise)
	}
	texts, sums := make([]embedding, n), make([]float64, n)
	err := s.model.Each(ctx, n, func(ctx context.Context, i int) (err error) {
		texts[i], err = s.embed(ctx, set.Questions[i])
		return err
	})
	if err == nil {
		err = s.model.Each(ctx, n, func(_ context.Context, i int) error {
			for _, earlier := range texts[:i] {
				sums[i] += s.compare(texts[i], earlier).F1
			}
			return nil
		})
	}
	return s.mean("self_bertscore", sums, n*(n-1)/2, err)
}

func (s *Scorer) mean(name string, parts []float64, count int, err error) (metrics.Scores, error) {
	if err != nil {
		return nil, fmt.Errorf("bertscore: %w", err)
	}
	sum := 0.0
	for _, part := range parts {
		sum += part
	}
	return metrics.Scores{{Name: name, Value: sum / float64(max(count, 1)), Signature: s.signature()}}, nil
}

func (s *Scorer) signature() string {
	return fmt.Sprintf("bertscore model=%s layer=%d idf=false rescaled=%t prefix-space=%t",
		s.model.Name, layer, s.opts.Rescale, s.opts.PrefixSpace)
}

func (s *Scorer) best(ctx context.Context, candidate string, references []string) (Score, error) {
	ours, err := s.embed(ctx, candidate)
	if err != nil {
		return Score{}, err
	}
	best := Score{F1: math.Inf(-1)}
	for _, reference := range references {
		theirs, err := s.embed(ctx, reference)
		if err != nil {
			return Score{}, err
		}
		if score := s.compare(ours, theirs); score.F1 > best.F1 {
			best = score
		}
	}
	best.Signature = s.signature()
	return best, nil
}

// An embedding is a unit vector for each token of a text, <s> and </s> included.
// That of an empty text is nil.
type embedding [][]float32

func (s *Scorer) embed(ctx context.Context, text string) (embedding, error) {
	if text = strings.TrimSpace(text); text == "" {
		return nil, nil
	}
	if s.opts.PrefixSpace {
		text = " " + text
	}
	ids := s.model.Encode(text)
	if limit := s.model.MaxTokens - 2; len(ids) > limit {
		return nil, fmt.Errorf("%.30q... has %d tokens, limit %d; score one sentence at a time", text, len(ids), limit)
	}
	states, err := s.model.Run(ctx, slices.Concat([]int64{roberta.Begin}, ids, []int64{roberta.End}), nil)
	if err != nil {
		return nil, err
	}
	vectors := slices.Collect(slices.Chunk(states, s.model.Width))
	for _, v := range vectors {
		length := float32(math.Sqrt(float64(tensors.Dot(v, v))))
		for i := range v {
			v[i] /= length
		}
	}
	return vectors, nil
}

func (s *Scorer) compare(candidate, reference embedding) Score {
	var score Score
	if candidate != nil && reference != nil {
		ours, theirs := make([]float32, len(candidate)), make([]float32, len(reference))
		for i, x := range candidate {
			for j, y := range reference {
				cosine := tensors.Dot(x, y)
				ours[i], theirs[j] = max(ours[i], cosine), max(theirs[j], cosine)
			}
		}
		score.Precision, score.Recall = innerMean(ours), innerMean(theirs)
		score.F1 = metrics.Overlap{Precision: score.Precision, Recall: score.Recall}.F(1)
	}
	if s.opts.Rescale {
		score.Precision = (score.Precision - baseline.Precision) / (1 - baseline.Precision)
		score.Recall = (score.Recall - baseline.Recall) / (1 - baseline.Recall)
		score.F1 = (score.F1 - baseline.F1) / (1 - baseline.F1)
	}
	return score
}

// innerMean leaves out <s> and </s>, which bert-score lets be matched but gives no weight.
func innerMean(cosines []float32) float64 {
	sum := 0.0
	for _, cosine := range cosines[1 : len(cosines)-1] {
		sum += float64(cosine)
	}
	return sum / float64(len(cosines)-2)
}
