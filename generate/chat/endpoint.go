package chat

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/protege-qg/protege/internal/printable"
)

const (
	maxReply = 4 << 20     // bytes
	maxWait  = time.Minute // the longest Retry-After that is honoured
)

type endpoint struct {
	url      *url.URL
	key      string
	body     map[string]any
	client   *http.Client
	attempts uint
	timeout  time.Duration
	refused  sync.Map // the names of the optional fields that the server does not take
}

func requestFields(model string, own map[string]any) map[string]any {
	// A question takes 20 tokens. The rest is room for a model that reasons first.
	fields := map[string]any{"model": model, "temperature": 0, "max_tokens": 1024}
	maps.Copy(fields, own)
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
	return fields
}

// complete returns the model's reply, trying again after the failures that tend to pass.
func (e *endpoint) complete(ctx context.Context, messages []message) (reply, error) {
	var last error // the most recent failure that was the server's doing
	r, err := backoff.Retry(ctx, func() (reply, error) {
		r, err := e.post(ctx, messages)
		if ctx.Err() == nil {
			last = err
		}
		return r, err
	}, backoff.WithMaxTries(e.attempts), backoff.WithMaxElapsedTime(0))
	if err == nil {
		return r, nil
	}
	if err = last; ctx.Err() != nil {
		err = context.Cause(ctx)
		if last != nil {
			err = fmt.Errorf("%w, after: %w", err, last)
		}
	}
	return reply{}, fmt.Errorf("chat: %s://%s%s: %w", e.url.Scheme, e.url.Host, e.url.Path, redacted{err, e.secrets()})
}

func (e *endpoint) newRequest(ctx context.Context, messages []message) (*http.Request, error) {
	fields := maps.Clone(e.body)
	fields["messages"] = messages
	for name := range e.refused.Range {
		delete(fields, fmt.Sprint(name))
	}
	body, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if e.key != "" {
		request.Header.Set("Authorization", "Bearer "+e.key)
	}
	return request, nil
}

func (e *endpoint) post(ctx context.Context, messages []message) (reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, e.timeout, fmt.Errorf("no reply within %v", e.timeout))
	defer cancel()
	request, err := e.newRequest(ctx, messages)
	if err != nil {
		return reply{}, backoff.Permanent(err)
	}
	response, err := e.client.Do(request)
	if err != nil { // a *url.Error, whose own text has the whole URL
		return reply{}, fmt.Errorf("%w; check that the server is running", errors.Unwrap(err))
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	if err != nil {
		return reply{}, err
	}
	if response.StatusCode != http.StatusOK {
		return reply{}, e.refusal(response, string(data))
	}
	return decodeReply(data)
}

func decodeReply(data []byte) (reply, error) {
	var completion struct {
		Choices []struct {
			Message      message `json:"message"`
			FinishReason string  `json:"finish_reason"`
		} `json:"choices"`
	}
	if json.Unmarshal(data, &completion) != nil || len(completion.Choices) == 0 {
		return reply{}, backoff.Permanent(errors.New("the reply is not a chat completion; check the URL, which usually ends in /v1"))
	}
	choice := completion.Choices[0]
	return reply{text: choice.Message.Content, cut: choice.FinishReason == "length"}, nil
}

var cures = map[int]string{
	http.StatusUnauthorized:    "; check the key",
	http.StatusForbidden:       "; check the key",
	http.StatusNotFound:        "; check the model's name, and the URL, which usually ends in /v1",
	http.StatusTooManyRequests: "; send fewer requests at a time",
}

// refusal describes a response that is not a completion, and says whether and when to try again.
func (e *endpoint) refusal(response *http.Response, body string) error {
	var failure struct {
		Error struct{ Message, Param string }
	}
	_ = json.Unmarshal([]byte(body), &failure) // servers differ, and any other body is shown as it is
	// Secrets go before the message is shortened, which could leave half of one.
	message := printable.Line(e.secrets().Replace(cmp.Or(failure.Error.Message, body)))
	code := response.StatusCode
	err := fmt.Errorf("%d %s: %.300s%s", code, http.StatusText(code), message, cures[code])

	passing := code == http.StatusRequestTimeout || code == http.StatusTooManyRequests || code >= 500
	wait, told := retryAfter(response.Header.Get("Retry-After"))
	switch param := failure.Error.Param; {
	case code == http.StatusBadRequest && (param == "temperature" || param == "max_tokens"):
		e.refused.Store(param, true) // as hosted reasoning models do; the next attempt goes without
	case !passing:
		return backoff.Permanent(err)
	case wait > maxWait:
		return backoff.Permanent(fmt.Errorf("%w; the server asks for a wait of %v", err, wait.Round(time.Second)))
	case told:
		return fmt.Errorf("%w (%w)", err, &backoff.RetryAfterError{Duration: wait})
	}
	return err
}

func retryAfter(header string) (time.Duration, bool) {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	when, err := http.ParseTime(header)
	return max(time.Until(when), 0), err == nil
}

// secrets hides the key, and whatever in the URL may be one.
func (e *endpoint) secrets() *strings.Replacer {
	password, _ := e.url.User.Password()
	secrets := []string{e.key, password}
	for name, values := range e.url.Query() {
		if name = strings.ToLower(name); strings.Contains(name, "key") || strings.Contains(name, "token") {
			secrets = append(secrets, values...)
		}
	}
	var replacements []string
	for _, secret := range secrets {
		if secret != "" {
			replacements = append(replacements, secret, "[key]")
		}
	}
	return strings.NewReplacer(replacements...)
}

// redacted is an error whose text holds no secret.
type redacted struct {
	error
	secrets *strings.Replacer
}

func (r redacted) Error() string { return r.secrets.Replace(r.error.Error()) }
func (r redacted) Unwrap() error { return r.error }
