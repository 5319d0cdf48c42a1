package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"time"
)

//go:embed peer.py
var peerProgram string

// childVariable tells this program that it has been started for one trial.
const childVariable = "PROTEGE_BENCH_TRIAL"

// A trial is one system on one workload. It has a process of its own, so that its start and its
// memory can be measured. The process reads the trial as JSON, and prints any JSON value when it
// has written a question for the workload's first sentence, and then its result.
type trial struct {
	System  string
	Model   string
	Threads int
	Work    workload
	Repeats int // of which the fastest counts

	// For the peers:
	Ours    []string // Protege's questions, whose mean length they are held to
	Setting setting
	Folder  string
}

// A setting is one way to run a peer.
type setting struct {
	Workers, Batch int
	VocabularyMap  bool
}

func (s setting) String() string {
	if s == (setting{}) {
		return ""
	}
	scored := map[bool]string{true: "map", false: "no map"}[s.VocabularyMap]
	return fmt.Sprintf("%d × batch %d, %s", s.Workers, s.Batch, scored)
}

type result struct {
	Seconds   float64
	PeakMB    float64            // resident, in millions of bytes; 0 but on Linux
	Questions []string           // from Protege
	Rates     map[string]float64 // from the kernels, in billions of operations a second

	rate    float64 // prompts a second
	first   float64 // seconds from the process's start to its first question
	setting setting
}

// try runs a trial, unless one has failed already.
func (r *race) try(t trial) (res result) {
	if r.err != nil {
		return res
	}
	t.Model, t.Folder = r.Model, r.Work
	if res, r.err = t.run(r.Python); r.err != nil {
		r.err = fmt.Errorf("%s on %q: %w", t.System, t.Work.Name, r.err)
	}
	res.rate = float64(t.Work.questions()) / res.Seconds
	log.Printf("%6.2f s  %s, threads %d: %s %v", res.Seconds, t.System, t.Threads, t.Work.Name, t.Setting)
	return res
}

func (t trial) run(python string) (res result, err error) {
	input, err := json.Marshal(t)
	if err != nil {
		return res, err
	}
	cmd := exec.Command(python, "-c", peerProgram)
	if t.System == ours || t.System == kernels {
		cmd = exec.Command(os.Args[0])
	}
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	cmd.Env = append(os.Environ(), childVariable+"=1", "HF_HUB_DISABLE_PROGRESS_BARS=1", "TRANSFORMERS_VERBOSITY=error")
	output, err := cmd.StdoutPipe()
	if err != nil {
		return res, err
	}
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return res, err
	}
	replies := json.NewDecoder(output)
	err = replies.Decode(new(any))
	res.first, res.setting = time.Since(start).Seconds(), t.Setting
	if err == nil {
		err = replies.Decode(&res)
	}
	return res, errors.Join(cmd.Wait(), err)
}
