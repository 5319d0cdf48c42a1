package gnn

import "github.com/tphakala/simd/f32"

// An edgeSet is all the edges of one meaning, in one direction.
type edgeSet struct {
	to, from   int     // kinds of node
	neighbours [][]int // for each node of kind to, those that it hears from
}

// edgeSets is the length of what [Graph.edges] returns.
const edgeSets = 8

// edges returns the graph's four kinds of edge, each followed by its reverse.
func (g *Graph) edges() []edgeSet {
	mention := edgeSet{to: word, from: sentence}
	for _, w := range g.Words {
		mention.neighbours = append(mention.neighbours, w.mentions)
	}
	hold, cover, border := edgeSet{to: answer, from: word}, edgeSet{to: answer, from: sentence}, edgeSet{to: answer, from: sentence}
	for _, a := range g.Answers {
		var beside []int
		if a.Sentences.From > 0 {
			beside = append(beside, a.Sentences.From-1)
		}
		if a.Sentences.To < len(g.Sentences) {
			beside = append(beside, a.Sentences.To)
		}
		hold.neighbours = append(hold.neighbours, a.Words.indexes())
		cover.neighbours = append(cover.neighbours, a.Sentences.indexes())
		border.neighbours = append(border.neighbours, beside)
	}
	return []edgeSet{
		mention, mention.reverse(len(g.Sentences)),
		hold, hold.reverse(len(g.Words)),
		cover, cover.reverse(len(g.Sentences)),
		border, border.reverse(len(g.Sentences)),
	}
}

// reverse turns the edges round; senders is the number of nodes of kind e.from.
func (e edgeSet) reverse(senders int) edgeSet {
	neighbours := make([][]int, senders)
	for to, heard := range e.neighbours {
		for _, from := range heard {
			neighbours[from] = append(neighbours[from], to)
		}
	}
	return edgeSet{to: e.from, from: e.to, neighbours: neighbours}
}

func (r Range) indexes() []int {
	indexes := make([]int, r.Len())
	for i := range indexes {
		indexes[i] = r.From + i
	}
	return indexes
}

// A round of message passing has weights for each set of edges and each kind of node.
type round struct {
	queries, values [edgeSets]linear
	updates         [kinds]cell
}

// pass lets every node attend to its neighbours, and feeds what it hears to an LSTM
// cell. It returns the new states, and updates the cells' memory in place.
func (r *round) pass(edges []edgeSet, states, memory nodes) (next nodes) {
	for kind, update := range r.updates {
		for i, state := range states[kind] {
			message := make([]float32, len(state))
			for e, set := range edges {
				if set.to == kind {
					heard := pick(states[set.from], set.neighbours[i])
					f32.AddScaled(message, 1, r.values[e].apply(attend(r.queries[e].apply(state), heard, heard)))
				}
			}
			next[kind] = append(next[kind], plus(state, update.step(message, state, memory[kind][i])))
		}
	}
	return next
}

func pick(rows [][]float32, indexes []int) [][]float32 {
	picked := make([][]float32, len(indexes))
	for i, index := range indexes {
		picked[i] = rows[index]
	}
	return picked
}
