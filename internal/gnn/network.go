package gnn

import (
	"slices"

	"github.com/tphakala/simd/f32"

	"github.com/protege-qg/protege/internal/tensors"
)

// The kinds of node.
const (
	word = iota
	sentence
	answer
	kinds
)

// nodes holds a vector for each node of each kind.
type nodes [kinds][][]float32

// A network scores the candidate answers of a [Graph]. It mirrors
// training/protege_training/cagnn/model.py, and is safe for concurrent use.
type network struct {
	wordIn, sentenceIn, answerIn    linear
	wordLSTM, sentenceLSTM, context biLSTM
	rounds                          []round

	answerKey, answerHidden, answerOut            linear
	goodHidden, goodOut                           linear
	phraseKey, phraseFirst, phraseLast, phraseOut linear
	phraseLengths                                 []float32 // [maxPhrase, width of phraseFirst]
}

// Scores are probabilities.
type Scores struct {
	Answers []float32   // that a question would be written for each of Graph.Answers
	Good    []float32   // that the generator would make a good pair of each
	Phrases [][]float32 // that a question would be written for the words i to i+n, at [i][n]
}

// score runs the network on g, which must have nodes, given the encoder's vector for each word.
func (n *network) score(g *Graph, vectors [][]float32) Scores {
	states := n.encode(g, vectors)
	states[sentence] = n.coattend(states[sentence], states[answer])
	edges := g.edges()
	var memory nodes
	for kind := range memory {
		for _, state := range states[kind] {
			memory[kind] = append(memory[kind], make([]float32, len(state)))
		}
	}
	for _, r := range n.rounds {
		states = r.pass(edges, states, memory)
	}
	return Scores{Answers: g.marginals(n.scoreAnswers(states)), Good: n.scoreGood(states), Phrases: n.scorePhrases(g, states)}
}

// encode returns the paper's W0, c0 and a0.
func (n *network) encode(g *Graph, vectors [][]float32) (states nodes) {
	for i, w := range g.Words {
		states[word] = append(states[word], relu(n.wordIn.apply(vectors[i], w.features)))
	}
	states[word] = plusEach(states[word], n.wordLSTM.apply(states[word]))
	for _, s := range g.Sentences {
		states[sentence] = append(states[sentence], relu(n.sentenceIn.apply(summary(states[word], s.Words), s.features)))
	}
	states[sentence] = plusEach(states[sentence], n.sentenceLSTM.apply(states[sentence]))
	for _, a := range g.Answers {
		states[answer] = append(states[answer], relu(n.answerIn.apply(summary(states[sentence], a.Sentences), a.features)))
	}
	return states
}

// summary joins the first, the last and the mean of the rows r.
func summary(rows [][]float32, r Range) []float32 {
	return slices.Concat(rows[r.From], rows[r.To-1], mean(rows[r.From:r.To]))
}

func plusEach(a, b [][]float32) [][]float32 {
	for i := range a {
		a[i] = plus(a[i], b[i])
	}
	return a
}

// coattend returns the context in the light of the answers, by equations 1 to 5:
//
//	M = c0ᵀ·a0;  A′ = c0·softmax(M);  c1′ = [a0; A′]·softmax(Mᵀ);  C1 = LSTM(c0, c1′)
func (n *network) coattend(context, answers [][]float32) [][]float32 {
	joined := make([][]float32, len(answers))
	for i, a := range answers {
		joined[i] = slices.Concat(a, attend(a, context, context))
	}
	inputs := make([][]float32, len(context))
	for i, c := range context {
		inputs[i] = slices.Concat(c, attend(c, answers, joined))
	}
	return plusEach(n.context.apply(inputs), context)
}

// scoreAnswers is equation 6 before its sigmoid, aᵀ·V·c, where c is the mean of the
// sentences, with a term for the answer alone.
func (n *network) scoreAnswers(states nodes) []float32 {
	key := n.answerKey.apply(mean(states[sentence]))
	scores := make([]float32, len(states[answer]))
	for i, a := range states[answer] {
		scores[i] = tensors.Dot(a, key)/float32(len(key)) + n.answerOut.apply(relu(n.answerHidden.apply(a)))[0]
	}
	return scores
}

func (n *network) scoreGood(states nodes) []float32 {
	scores := make([]float32, len(states[answer]))
	for i, a := range states[answer] {
		scores[i] = sigmoid(n.goodOut.apply(relu(n.goodHidden.apply(a)))[0])
	}
	return scores
}

// scorePhrases is equation 6, L = sigmoid(aᵀ·V·c). A phrase is encoded from its first word, its last
// and its length, and its context is its sentence.
func (n *network) scorePhrases(g *Graph, states nodes) [][]float32 {
	lasts := make([][]float32, len(g.Words))
	for i, w := range states[word] {
		lasts[i] = n.phraseLast.apply(w)
	}
	scores := make([][]float32, len(g.Words))
	for s, node := range g.Sentences {
		key := n.phraseKey.apply(states[sentence][s])
		for i := node.Words.From; i < node.Words.To; i++ {
			first := n.phraseFirst.apply(states[word][i])
			for more := range g.Words[i].reach {
				phrase := plus(first, lasts[i+more])
				f32.AddScaled(phrase, 1, n.phraseLengths[more*len(first):(more+1)*len(first)])
				relu(phrase)
				scores[i] = append(scores[i], sigmoid(tensors.Dot(phrase, key)/float32(len(key))+n.phraseOut.apply(phrase)[0]))
			}
		}
	}
	return scores
}
