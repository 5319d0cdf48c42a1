// Command protege writes the questions that a customer would ask of a page, with their answers.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/printable"
)

// A command's Run method may take a context.Context and a *console.
type commands struct {
	Ask        askCommand        `cmd:"" help:"Write questions, with quoted answers, for pages."`
	Update     updateCommand     `cmd:"" help:"Create a knowledge base, or bring it up to date with its pages."`
	Export     exportCommand     `cmd:"" help:"Write a knowledge base out for publishing, search or review."`
	Triples    triplesCommand    `cmd:"" help:"Write questions for the facts in a product table or a knowledge graph."`
	Paraphrase paraphraseCommand `cmd:"" help:"Write other wordings of a question."`
	Quiz       quizCommand       `cmd:"" help:"Make a quiz of seven types of question from pages."`
	Setup      setupCommand      `cmd:"" help:"Download and convert the models ahead of time, and repair the cache."`
	Metrics    metricsCommand    `cmd:"" help:"Score a file of questions for diversity, or against references."`
	Eval       evalCommand       `cmd:"" help:"Compare ways of writing questions on labelled passages, with intervals."`
}

// A console carries results on out, and progress and reasons on log.
type console struct {
	in       io.Reader
	out, log io.Writer
}

// notef writes a line to the log. Whatever a page or its name holds, it stays text.
func (c *console) notef(format string, args ...any) {
	fmt.Fprintln(c.log, printable.Text(fmt.Sprintf(format, args...)))
}

// errReported ends a command that has already said what went wrong.
var errReported = errors.New("reported")

const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func main() {
	backend.AddSpare()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(run(ctx, os.Args[1:], &console{os.Stdin, os.Stdout, os.Stderr}))
}

// run runs a command line and returns its exit status.
func run(ctx context.Context, args []string, c *console) int {
	parser := kong.Must(&commands{}, kong.Name("protege"), kong.Writers(c.out, c.log), kong.Bind(c), kong.BindFor(ctx),
		kong.Description("Protege writes the questions that a customer would ask of a page, each with its answer quoted from it."))
	command, err := parser.Parse(args)
	if err != nil {
		c.notef("protege: %v\nRun `protege --help` for the commands, or `protege COMMAND --help` for their options.", err)
		return exitUsage
	}
	switch err := command.Run(); {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		c.notef("protege: interrupted")
		return exitInterrupted
	case !errors.Is(err, errReported):
		c.notef("protege: %v", err)
	}
	return exitFailure
}
