package gnn

import (
	"context"
	"fmt"
	"slices"
	"sort"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/bert"
	"github.com/protege-qg/protege/internal/words"
)

const (
	topicTokens  = 40  // of the title and the heading, which open every window
	windowTokens = 400 // of the passage; a longer one is encoded a window at a time
)

// Build returns the graph of a passage, with word vectors from the frozen encoder.
// A passage with no words gives a graph with no nodes.
func Build(ctx context.Context, encoder *bert.MiniLM, passage document.Passage) (*Graph, error) {
	g := outline(passage)
	if len(g.Words) == 0 {
		return g, nil
	}
	topic := passage.Heading + "\n" + passage.Title
	topicVector, err := g.encode(ctx, encoder, topic)
	if err != nil {
		return nil, fmt.Errorf("encoding the passage: %w", err)
	}
	g.describeSentences(topicVector)
	g.describeWords(words.Content(topic))
	g.describeAnswers()
	return g, nil
}

// encode gives each word the mean state of its tokens. It returns that of the
// topic's tokens, or nil if there are none.
func (g *Graph) encode(ctx context.Context, encoder *bert.MiniLM, topic string) ([]float32, error) {
	opening := encoder.Tokenizer.Split(topic)
	opening = opening[:min(len(opening), topicTokens)]
	start, end := g.Sentences[0].Span.Start, g.Sentences[len(g.Sentences)-1].Span.End
	tokens, width := encoder.Tokenizer.Split(g.text[start:end]), encoder.Encoder.Width

	var states [][]float32
	var topicVector []float32
	for window := range slices.Chunk(tokens, windowTokens) {
		ids, _ := encoder.Tokenizer.Join(encoder.Encoder.MaxTokens, slices.Concat(opening, window), nil)
		flat, err := encoder.Encoder.Run(ctx, ids, nil)
		if err != nil {
			return nil, err
		}
		rows := slices.Collect(slices.Chunk(flat, width))[1 : len(ids)-1] // less [CLS] and [SEP]
		if len(opening) > 0 {
			topicVector = mean(rows[:len(opening)])
		}
		states = append(states, rows[len(opening):]...)
	}

	for i, w := range g.Words {
		from := sort.Search(len(tokens), func(t int) bool { return start+tokens[t].End > w.Span.Start })
		to := sort.Search(len(tokens), func(t int) bool { return start+tokens[t].Start >= w.Span.End })
		if from < to {
			g.Words[i].Features = mean(states[from:to])
		} else { // the tokenizer drops some characters
			g.Words[i].Features = make([]float32, width)
		}
	}
	return topicVector, nil
}
