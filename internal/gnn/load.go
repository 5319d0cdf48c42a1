package gnn

import (
	"fmt"

	"github.com/protege-qg/protege/internal/tensors"
)

const (
	encoderWidth = 384
	width        = 64 // of every node's state
	phraseWidth  = 48

	wordFeatures     = encoderWidth + 19
	sentenceFeatures = 19
	answerFeatures   = 15
)

// load reads a network from a safetensors file that training wrote.
func load(weights []byte) (*network, error) {
	file, err := tensors.Parse(weights)
	if err != nil {
		return nil, fmt.Errorf("reading the graph model: %w", err)
	}
	r := reader{file}
	n := &network{
		wordIn:        r.linear("word_in", wordFeatures, width),
		sentenceIn:    r.linear("sentence_in", 3*width+sentenceFeatures, width),
		answerIn:      r.linear("answer_in", 3*width+answerFeatures, width),
		wordLSTM:      r.biLSTM("word_lstm", width),
		sentenceLSTM:  r.biLSTM("sentence_lstm", width),
		context:       r.biLSTM("context", 3*width),
		answerKey:     r.linear("answer_key", width, width),
		answerHidden:  r.linear("answer_hidden", width, width),
		answerOut:     r.linear("answer_out", width, 1),
		goodHidden:    r.linear("good_hidden", width, width),
		goodOut:       r.linear("good_out", width, 1),
		phraseKey:     r.linear("phrase_key", width, phraseWidth),
		phraseFirst:   r.linear("phrase_first", width, phraseWidth),
		phraseLast:    r.linear("phrase_last", width, phraseWidth),
		phraseOut:     r.linear("phrase_out", phraseWidth, 1),
		phraseLengths: file.Vector("phrase_lengths", maxPhrase*phraseWidth),
	}
	for i := 0; file.Has(fmt.Sprintf("rounds.%d.queries.0.bias", i)); i++ {
		n.rounds = append(n.rounds, r.round(fmt.Sprintf("rounds.%d", i)))
	}
	if err := file.Err(); err != nil {
		return nil, fmt.Errorf("reading the graph model: %w", err)
	}
	return n, nil
}

// A reader finds layers under the names that PyTorch gives them.
type reader struct{ file *tensors.File }

func (r reader) named(weight, bias string, inputs, outputs int) linear {
	return linear{r.file.Matrix(weight, outputs, inputs).Data, r.file.Vector(bias, outputs)}
}

func (r reader) linear(name string, inputs, outputs int) linear {
	return r.named(name+".weight", name+".bias", inputs, outputs)
}

func (r reader) cell(name, layer string, inputs, hidden int) cell {
	return cell{
		input:  r.named(name+".weight_ih"+layer, name+".bias_ih"+layer, inputs, 4*hidden),
		hidden: r.named(name+".weight_hh"+layer, name+".bias_hh"+layer, hidden, 4*hidden),
	}
}

func (r reader) biLSTM(name string, inputs int) biLSTM {
	return biLSTM{r.cell(name+".ahead", "_l0", inputs, width/2), r.cell(name+".back", "_l0", inputs, width/2)}
}

func (r reader) round(name string) (one round) {
	for e := range edgeSets {
		one.queries[e] = r.linear(fmt.Sprintf("%s.queries.%d", name, e), width, width)
		one.values[e] = r.linear(fmt.Sprintf("%s.values.%d", name, e), width, width)
	}
	for kind := range kinds {
		one.updates[kind] = r.cell(fmt.Sprintf("%s.updates.%d", name, kind), "", width, width)
	}
	return one
}
