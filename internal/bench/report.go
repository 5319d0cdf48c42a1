package main

import (
	"fmt"
	"io"
	"strings"
)

// A report is all that a race measured. Its first two rows are the corpus and the page,
// and its last is the corpus on one thread.
type report struct {
	model                string
	rows                 []row
	long, torch, kernels result
}

func (rep report) print(w io.Writer) {
	header(w, rep.model, "Threads", "Questions", "Protege, s", "CTranslate2, s", "Ratio", "Its workers and batch")
	for _, r := range rep.rows {
		fmt.Fprintf(w, "| %s | %d | %d | %.2f | %.2f | %.1f | %v |\n",
			r.work.Name, r.threads, len(r.ours.Questions), r.ours.Seconds, r.peer.Seconds, r.peer.Seconds/r.ours.Seconds, r.peer.setting)
	}

	corpus, page := rep.rows[0], rep.rows[1]
	header(w, "The corpus", "Questions a second", "First question from a cold start, s", "Peak memory, MB")
	for i, res := range []result{corpus.ours, corpus.peer, rep.torch} {
		name := []string{"Protege", "CTranslate2", "PyTorch, float32"}[i]
		fmt.Fprintf(w, "| %s | %.1f | %.2f | %.0f |\n", name, res.rate, res.first, res.PeakMB)
	}

	header(w, "The page", "Seconds", "Pages a core-hour", "Peak memory, MB")
	for i, res := range []result{page.ours, rep.long, page.peer} {
		name := []string{"Protege", "Protege, on the page ten times over", "CTranslate2 and PyTorch"}[i]
		fmt.Fprintf(w, "| %s | %.2f | %.0f | %.0f |\n", name, res.Seconds, 3600/res.Seconds/float64(page.threads), res.PeakMB)
	}

	header(w, "On one thread", "Billion operations a second", "Share")
	for _, name := range []string{peakRate, encoderRate, decoderRate} {
		fmt.Fprintf(w, "| %s | %.0f | %.0f%% |\n", name, rep.kernels.Rates[name], 100*rep.kernels.Rates[name]/rep.kernels.Rates[peakRate])
	}

	fmt.Fprintf(w, "\nThe long page takes %.1f times the time and %.2f times the memory.\n", rep.long.Seconds/page.ours.Seconds, rep.long.PeakMB/page.ours.PeakMB)
	if corpus.threads > 1 {
		alone := rep.rows[len(rep.rows)-1]
		fmt.Fprintf(w, "%d threads are %.2f times as fast as one on the corpus.\n", corpus.threads, alone.ours.Seconds/corpus.ours.Seconds)
	}
}

func header(w io.Writer, names ...string) {
	fmt.Fprintf(w, "\n| %s |\n%s|\n", strings.Join(names, " | "), strings.Repeat("|---", len(names)))
}
