package repeat

import (
	"fmt"
	"testing"
)

func TestRepeats(t *testing.T) {
	const both = "The K2 speaker weighs 2 kg and costs $90."
	for _, c := range []struct {
		q1, a1, q2, a2 string
		found, asked   bool
	}{
		{"Is the fan quiet?", "The fan is quiet.", "Is the fan quiet?", "The  fan is\nquiet.", true, true},
		{"How much does the K2 cost?", both, "What is the price of the K2?", both, true, true},
		{"How do I clean the filter?", "Rinse the filter in warm water.", "How is the K2's filter cleaned?", "Rinse the filter in warm water. Do not wring it.", true, false},
		{"Are returns free?", "Returns are free within 30 days.", "Can I return it for free?", "All returns are free within 30 days of sale.", true, true},
		{"How Much Does The K2 Speaker Weigh In Kilos?", both, "How much does the speaker weigh?", both, true, false},
		{"What is Kelo?", "Kelo makes speakers.", "What's Kelo?", "We began in a garage in Leeds.", false, true},
		{"Has it WiFi?", "It has WiFi for two years, at $1,200.00.", "Has it Wi-Fi?", "It has Wi-Fi for 2 years, at $1200.", true, true},

		{"How much does the K2 speaker cost?", both, "How much does the K2 speaker weigh?", both, false, false},
		{"How long is the Kelo's warranty?", "It has a 1-year warranty.", "How long is the Brio's warranty?", "It has a 1-year warranty.", false, false},
		{"How long is the warranty?", "The Kelo has a 1-year warranty.", "How long is the warranty?", "The Brio has a 3-year warranty.", false, false},
		{"How long is the warranty?", "Kelo has a one-year limited warranty on parts and labour.", "How long is the warranty?", "Brio has a one-year limited warranty on parts and labour.", false, false},
		{"Is it waterproof?", "The case is waterproof.", "Is it waterproof?", "The case is not waterproof.", false, true},
		{"How do I turn it on?", "Hold the button.", "How do I turn it off?", "Hold the button.", false, false},
		{"How Long Is The Kelo Warranty?", "It is a year.", "How Long Is The Brio Warranty?", "It is a year.", false, false},
		{"Who founded Kelo?", "A baker founded Kelo in 1990.", "When was Kelo founded?", "A baker founded Kelo in 1990.", false, false},
		{"How long is the cover?", "The limited cover on parts and labour lasts two years.", "How long is the cover?", "The limited cover on parts and labour lasts five years.", false, false},
		{"How long is the cover?", "We give a two-year limited cover on parts and labour.", "How long is the cover?", "We give a five-year limited cover on parts and labour.", false, false},
		{"How long is the trial?", "The free trial for new trade customers lasts 3 days.", "How long is the trial?", "The free trial for new trade customers lasts 3 months.", false, false},
		{"What is the fee?", "The fee is $5.", "What is the fee?", "The fee is €5.", false, false},
		{"What is the fee?", "The fee is $5.", "What is the fee?", "The fee is 5%.", false, false},
		{"How do I enable dark mode?", "To enable dark mode, open Settings and tap Display.", "How do I disable dark mode?", "To disable dark mode, open Settings and tap Display.", false, false},
		{"What does the K2 weigh?", "The K2 weighs 2 kg.", "What does the K2 Pro weigh?", "The K2 Pro weighs 2 kg.", false, false},
		{"Is it free?", "Yes.", "Is it free?", "No.", false, true},
	} {
		for range 2 {
			var s Set
			s.Add("Where is the shop?", "It is in Leeds.")
			s.Add(c.q1, c.a1)
			if i, ok := s.Find(c.q2, c.a2); ok != c.found || ok && i != 1 {
				t.Errorf("Find = %d, %t for %+v", i, ok, c)
			}
			if got := s.Asked(c.q2, c.a2); got != c.asked {
				t.Errorf("Asked = %t for %+v", got, c)
			}
			c.q1, c.a1, c.q2, c.a2 = c.q2, c.a2, c.q1, c.a1
		}
	}
}

func TestFindsAnOldPairAmongManyAlike(t *testing.T) {
	var s Set
	for i := range 2000 {
		s.Add("How long is the warranty?", fmt.Sprintf("The K%d has a warranty of two years.", i))
	}
	if i, ok := s.Find("How long does the warranty last?", "The K7 has a warranty of two full years."); !ok || i != 7 {
		t.Errorf("Find = %d, %t, want 7", i, ok)
	}
	if _, ok := s.Find("How long is the warranty?", "The K2000 has a warranty of two years."); ok {
		t.Error("a new product's warranty was taken for a repeat")
	}
}
