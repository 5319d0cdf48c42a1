package caveat

import (
	"testing"

	"github.com/protege-qg/protege/document"
)

func TestExtend(t *testing.T) {
	const claim = "Returns are free for members."
	for _, c := range []struct{ taken, left string }{
		{" Except for sale items.", " We ship on Mondays."},
		{" This does not apply to sale items. Gift cards are excluded.", ""},
		{"\n\nHowever, sofas are not\ncovered.", ""},
		{" The offer only applies in Ireland.", ""},
		{" This doesn't apply to:\n- sofas\n- beds", "\n\nWe ship on Mondays."},
		{"", " We ship on Mondays. This does not apply to sofas."},
		{"", " However, most people keep what they buy."},
		{"", " Unless you say otherwise, we ship on Mondays."},
		{"", " What if the offer does not apply?"},
		{"", " This does not apply to:"},
	} {
		p := document.FromText("", claim+c.taken+c.left).Passages()[0]
		if got := Extend(p, document.Span{End: len(claim)}).Of(p.Text); got != claim+c.taken {
			t.Errorf("in %q the quote is %q", p.Text, got)
		}
	}
}
