package t5

// A Runner is the working memory of one thread. It is not safe for concurrent use.
type Runner struct {
	*Model
	scratch *region // the inputs and outputs of one call's graphs
}

// NewRunner returns a runner, which must be closed.
func (m *Model) NewRunner() (*Runner, error) {
	// The encoder's worst case: its tokens and three biases.
	scratch, err := newRegion(4 * (2*MaxInput*m.width + 6*m.heads*MaxInput*MaxInput))
	if err != nil {
		return nil, err
	}
	return &Runner{Model: m, scratch: scratch}, nil
}

// Close frees the runner's memory.
func (r *Runner) Close() error { return r.scratch.close() }
