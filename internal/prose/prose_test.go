package prose

import "testing"

func TestUnmarked(t *testing.T) {
	for line, want := range map[string]string{
		"- a": "a", "•a": "a", "12. a": "a", "(b) a": "a", "Step 2: a": "a", "- 1) a": "a",
		"-5 °C": "-5 °C", "3.6 GHz": "3.6 GHz", "2024. Then": "2024. Then", "*a*": "*a*",
	} {
		if got := Unmarked(line); got != want || Item(line) != (want != line) {
			t.Errorf("Unmarked(%q) = %q, want %q; Item is %v", line, got, want, Item(line))
		}
	}
}
