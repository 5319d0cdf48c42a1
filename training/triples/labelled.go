package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/dataset"
	"github.com/protege-qg/protege/internal/facts"
	"github.com/protege-qg/protege/internal/wording"
	"github.com/protege-qg/protege/triples"
)

// eachLine hands use the cells, between bars, of each line of a file.
func eachLine(path string, use func(number int, cells []string) error) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for i, line := range strings.Split(string(data), "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if err := use(i+1, strings.Split(line, " | ")); err != nil {
			return fmt.Errorf("%s, line %d: %w", path, i+1, err)
		}
	}
	return nil
}

type tablesCommand struct {
	File string `arg:"" help:"Runs of 'subject | predicate | object', each followed by its '? answer | question'."`
}

func (c tablesCommand) Run(out io.Writer) error {
	var run []triples.Triple
	asked := false
	return eachLine(c.File, func(number int, cells []string) error {
		answer, asks := strings.CutPrefix(cells[0], "? ")
		switch {
		case asks && len(cells) == 2:
			asked = true
			set := triples.Set{Source: fmt.Sprint("table-", number), Triples: run, Answers: []string{answer}}
			return writeItem(out, item{set, cells[1]})
		case !asks && len(cells) == 3:
			if asked {
				run, asked = nil, false
			}
			run = append(run, triples.Triple{Subject: cells[0], Predicate: cells[1], Object: cells[2]})
			return nil
		}
		return fmt.Errorf("%q is neither a fact nor a question", strings.Join(cells, " | "))
	})
}

// writeItem writes the passage of an item, unless the product would refuse its question.
func writeItem(out io.Writer, it item) error {
	if it.Check() != nil || facts.GivesAway(it.Set, it.Question) || !facts.Names(it.Set, it.Question) {
		return nil //nolint:nilerr // a faulty label is left out
	}
	return it.write(out)
}

type wordingsCommand struct {
	File string `arg:"" help:"Lines of 'question | wording | wording'."`
	Set  string `arg:"" help:"The passages that hold the questions which the file gives by their hashes."`
}

// hashed returns a data set's questions by the keys that stand for them: "#" and the start of
// their SHA-256. The project's files hold no text of a data set.
func hashed(path string) (map[string]string, error) {
	passages, err := dataset.Read(path)
	questions := map[string]string{}
	for _, p := range passages {
		for _, qa := range p.QAs {
			sum := sha256.Sum256([]byte(qa.Question))
			questions[fmt.Sprintf("#%x", sum[:6])] = qa.Question
		}
	}
	return questions, err
}

// Run writes two passages a line: for its question, and for one of its wordings.
func (c wordingsCommand) Run(out io.Writer) error {
	const typedShare = 0.1 // of passages: as typed into a search box
	questions, err := hashed(c.Set)
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(0, 0))
	return eachLine(c.File, func(number int, all []string) error {
		if len(all) < 2 {
			return fmt.Errorf("%q has no wording", all[0])
		}
		if key := all[0]; strings.HasPrefix(key, "#") {
			if all[0] = questions[key]; all[0] == "" {
				return fmt.Errorf("%s has no question %s", c.Set, key)
			}
		}
		for _, i := range []int{0, 1 + random.IntN(len(all)-1)} {
			question := all[i]
			if random.Float64() < typedShare {
				question = strings.ToLower(question[:1]) + strings.TrimSuffix(question[1:], "?")
			}
			var qas []qa
			for _, other := range slices.Concat(all[:i], all[i+1:]) {
				qas = append(qas, qa{Question: other, Prompt: wording.Form(question, other)})
			}
			p := wording.Passage(question)
			if err := write(out, fmt.Sprint("wording-", number, "-", i), p, document.Span{End: len(p.Text)}, qas...); err != nil {
				return err
			}
		}
		return nil
	})
}
