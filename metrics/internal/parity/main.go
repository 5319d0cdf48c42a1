//go:build unix

// Command parity checks the metrics against the Python packages that define them, for
// value and for CPU time, and fails if a value differs. Times are for one pass over the pairs;
// sentence BLEU makes one under each smoothing.
//
//	go run ./metrics/internal/parity [-python PATH] [-bertscore] PAIRS
//
// Each line of PAIRS is {"candidate": "...", "reference": "..."}. Python needs sacrebleu,
// rouge-score and nltk, and bert-score for -bertscore.
package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"syscall"
	"time"
)

//go:embed reference.py
var script string

type pair struct {
	Candidate string `json:"candidate"`
	Reference string `json:"reference"`
}

// A result is what one side made of the pairs.
type result struct {
	Package string
	Values  []float64
	Seconds float64
}

func main() {
	log.SetFlags(0)
	python := flag.String("python", "python3", "the Python interpreter")
	model := flag.Bool("bertscore", false, "check BERTScore in place of the pure metrics")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: parity [-python PATH] [-bertscore] PAIRS")
	}
	metrics := pure
	if *model {
		metrics = []metric{{"BERTScore", 1e-3, false, bertScore}}
	}
	if err := run(context.Background(), *python, flag.Arg(0), metrics); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, python, path string, metrics []metric) error {
	pairs, err := read(path)
	if err != nil {
		return err
	}
	const row = "%-14v %-18v %6v %11v %9v %9v %7v\n"
	fmt.Printf(row, "metric", "reference", "pairs", "difference", "Python ms", "Go ms", "ratio")
	var faults []error
	for _, m := range metrics {
		pairs := m.comparable(pairs)
		theirs, err := inPython(ctx, python, m.name, pairs)
		if err != nil {
			return err
		}
		ours, err := inGo(m, pairs)
		if err != nil {
			return err
		}
		worst := 0.0
		for i, value := range ours.Values {
			difference := math.Abs(value - theirs.Values[i])
			if worst = max(worst, difference); !(difference <= m.tolerance) {
				faults = append(faults, fmt.Errorf("%s of %q is %v, want %v", m.name, pairs[i%len(pairs)], value, theirs.Values[i]))
			}
		}
		fmt.Printf(row, m.name, theirs.Package, len(pairs), fmt.Sprintf("%.1e", worst), tenths(1000*theirs.Seconds),
			tenths(1000*ours.Seconds), tenths(theirs.Seconds/ours.Seconds))
	}
	return errors.Join(faults...)
}

func tenths(x float64) string { return fmt.Sprintf("%.1f", x) }

func read(path string) ([]pair, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var pairs []pair
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var p pair
		if err := decoder.Decode(&p); err != nil {
			return nil, fmt.Errorf("%s: pair %d: %w", path, len(pairs)+1, err)
		}
		pairs = append(pairs, p)
	}
	if len(pairs) == 0 {
		return nil, fmt.Errorf("%s has no pairs", path)
	}
	return pairs, nil
}

// inPython starts an interpreter for each metric, so that none gains from the tokens
// that sacreBLEU cached for another. The time leaves out starting it.
func inPython(ctx context.Context, python, name string, pairs []pair) (result, error) {
	input, err := json.Marshal(pairs)
	if err != nil {
		return result{}, err
	}
	cmd := exec.CommandContext(ctx, python, "-c", script, name)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return result{}, fmt.Errorf("%s: %w", python, err)
	}
	var r result
	err = json.Unmarshal(output, &r)
	return r, err
}

// inGo repeats a quick metric until the clock can tell, and the garbage collector has
// had its share. No metric keeps anything between passes.
func inGo(m metric, pairs []pair) (r result, err error) {
	start := cpuTime()
	for passes := 1.0; ; passes++ {
		if r.Values, err = m.score(pairs); err != nil {
			return r, err
		}
		if spent := cpuTime() - start; spent > 200*time.Millisecond {
			r.Seconds = spent.Seconds() / passes
			return r, nil
		}
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
