package protege

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/kb"
	"github.com/protege-qg/protege/metrics"
	"github.com/protege-qg/protege/selectkb"
)

// A Request says which pairs to return. Its zero value asks for every pair that is good and new.
type Request = selectkb.Request

// passagesPerThread is how much of a long document goes to the Generator at once: enough to keep
// its batches full, and little enough to report progress and to bound memory.
const passagesPerThread = 48

// Ask returns the pairs of one document. A document with nothing to ask about is no error:
// [Result.Summary] says why it has no pairs.
func (p *Protege) Ask(ctx context.Context, doc document.Document, request Request) (Result, error) {
	if err := doc.Check(); err != nil {
		return Result{Document: doc}, about(doc, err)
	}
	return p.ask(ctx, doc, doc.Passages(), request)
}

// ask is Ask for some of a document's passages.
func (p *Protege) ask(ctx context.Context, doc document.Document, passages []document.Passage, request Request) (Result, error) {
	if err := request.Validate(); err != nil {
		return Result{Document: doc}, err
	}
	var result Result
	err := p.call(ctx, func(ctx context.Context) (err error) {
		result, err = p.run(ctx, doc, passages, request)
		return err
	})
	if err != nil {
		return Result{Document: doc}, about(doc, err)
	}
	return result, nil
}

// call does work if there is room for another call, and ends it if p is closed.
func (p *Protege) call(ctx context.Context, work func(context.Context) error) error {
	select {
	case p.calls <- struct{}{}:
		defer func() { <-p.calls }()
	default:
		return fmt.Errorf("%w: the limit is %d; try again, or raise Options.MaxCalls", ErrBusy, cap(p.calls))
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.closed, cancel)()

	err := cmp.Or(p.closed.Err(), ctx.Err())
	if err == nil {
		err = work(ctx)
	}
	if err != nil && p.closed.Err() != nil {
		return ErrClosed
	}
	return err
}

func about(doc document.Document, err error) error {
	return fmt.Errorf("%s: %w", cmp.Or(doc.ID, "document"), err)
}

// run takes passages through the stages.
func (p *Protege) run(ctx context.Context, doc document.Document, passages []document.Passage, request Request) (Result, error) {
	var candidates []selectkb.Candidate
	progress := Event{Source: doc.ID, Total: len(passages)}
	for chunk := range slices.Chunk(passages, passagesPerThread*p.threads) {
		progress.Done += len(chunk)
		more, err := p.propose(ctx, chunk, progress)
		if err != nil {
			return Result{}, err
		}
		candidates = append(candidates, more...)
	}

	start := time.Now()
	sound, faulty := selectkb.Screen(candidates)
	sound, others := ofKind(sound, request.Kind)
	selected, err := p.selector.Select(ctx, sound, request)
	if err != nil {
		return Result{}, err
	}
	progress.Stage = "select"
	p.report(ctx, progress, start)

	result := Result{Document: doc, Pairs: selected.Pairs, Dropped: slices.Concat(faulty, others, selected.Dropped), Passages: len(passages)}
	err = p.finish(ctx, &result, passages, request)
	return result, err
}

// finish gives the chosen pairs their IDs, their wordings and their scores as a set.
func (p *Protege) finish(ctx context.Context, result *Result, passages []document.Passage, request Request) (err error) {
	for i := range result.Pairs {
		identify(&result.Pairs[i])
	}
	for i := range result.Dropped {
		identify(&result.Dropped[i].Pair)
	}
	if err := p.reword(ctx, result.Pairs, request.Wordings); err != nil {
		return err
	}
	result.Scores, err = p.metrics.Measure(ctx, questionSet(result.Pairs, passages))
	return err
}

// propose returns the candidates of some passages.
func (p *Protege) propose(ctx context.Context, passages []document.Passage, progress Event) ([]selectkb.Candidate, error) {
	start := time.Now()
	inputs, err := p.prompt(ctx, passages)
	if err != nil {
		return nil, err
	}
	progress.Stage = "prompt"
	p.report(ctx, progress, start)

	start = time.Now()
	questions, err := questionsFor(ctx, p.generator, inputs)
	if err != nil {
		return nil, err
	}
	progress.Stage = "generate"
	p.report(ctx, progress, start)
	return candidates(inputs, questions)
}

// prompt runs the Prompter on a few passages at a time, taking turns with other calls.
func (p *Protege) prompt(ctx context.Context, passages []document.Passage) ([]generate.Input, error) {
	inputs := make([]generate.Input, len(passages))
	group, running := errgroup.WithContext(ctx)
	for i, passage := range passages {
		select {
		case p.prompting <- struct{}{}:
		case <-running.Done():
			return nil, cmp.Or(group.Wait(), ctx.Err())
		}
		group.Go(func() (err error) {
			defer func() { <-p.prompting }()
			defer catch(&err)
			inputs[i].Passage = passage
			inputs[i].Prompts, err = p.prompter.Prompts(running, passage)
			return cmp.Or(err, checkSpans(inputs[i]))
		})
	}
	return inputs, group.Wait()
}

// catch turns a stage's panic into an error, on a goroutine where the caller could not recover it.
func catch(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("a stage panicked: %v\n%s", r, debug.Stack())
	}
}

// identify comes after selection, which may change a pair's answer.
func identify(pair *kb.Pair) { pair.ID = kb.NewID(pair.Source, pair.Question, pair.Answer) }

// questionSet gives each question with the passage that holds its answer.
func questionSet(pairs []kb.Pair, passages []document.Passage) (set metrics.Set) {
	for _, pair := range pairs {
		i, _ := slices.BinarySearchFunc(passages, pair.Start+1, func(p document.Passage, offset int) int { return p.Offset - offset })
		text := pair.Answer
		if i > 0 {
			text = passages[i-1].Text
		}
		set.Questions, set.Passages = append(set.Questions, pair.Question), append(set.Passages, text)
	}
	return set
}
