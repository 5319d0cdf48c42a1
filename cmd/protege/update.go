package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/kbfile"
	"github.com/protege-qg/protege/internal/printable"
	"github.com/protege-qg/protege/kb"
)

type updateCommand struct {
	KB     string   `arg:"" name:"kb" help:"The knowledge base, a .jsonl or .csv file. It is created if need be."`
	Files  []string `arg:"" name:"file" optional:"" help:"Files, folders or URLs: all of the site, or some of it."`
	Remove []string `placeholder:"SOURCE" sep:"none" help:"Mark this page's pairs stale. A deleted file is noticed without it."`
	selectionFlags
	modelFlags
	readFlags
}

func (u *updateCommand) Run(ctx context.Context, c *console) error {
	request, err := u.request()
	if err != nil {
		return err
	}
	file, err := u.openFile()
	if err != nil {
		return err
	}
	revision, failures := u.survey(ctx, c, file, u.Files)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, err := range failures {
		c.notef("protege: %v", err)
	}
	revision.Removed = append(revision.Removed, u.Remove...)
	if len(revision.Documents)+len(revision.Removed) == 0 && len(failures) > 0 {
		return errReported
	}
	revision.Checkpoint = file.Checkpoint

	base, report, err := u.update(ctx, c, file.Base, revision, request)
	if saveErr := file.Save(base); saveErr != nil {
		return saveErr
	}
	if printErr := c.printReport(u.KB, base, report); err == nil {
		err = printErr
	}
	c.noteMissing(base, revision.Missing)
	if err == nil && len(failures) > 0 {
		return errReported
	}
	return err
}

func (u *updateCommand) openFile() (*kbfile.File, error) {
	if len(u.Files)+len(u.Remove) == 0 {
		return nil, errors.New("name the knowledge base and then its pages, as in: protege update kb.jsonl site/")
	}
	file, err := kbfile.Open(u.KB)
	if err != nil {
		return nil, err
	}
	for _, source := range u.Remove {
		if !file.Knows(source) {
			return nil, fmt.Errorf("--remove: %s has no page %q; give the source as its pairs have it", u.KB, source)
		}
	}
	return file, nil
}

func (f readFlags) survey(ctx context.Context, c *console, file *kbfile.File, args []string) (kb.Revision, []error) {
	return file.Survey(args, func(arg string) iter.Seq2[document.Document, error] {
		return f.documents(ctx, c, []string{arg})
	})
}

// update first tries without a model, which is enough unless there is new text.
// If the model then fails to load, the pairs that are out of date are still marked.
func (u *updateCommand) update(ctx context.Context, c *console, base kb.Base, revision kb.Revision, request protege.Request) (kb.Base, kb.Report, error) {
	needsModel := errors.New("needs a model")
	marked, report, err := kb.Update(ctx, base, revision, func(context.Context, document.Document, []document.Passage, []kb.Pair) (_, _ []kb.Pair, _ error) {
		return nil, nil, needsModel
	})
	if !errors.Is(err, needsModel) {
		return marked, report, err
	}
	var logging sync.Mutex
	p, err := u.open(ctx, c, protege.Options{Observe: func(e protege.Event) {
		logging.Lock()
		defer logging.Unlock()
		if c.longDocuments(e); e.Stage == "select" {
			c.notef("%s: asked about %s", e.Source, printable.Count(e.Total, "passage"))
		}
	}})
	if err != nil {
		return marked, report, err
	}
	defer p.Close()
	return p.Update(ctx, base, revision, request)
}

// printReport lists the changes on the output, and sums them up in the log.
func (c *console) printReport(name string, base kb.Base, report kb.Report) error {
	var lines []byte
	list := func(change string, pairs []kb.Pair) {
		for _, p := range pairs {
			question, answer, _ := p.Published()
			if change == "conflict" {
				question = fmt.Sprintf("%s  %.100s", question, answer)
			}
			if p.Status != "" {
				question += " (" + string(p.Status) + ")"
			}
			lines = fmt.Appendf(lines, "%-8s  %s  %s  %s\n", change, printable.Line(p.ID), printable.Line(p.Source), printable.Line(question))
		}
	}
	list("added", report.Added)
	list("restored", report.Restored)
	list("stale", report.Stale)
	list("conflict", slices.Concat(report.Conflicts...))
	_, err := c.out.Write(lines)

	published := 0
	for _, p := range base.Pairs {
		if _, _, ok := p.Published(); ok {
			published++
		}
	}
	c.notef("%s: asked about %d of %s; %d added, %d stale, %d restored, %d moved; %d of %s published",
		name, report.Asked, printable.Count(report.Passages, "passage"), len(report.Added), len(report.Stale), len(report.Restored), len(report.Moved),
		published, printable.Count(len(base.Pairs), "pair"))
	if n := len(report.Conflicts); n > 0 {
		c.notef("%s: %s with conflicting answers; reject a pair, or give it an edited_question that names its subject", name, printable.Count(n, "question"))
	}
	return err
}

// noteMissing warns of published pairs whose files are gone from a folder that was not named.
func (c *console) noteMissing(base kb.Base, missing []string) {
	published := map[string]bool{}
	for _, p := range base.Pairs {
		if _, _, ok := p.Published(); ok {
			published[p.Source] = true
		}
	}
	if missing = slices.DeleteFunc(missing, func(source string) bool { return !published[source] }); len(missing) > 0 {
		c.notef("still published, though the file is gone: %s, such as %s; name the folder above, or use --remove", printable.Count(len(missing), "page"), missing[0])
	}
}
