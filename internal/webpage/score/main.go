// Score measures how well the main text of web pages is found. For each NAME.html or
// NAME.html.gz in a folder that has a reference text NAME.txt, it prints the precision,
// recall and F1 of the words read, as a bag and in lower case. Then it prints the mean F1
// of each kind of page, which is the part of NAME before the first hyphen, and of all.
//
//	go run ./internal/webpage/score FOLDER
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/protege-qg/protege/document/read"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: score FOLDER")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(folder string) error {
	files, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	scores := map[string][]float64{}
	for _, file := range files {
		name, isPage := strings.CutSuffix(strings.TrimSuffix(file.Name(), ".gz"), ".html")
		reference, err := os.ReadFile(filepath.Join(folder, name+".txt"))
		if !isPage || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		doc, readErr := read.File(filepath.Join(folder, file.Name()))
		if err := errors.Join(err, readErr); err != nil {
			return err
		}
		precision, recall, f1 := compare(doc.Text, string(reference))
		fmt.Printf("%-45s P %.3f  R %.3f  F1 %.3f\n", name, precision, recall, f1)
		kind, _, _ := strings.Cut(name, "-")
		scores[kind], scores["(all)"] = append(scores[kind], f1), append(scores["(all)"], f1)
	}
	if len(scores) == 0 {
		return fmt.Errorf("%s has no NAME.html with a NAME.txt beside it", folder)
	}
	for _, kind := range slices.Sorted(maps.Keys(scores)) {
		sum := 0.0
		for _, f1 := range scores[kind] {
			sum += f1
		}
		fmt.Printf("%-12s %3d pages  mean F1 %.3f\n", kind, len(scores[kind]), sum/float64(len(scores[kind])))
	}
	return nil
}

func compare(text, reference string) (precision, recall, f1 float64) {
	got, want := split(text), split(reference)
	unmatched := map[string]int{}
	for _, word := range want {
		unmatched[word]++
	}
	shared := 0.0
	for _, word := range got {
		if unmatched[word] > 0 {
			unmatched[word]--
			shared++
		}
	}
	if shared == 0 {
		return 0, 0, 0
	}
	return shared / float64(len(got)), shared / float64(len(want)), 2 * shared / float64(len(got)+len(want))
}

// split cuts at everything but letters and digits, as extraction benchmarks do.
func split(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
