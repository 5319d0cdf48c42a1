// Package chat has a large language model write the questions. It speaks the chat completions
// API of OpenAI, which Ollama, vLLM, llama.cpp and most hosted services offer.
package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/protege-qg/protege/generate"
)

// Options name an endpoint. URL and Model are required.
type Options struct {
	URL   string // the API's base, such as http://localhost:11434/v1
	Model string // the model's name there
	Key   string // sent as a bearer token if not empty; it never appears in an error

	Concurrency int           // the most requests in flight, over all calls; 0 means 4
	Attempts    int           // the most times that one request is sent; 0 means 4
	Timeout     time.Duration // the limit for each attempt; 0 means 2 minutes
	Client      *http.Client  // nil means [http.DefaultClient]

	// Body holds fields to add to each request, or to replace those that are there:
	// temperature (0) and max_tokens (1,024). A nil value removes the field.
	Body map[string]any
}

// A Generator is a [generate.Generator] that sends one request for each prompt.
// It is safe for concurrent use, and needs no closing.
type Generator struct {
	model    string
	endpoint *endpoint
	slots    chan struct{}
}

// New checks options, and makes no request.
func New(options Options) (*Generator, error) {
	address, err := completionsURL(options.URL)
	if err != nil {
		return nil, err
	}
	key := strings.TrimSpace(options.Key)
	switch {
	case options.Model == "":
		return nil, errors.New("chat: no model is named; give the name that the server knows it by")
	case strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }):
		return nil, errors.New("chat: the key has a space or a character outside ASCII in it; copy it again")
	case options.Concurrency < 0 || options.Attempts < 0 || options.Timeout < 0:
		return nil, errors.New("chat: Concurrency, Attempts and Timeout cannot be negative; 0 is the default")
	}
	return &Generator{
		model: options.Model,
		slots: make(chan struct{}, cmp.Or(options.Concurrency, 4)),
		endpoint: &endpoint{
			url:      address,
			key:      key,
			body:     requestFields(options.Model, options.Body),
			client:   cmp.Or(options.Client, http.DefaultClient),
			attempts: uint(cmp.Or(options.Attempts, 4)),
			timeout:  cmp.Or(options.Timeout, 2*time.Minute),
		},
	}, nil
}

func completionsURL(base string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(base))
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
		// The URL is not repeated, since it may hold a key.
		return nil, errors.New("chat: the URL must be like http://localhost:11434/v1 or https://HOST/v1")
	}
	const path = "/chat/completions"
	address.Path = cmp.Or(strings.TrimSuffix(strings.TrimRight(address.Path, "/"), path), "/v1") + path
	return address, nil
}

// Generate writes the questions. It fails as a whole if one request does, after its retries.
func (g *Generator) Generate(ctx context.Context, inputs []generate.Input) ([][]generate.Question, error) {
	if err := check(inputs); err != nil {
		return nil, err
	}
	replies, err := g.completeAll(ctx, inputs)
	if err != nil {
		return nil, err
	}
	questions := make([][]generate.Question, len(inputs))
	for i := range inputs {
		for n, r := range replies[i] {
			questions[i] = append(questions[i], r.questions(n, g.model)...)
		}
	}
	return questions, nil
}

func check(inputs []generate.Input) error {
	for _, in := range inputs {
		for _, prompt := range in.Prompts {
			if a := prompt.Answer; !a.Empty() && (a.Start < 0 || a.End > len(in.Passage.Text)) {
				return fmt.Errorf("chat: a prompt's answer [%d, %d) lies outside its passage of %d bytes", a.Start, a.End, len(in.Passage.Text))
			}
		}
	}
	return nil
}

// completeAll returns the reply to each prompt of each input.
func (g *Generator) completeAll(ctx context.Context, inputs []generate.Input) ([][]reply, error) {
	replies := make([][]reply, len(inputs))
	group, running := errgroup.WithContext(ctx)
	for i, in := range inputs {
		replies[i] = make([]reply, len(in.Prompts))
		for n, prompt := range in.Prompts {
			select {
			case <-running.Done():
				return nil, cmp.Or(group.Wait(), context.Cause(ctx))
			case g.slots <- struct{}{}:
			}
			group.Go(func() (err error) {
				defer func() { <-g.slots }()
				replies[i][n], err = g.endpoint.complete(running, conversation(in.Passage, prompt))
				return err
			})
		}
	}
	return replies, group.Wait()
}
