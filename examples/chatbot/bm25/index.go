package main

import (
	"math"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
)

var analyzer = bleve.NewIndexMapping().AnalyzerNamed(en.AnalyzerName)

// An index scores as Lucene's BM25 does, on bleve's English terms. Bleve's own BM25 would not
// compare with published figures: it takes the root of a term's count, and the size of the
// vocabulary for the length of the collection.
type index struct {
	counts  map[string]map[int]float64 // of each term in each text
	lengths []float64
	average float64
}

func newIndex(texts []string) index {
	x := index{counts: map[string]map[int]float64{}, lengths: make([]float64, len(texts))}
	for i, text := range texts {
		for _, token := range analyzer.Analyze([]byte(text)) {
			term := string(token.Term)
			if x.counts[term] == nil {
				x.counts[term] = map[int]float64{}
			}
			x.counts[term][i]++
			x.lengths[i]++
		}
	}
	x.average = sum(x.lengths) / float64(len(texts))
	return x
}

func (x index) scores(query string) []float64 {
	const k1, b = 1.2, 0.75
	scores := make([]float64, len(x.lengths))
	for _, token := range analyzer.Analyze([]byte(query)) {
		counts := x.counts[string(token.Term)]
		idf := math.Log(1 + (float64(len(scores)-len(counts))+0.5)/(float64(len(counts))+0.5))
		for i, count := range counts {
			scores[i] += idf * count / (count + k1*(1-b+b*x.lengths[i]/x.average))
		}
	}
	return scores
}

// reciprocalRank is 0 beyond the tenth place. Ties count against the right text.
func reciprocalRank(scores []float64, right int) float64 {
	rank := 0
	for _, score := range scores {
		if score >= scores[right] {
			rank++
		}
	}
	if rank > 10 || scores[right] == 0 {
		return 0
	}
	return 1 / float64(rank)
}
