// Command passages writes the passages of pages in the format of internal/dataset, so that
// questions can be drafted and judged on them. An ID changes only if its passage's text does.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"log"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/protege-qg/protege/document/read"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: passages PAGE... > passages.jsonl")
	}
	out := json.NewEncoder(os.Stdout)
	for doc, err := range read.All(context.Background(), os.Args[1:], read.Options{}) {
		if err != nil {
			log.Fatal(err)
		}
		for _, p := range doc.Passages() {
			var sentences [][2]int
			for _, s := range p.Sentences {
				sentences = append(sentences, [2]int{utf8.RuneCountInString(p.Text[:s.Start]), utf8.RuneCountInString(p.Text[:s.End])})
			}
			id := fmt.Sprintf("%s-%08x", filepath.Base(doc.ID), crc32.ChecksumIEEE([]byte(p.Heading+"\n"+p.Text)))
			if err := out.Encode(map[string]any{"id": id, "title": p.Title, "heading": p.Heading, "context": p.Text, "sentences": sentences}); err != nil {
				log.Fatal(err)
			}
		}
	}
}
