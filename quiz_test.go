package protege_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate/quiz"
	"github.com/protege-qg/protege/internal/testmodels"
)

var quizPage = document.FromText("kelo", `# Kelo K2

The K2 charges in 90 minutes. A spare case costs $19. The K2 cannot be worn in a shower.

Multipoint is a feature that keeps two devices connected. To reset the K2, hold both buttons until the light turns white.

## Modes

- Focus: blocks the noise around you
- Aware: lets the voices come through
- Sleep: stops the music after an hour
`)

func TestAPlainPageGivesEveryTypeOfItem(t *testing.T) {
	p := start(t, protege.Options{Runtime: testmodels.Runtime(t)})
	pairs := ask(t, p, quizPage, protege.Request{Floor: new(0.0)}).Pairs
	made, err := p.Quiz(t.Context(), quizPage, pairs, quiz.Options{})
	if err != nil || len(made.Unsupported) > 0 {
		t.Fatalf("missing %v, error %v", made.Unsupported, err)
	}
	if !slices.ContainsFunc(made.Items, func(item quiz.Item) bool { return item.Type == quiz.Factoid && item.Key == "90 minutes" }) {
		t.Errorf("no factoid has the charging time: %+v", made.Items)
	}
}

func TestAQuizWithNoModelsIsMake(t *testing.T) {
	p := modelFree(t, protege.Options{Generator: says()})
	want, err := quiz.Make(quizPage, nil, quiz.Options{})
	got, quizErr := p.Quiz(t.Context(), quizPage, nil, quiz.Options{})
	if err := errors.Join(err, quizErr); err != nil || len(got.Items) == 0 || !cmp.Equal(got, want) {
		t.Errorf("error %v:\n%s", err, cmp.Diff(want, got))
	}
	_ = p.Close()
	if _, err := p.Quiz(t.Context(), quizPage, nil, quiz.Options{}); !errors.Is(err, protege.ErrClosed) {
		t.Errorf("after Close, got %v", err)
	}
}
