package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/document/read"
	"github.com/protege-qg/protege/internal/evidence"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/selectkb"
)

// readJudged returns the judged pairs on webfaq-train and on webfaq-dev.
func readJudged(path string) (train, dev []pair, err error) {
	type row struct {
		Split, System, Passage, Title, Heading, Context, Question, Answer, Marks string
		Logp                                                                     float64
	}
	rows, err := readLines[row](path)
	for _, r := range rows {
		page := r.Passage[:max(0, strings.LastIndex(r.Passage, "-"))]
		seen := evidence.Pair{Question: r.Question, Answer: r.Answer, Title: r.Title, Heading: r.Heading, LogProb: r.Logp}
		p := pair{seen, r.Context, r.Marks, r.System, page}
		switch {
		case r.Split == "train":
			train = append(train, p)
		case r.System != "stock": // an untrained generator's faults are not a user's
			dev = append(dev, p)
		}
	}
	return train, dev, err
}

// readArticles returns the judged pairs on whole pages, by split. The pages' text is their publishers',
// so a quote is recorded as its length and checksum, and looked for in the page.
func readArticles(path, folder string) (map[string][]pair, error) {
	type row struct {
		Page, Split, Question, Marks string
		Length                       int
		CRC                          uint32
		Logp                         float64
	}
	rows, err := readLines[row](path)
	if err != nil {
		return nil, err
	}
	pairs, pages, lost := map[string][]pair{}, map[string][]document.Passage{}, 0
	for _, r := range rows {
		if pages[r.Page] == nil {
			doc, err := read.File(filepath.Join(folder, r.Page))
			if err != nil {
				return nil, err
			}
			pages[r.Page] = doc.Passages()
		}
		p, quote, ok := find(pages[r.Page], r.Length, r.CRC)
		if !ok {
			lost++
			continue
		}
		system := "articles"
		if r.Question == "" { // the page's own
			system = "page"
			r.Question, _, _ = p.Asked()
		}
		seen := evidence.Pair{Question: r.Question, Answer: quote, Title: p.Title, Heading: p.Heading, LogProb: r.Logp}
		pairs[r.Split] = append(pairs[r.Split], pair{seen, p.Text, r.Marks, system, r.Page})
	}
	log.Printf("found the quotes of %d of %d pairs on the articles", len(rows)-lost, len(rows))
	return pairs, nil
}

func find(passages []document.Passage, length int, crc uint32) (_ document.Passage, quote string, ok bool) {
	for _, p := range passages {
		for text := []byte(p.Text); len(text) >= length; text = text[1:] {
			if crc32.ChecksumIEEE(text[:length]) == crc {
				return p, string(text[:length]), true
			}
		}
	}
	return document.Passage{}, "", false
}

// screened returns the pairs that would reach a selector.
func screened(pairs []pair) []pair {
	return slices.DeleteFunc(pairs, func(p pair) bool {
		kept, _ := selectkb.Screen([]selectkb.Candidate{{
			Pair:    kb.Pair{Question: p.Question, Answer: p.Answer, Start: strings.Index(p.Passage, p.Answer)},
			Passage: &document.Passage{Title: p.Title, Heading: p.Heading, Text: p.Passage},
		}})
		return len(kept) == 0
	})
}

// readLines reads JSON Lines, which are gzipped if path ends in .gz.
func readLines[T any](path string) (rows []T, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var r io.Reader = bytes.NewReader(data)
	if filepath.Ext(path) == ".gz" {
		if r, err = gzip.NewReader(r); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	for lines := json.NewDecoder(r); lines.More(); {
		var row T
		if err := lines.Decode(&row); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", path, len(rows)+1, err)
		}
		rows = append(rows, row)
	}
	return rows, nil
}
