package t5

import "github.com/protege-qg/protege/internal/attention"

// A Runner is the working memory of one thread. It is not safe for concurrent use.
type Runner struct {
	*Model
	scratch *region // the inputs and outputs of one call's graphs
	kernel  attention.Kernel
}

// NewRunner returns a runner, which must be closed.
func (m *Model) NewRunner() (*Runner, error) {
	// The encoder's worst case: its tokens, three biases, and keys and values.
	const tokens = 2 * MaxInput
	scratch, err := newRegion(4 * (tokens*m.width + 6*m.heads*MaxInput*MaxInput + tokens*m.depth*m.inner()))
	if err != nil {
		return nil, err
	}
	return &Runner{Model: m, scratch: scratch}, nil
}

// Close frees the runner's memory.
func (r *Runner) Close() error { return r.scratch.close() }
