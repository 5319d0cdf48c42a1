package main

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/models"
)

func (c *console) isTerminal() bool {
	file, ok := c.log.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// downloads shows first use: a bar on a terminal, and elsewhere a line for each task.
func (c *console) downloads() func(models.Progress) {
	var task string
	var bar *progressbar.ProgressBar
	return func(p models.Progress) {
		if p.Task != task {
			task, bar = p.Task, nil
			switch {
			case p.Total == 0:
				c.notef("%s", task)
			case !c.isTerminal():
				c.notef("%s (%.1f MB)", task, float64(p.Total)/1e6)
			default:
				bar = progressbar.NewOptions64(p.Total, progressbar.OptionSetWriter(c.log), progressbar.OptionSetDescription(task),
					progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionSetWidth(10),
					progressbar.OptionThrottle(200*time.Millisecond), progressbar.OptionOnCompletion(func() { fmt.Fprintln(c.log) }))
			}
		}
		if bar != nil {
			_ = bar.Set64(p.Done) // it fails only if the terminal has gone
		}
	}
}

// longDocuments shows how far a document has got, if it takes several rounds.
func (c *console) longDocuments(e protege.Event) {
	if e.Stage == "generate" && e.Done < e.Total {
		c.notef("%s: %d of %d passages", e.Source, e.Done, e.Total)
	}
}
