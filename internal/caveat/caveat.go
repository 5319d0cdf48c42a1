// Package caveat finds the sentences that take back part of the one before them, as in
// "Returns are free. This does not apply to sale items." A quote without them misleads.
package caveat

import (
	"regexp"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/prose"
	"github.com/protege-qg/protege/prompts"
)

var limits = regexp.MustCompile(`(?i)^[(*]*(` +
	`except\b|exclud(es|ing)\b|(unless|provided|only (if|when|for|on))\b[^,]*$|not (valid|available)\b|the (only )?exceptions?\b` +
	`|(however|but|(please )?note|this|that|these)\b[^.]*(\b(except|unless|exclud\w+|no longer)\b|(not|n['’]t) (valid|available|covered|included?)\b)` +
	`|[^.]{0,60}((not|n['’]t) (apply|qualify)\b|\b(only appl(y|ies)|appl(y|ies) only|(is|are) (excluded|not eligible))\b))`)

// Extend returns span, which is of p.Text, with any exceptions that follow it directly.
func Extend(p document.Passage, span document.Span) document.Span {
	for _, s := range p.Sentences {
		if s.Start < span.End || s.Empty() || s.End > len(p.Text) {
			continue
		}
		text := prose.Squeeze(s.Of(p.Text))
		if prose.Item(text) || !limits.MatchString(text) || strings.HasSuffix(text, "?") {
			break
		}
		if prose.LeadIn(text) {
			if s.End = prompts.Widen(p, s).End; prose.LeadIn(s.Of(p.Text)) {
				break // what it announces is not in the passage
			}
		}
		span.End = s.End
	}
	return span
}
