// Command protege-fleet asks about more pages than one machine can: it queues
// them in a database, from which any number of workers take them.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/printable"
)

type commands struct {
	Database address `env:"PROTEGE_DATABASE" default:"protege-fleet.db" placeholder:"URL|PATH" help:"A postgres:// URL, or a SQLite file (default: protege-fleet.db)."`

	Submit submitCommand `cmd:"" help:"Queue documents."`
	Work   workCommand   `cmd:"" help:"Ask about queued documents, until stopped."`
	Status statusCommand `cmd:"" help:"Show the progress, the rate and the failures."`
	Export exportCommand `cmd:"" help:"Write the knowledge base to standard output."`
}

// An address says where the queue is.
type address string

// A console carries results on out, and progress and reasons on log.
type console struct {
	in       io.Reader
	out, log io.Writer
}

func (c *console) notef(format string, args ...any) { fmt.Fprintf(c.log, format+"\n", args...) }

// A password may be anywhere: in an argument given in the wrong place, or in a library's error.
var (
	passwordInURL     = regexp.MustCompile(`(://[^:/\s]*):\S*@`)
	passwordParameter = regexp.MustCompile(`(?i)(password\s*=\s*)('[^']*'|[^&\s]+)`)
)

// safeLog shows no password, and nothing from a page that could control the terminal.
type safeLog struct{ io.Writer }

func (l safeLog) Write(p []byte) (int, error) {
	text := passwordInURL.ReplaceAllString(string(p), "$1:xxxxx@")
	text = passwordParameter.ReplaceAllString(text, "${1}xxxxx")
	_, err := io.WriteString(l.Writer, printable.Text(text))
	return len(p), err
}

func main() {
	backend.AddSpare()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run runs a command line and returns its exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var cli commands
	c := &console{stdin, stdout, safeLog{stderr}}
	parser := kong.Must(&cli, kong.Name("protege-fleet"), kong.Writers(c.out, c.log), kong.Bind(c), kong.BindFor(ctx),
		kong.Description("Builds a knowledge base from many pages, with workers on one machine or many."))
	command, err := parser.Parse(args)
	if err != nil {
		c.notef("protege-fleet: %v\nRun `protege-fleet --help` for the commands.", err)
		return 2
	}
	switch err := command.Run(cli.Database); {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		c.notef("protege-fleet: interrupted")
		return 130
	default:
		c.notef("protege-fleet: %v", err)
		return 1
	}
}
