package eval

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
)

// A Report compares systems on the same passages.
type Report struct {
	File     string   `json:"file"`
	Passages int      `json:"passages"`
	Seed     uint64   `json:"seed"`
	K        int      `json:"k"`
	Model    string   `json:"model,omitempty"`
	Results  []Result `json:"results"`
}

// A Result is how one system did, and what it wrote.
type Result struct {
	System    string     `json:"system"`
	Estimates []Estimate `json:"scores"`
	Outputs   []Output   `json:"outputs"`
}

// WriteTable writes a column for each system and a row for each score.
func (r Report) WriteTable(out io.Writer) error {
	table := fmt.Sprintf("%s: %d passages, seed %d, k = %d", r.File, r.Passages, r.Seed, r.K)
	if r.Model != "" {
		table += ", model " + r.Model
	}
	table += "\nmean [95% interval] (passages); entropy is in bits; diversity is of the sets that have k questions\n\n"
	for _, result := range r.Results {
		table += "\t" + result.System
	}
	for _, row := range r.rows() {
		table += "\n" + row.Name
		for _, result := range r.Results {
			table += "\t" + result.cell(row.Name)
		}
	}
	table += "\n"
	for _, result := range r.Results {
		table += result.refusals()
	}
	w := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	if _, err := io.WriteString(w, table); err != nil {
		return err
	}
	return w.Flush()
}

// rows returns each score that any system has.
func (r Report) rows() []Estimate {
	var rows []Estimate
	for _, result := range r.Results {
		for _, e := range result.Estimates {
			if find(rows, e.Name) < 0 {
				rows = append(rows, e)
			}
		}
	}
	slices.SortStableFunc(rows, byKind)
	return rows
}

func find(estimates []Estimate, name string) int {
	return slices.IndexFunc(estimates, func(e Estimate) bool { return e.Name == name })
}

// Get returns the named estimate. It rests on no passages if there is none.
func (r Result) Get(name string) Estimate {
	if i := find(r.Estimates, name); i >= 0 {
		return r.Estimates[i]
	}
	return Estimate{}
}

func (r Result) cell(name string) string {
	e := r.Get(name)
	if e.Passages == 0 {
		return "-"
	}
	return fmt.Sprintf("%.3f [%.3f, %.3f] (%d)", e.Value, e.Low, e.High, e.Passages)
}

func (r Result) refusals() string {
	refused := slices.DeleteFunc(slices.Clone(r.Outputs), func(o Output) bool { return o.Refused == "" })
	if len(refused) == 0 {
		return ""
	}
	return fmt.Sprintf("\n%s refused %d of the passages, which count as having no questions. The first: %q\n", r.System, len(refused), refused[0].Refused)
}
