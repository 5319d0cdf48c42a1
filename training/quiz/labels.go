package main

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/protege-qg/protege/internal/quizdraft"
)

// worth is how usable a draft with each mark is. A letter names its main fault: it
// Leans on its page, is Garbled, Tests nothing, is Ambiguous, giVes itself away or has a wrong Key.
var worth = map[string]float64{"+": 1, "?": 0.5, "L": 0, "G": 0, "T": 0, "A": 0, "V": 0, "K": 0}

// eachLabelled visits the drafts that the file at path marks. Each of its lines is an ID and a mark.
func eachLabelled(pages []*quizdraft.Page, path string, visit func(p *quizdraft.Page, d quizdraft.Draft, mark string)) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	marks, found := map[string]string{}, 0
	for line := range strings.Lines(string(text)) {
		id, mark, _ := strings.Cut(strings.TrimSpace(line), " ")
		if _, ok := worth[mark]; !ok {
			return fmt.Errorf("%s: %q is not an ID and one of the marks + ? L G T A V K", path, line)
		}
		marks[id] = mark
	}
	for _, p := range pages {
		for id, d := range drafts(p) {
			if mark, ok := marks[id]; ok {
				delete(marks, id)
				visit(p, d, mark)
				found++
			}
		}
	}
	log.Printf("%d labels have a draft, and %d have none", found, len(marks))
	if found == 0 {
		return fmt.Errorf("%s marks no draft of these passages", path)
	}
	return nil
}
