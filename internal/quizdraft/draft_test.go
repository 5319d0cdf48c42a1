package quizdraft

import (
	"fmt"
	"strings"
	"testing"

	"github.com/protege-qg/protege/document"
	weights "github.com/protege-qg/protege/internal/weights/quiz"
	"github.com/protege-qg/protege/kb"
)

// proposed returns what the rules draft from text, whatever the check makes of it.
// Each of the pairs has the whole text as its answer.
func proposed(drafter Drafter, text string, pairs ...kb.Pair) []Draft {
	for i := range pairs {
		pairs[i].Answer, pairs[i].End = text, len(text)
	}
	return Best(NewPage(document.Document{Title: "Kelo K2", Text: text}, pairs).Likely(drafter, 0))
}

func joined(drafts []Draft, show func(Draft) string) string {
	var shown []string
	for _, d := range drafts {
		shown = append(shown, show(d))
	}
	return strings.Join(shown, " | ")
}

func key(d Draft) string { return d.Key }

func expect(t *testing.T, drafter Drafter, show func(Draft) string, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := joined(proposed(drafter, text), show); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestWhatMayStayTrueIsNotCalledFalse(t *testing.T) {
	for _, text := range []string{
		"The shop has over 200 stores.",
		"Delivery takes about 5 days.",
		"Delivery takes 3 to 5 days.",
		"Delivery in town takes 3-5 days.",
		"Delivery takes one to three days.",
		"For tier (30-day volume) Gold, the fee is waived.",
		"The K2 weighs 250 g (8.8 oz).",
		"Repairs may take 10 days.",
		"Children need 2 hours or more of play.",
		"Some of the cases are waterproof.",
		"The case is light and the strap is long.",
		"Windows 11 users get updates.",
		"It lasts for 10 long hours.",
		"The warranty does not cover:\n- Repairs that take 10 days.",
		"Kelo opened in 2001 and moved in 2004.",
		"In 2015, the fair drew over 9,000 visitors.",
	} {
		if got := proposed(Statements, text); len(got) > 0 {
			t.Errorf("%q gave %q", text, got[0].Key)
		}
	}
}

func TestABoundKeepsItsDenial(t *testing.T) {
	const text = "The crate holds no more than 12 bottles."
	if got := amountsIn(text)[0].whole.Of(text); got != "no more than 12 bottles" {
		t.Errorf("got %q", got)
	}
}

func TestDenialsAreEvened(t *testing.T) {
	got := proposed(Statements, "The K2 cannot be worn in a shower. The case can be washed. The strap must be dried. The cable should be coiled.")
	rules := joined(got, func(d Draft) string { return d.Rule })
	if strings.Count(rules, affirmed) != 1 || strings.Count(rules, denied) != 2 || !strings.Contains(joined(got, key), "The K2 can be worn in a shower.") {
		t.Errorf("got %s: %s", rules, joined(got, key))
	}
}

func TestADescriptionIsNotDenied(t *testing.T) {
	expect(t, Statements, key, map[string]string{"The case is made of steel.": "", "The case is not waterproof.": "The case is waterproof."})
}

func TestARecentYearHasNoLaterOption(t *testing.T) {
	expect(t, Choices, func(d Draft) string { return fmt.Sprint(d.Lower[0], d.Higher) }, map[string]string{"The shop was opened in 2024.": "2022[]"})
}

func TestFactoidKeys(t *testing.T) {
	for _, c := range []struct{ question, answer, key string }{
		{"How long does the K2 play?", "The $59 K2 plays for up to 14 hours.", "up to 14 hours"},
		{"How much does the K2 cost?", "The K2 plays for 14 hours and costs $1,059.50.", "$1,059.50"},
		{"How many modes does the K2 have?", "The K2 has three modes that are set by 2 buttons.", "three modes"},
		{"How long does delivery take?", "Delivery takes 3 to 5 days.", "3 to 5 days"},
		{"How much RAM does the K2 have?", "The Brio, unlike the K2, has 8 GB of RAM.", ""},
		{"How long does delivery take?", "Delivery takes one to three days.", "one to three days"},
		{"How much does the kettle weigh?", "The kettle holds 27 ounces.", ""},
		{"How much is the fee?", "For tier Gold, the fee is 2% of each sale.", ""},
		{"How much does Kelo Plus cost?", "Kelo Plus costs $4 per month.", "$4 per month"},
		{"When was Kelo founded?", "Kelo was founded on July 4, 2011.", "July 4, 2011"},
		{"How much does a dock cost?", "Docks start at $199.", "start at $199"},
		{"When was Kelo founded?", "Kelo was founded in 2011.", "2011"},
		{"When did Kelo release a radio?", "Kelo gave up in February 2008, and released a radio in late 2009.", ""},
		{"When was the Kelo fair?", "The Kelo fair ran from August 31 to September 15, 1950.", ""},
		{"How long does the K2 play?", "The K2 plays for 60 hours with ANC off and 50 hours with it on.", ""},
		{"How much does the K2 weigh?", "The K2 costs $59.", ""},
		{"How long is the Brio warranty?", "The K2 charges in 2 hours.", ""},
		{"How much does a seat cost?", "A seat costs $9 per user per month.", "$9 per user per month"},
		{"How many reports does the app make?", "The app makes two dozen reports.", ""},
		{"How cold can the K2 get?", "The K2 works from -22°F to 150°F.", "from -22°F to 150°F"},
		{"Who made the strap?", "The strap is made by Oakfield Leather.", "Oakfield Leather"},
	} {
		if got := joined(proposed(Factoids, c.answer, kb.Pair{Question: c.question}), key); got != c.key {
			t.Errorf("%s %s: key %q, want %q", c.question, c.answer, got, c.key)
		}
	}
}

func TestSpecificationsAreAskedFor(t *testing.T) {
	expect(t, Factoids, func(d Draft) string { return d.Question + " " + d.Key }, map[string]string{
		"- Battery Life: 14 hours":                 "What is the battery life? 14 hours",
		"For plan Pro, the price is $9 per month.": "What is the price for the plan “Pro”? $9 per month",
		"- Weight: 250 g\n- Weight: 300 g":         "",
		"- Weight: 250 g without the case":         "",
		"- Sleep: 2 hours":                         "",
	})
}

func TestDefinitions(t *testing.T) {
	expect(t, Definitions, func(d Draft) string { return d.Question }, map[string]string{
		"A mesh is a network that has several routers.":    "What is a mesh?",
		"Passkeys are credentials that replace passwords.": "What are passkeys?",
		"ANC stands for active noise cancelling.":          "What does ANC stand for?",
		"- Latency: the time that a packet takes":          "What is meant by “Latency”?",
		"Public projects are covered by special terms.":    "",
		"Every kettle is a device that heats water.":       "",
		"This is a feature that saves power.":              "",
	})
}

func TestAPairDefinesItsTermOnceAndAtOnce(t *testing.T) {
	for _, c := range []struct {
		question, text string
		want           int
	}{
		{"What is a mesh in Kelo?", "A mesh is a network that has several routers.", 1},
		{"What is multipoint?", "Multipoint keeps two devices connected at the same time.", 1},
		{"What is multipoint?", "Two devices can stay connected at once with multipoint.", 0},
	} {
		if got := proposed(Definitions, c.text, kb.Pair{Question: c.question}); len(got) != c.want {
			t.Errorf("%q gave %q, want %d", c.text, joined(got, key), c.want)
		}
	}
}

func TestGaps(t *testing.T) {
	expect(t, Clozes, func(d Draft) string { return d.Question }, map[string]string{
		"Simmer the jam for 20 minutes.":                                    "Simmer the jam for _____ minutes.",
		"However, the shop was founded in 2011.":                            "The shop was founded in _____.",
		"So far, the shop has 12 branches.":                                 "So far, the shop has _____ branches.",
		"Pectin is a fibre that makes jam set.":                             "_____ is a fibre that makes jam set.",
		"The strap is made by Oakfield Leather.":                            "The strap is made by _____.",
		"The strap is sold in Oslo and Bergen.":                             "",
		"In some Linux systems, the selinux module is on.":                  "",
		"Ignoring FDWs is the default, but an FDW can lock rows.":           "",
		"The line printer daemon is known as LPD.":                          "",
		"The app runs on 64-bit systems.":                                   "",
		"The sizes go up in 8 steps, as in Table 4.":                        "",
		"The app has an AI-powered timer.":                                  "",
		"(The shop was founded in 2011.)":                                   "",
		"The shop has 12 branches, the paper reported.":                     "",
		strings.Repeat("Ask for Brio. ", 8) + "The lid of a Brio is steel.": "",
		"We tested the jam for 20 days.":                                    "",
		"All of these last for 20 days.":                                    "",
		"Jam is eaten by 568,903 households.":                               "",
		"Jam is chosen by 4 out of 5 members.":                              "",
		"For size Large, the Burn time is 45 hours.":                        "",
	})
}

func TestExplanationKeys(t *testing.T) {
	for _, c := range []struct{ question, answer, key string }{
		{"How do I reset the K2?", "- Quick Reset: To reset it, press both buttons.", "To reset it, press both buttons."},
		{"How do I reset the K2?", "To reset the K2, press the buttons in turn:", ""},
		{"Why is the case sealed?", "This is because water harms the sealed case's battery.", ""},
		{"Why is the case sealed?", "Water harms the sealed case's battery. See the overview.", ""},
		{"Why is the strap padded?", "Water harms the battery.", ""},
	} {
		if got := joined(proposed(Explanations, c.answer, kb.Pair{Question: c.question}), key); got != c.key {
			t.Errorf("%s %s: key %q, want %q", c.question, c.answer, got, c.key)
		}
	}
}

func TestMatchingSources(t *testing.T) {
	expect(t, Matchings, func(d Draft) string { return fmt.Sprint(d.Question, " ", d.Terms) }, map[string]string{
		"For plan Solo, the price is $5. For plan Duo, the price is $8. For plan Team, the price is $20.":                                                        "Match each plan with its entry under “price”. [Solo Duo Team]",
		"- Case: 40 g\n- Bud: 5 g\n- Cable: 12 g":                                                                                                                "Match each with its figure. [Case Bud Cable]",
		"Kelo was founded in 2011. Kelo launched a radio in 2014. Kelo opened a shop in 2019.":                                                                   "Match each figure with the gap that it fills. [2011 2014 2019]",
		"- Red: needs to be charged\n- Blue: is looking for a phone\n- White: is looking for a phone\n- Green: is ready for use\n- Amber: has too little memory": "Match each term with its description. [Red Green Amber]",
		"For Bytes 0-3, the field is magic. For Bytes 4-7, the field is size. For Bytes 8-9, the field is flags.":                                                "Match each entry under “Bytes” with its entry under “field”. [0-3 4-7 8-9]",
		"Kelo was founded in 2011. Kelo launched its first radio in 2014. Kelo opened a shop in 2019.":                                                           "",
		"Kelo hired a chef in 2011. Kelo launched the 2015 radio in 2014. Kelo opened a shop in 2019.":                                                           "",
		"- SR: the sample rate of a codec\n- PR: the play rate of a stream\n- TS: the time span of a call":                                                       "",
		"- Ink low: the ink is getting low\n- Ink dry: the ink has gone dry\n- Fan low: the fan speed is low\n- Fan dry: the fan bearing is dry":                 "",
		"- pre_auth: waits before the login check\n- post_auth: waits after the login check\n- no_auth: skips the login check":                                   "",
		"- red: needs to be charged\n- blue: is looking for a phone\n- green: is ready for use":                                                                  "Match each term with its description. [red blue green]",
		"- Memory: 16 GB\n- Weight: 2 kg\n- Price: $900":                                                                                                         "",
		"- Hold-job: Holds a job for good\n- MoveJob: Moves a job to another printer\n- Release.cgi: Releases a job for printing":                                "",
		"- Logwindow: Opens a window for the log\n- Logfile: Writes the log to a file\n- Logdir: Starts a new log each day":                                      "",
		"- Owner: the owner can close the account\n- Editor: can change any page there\n- Guest: can only read the pages":                                        "",
		"- WITH_MKL: compiles with the MKL backend\n- WITH_RUY: compiles with the Ruy backend\n- WITH_CUDA: compiles with the CUDA backend":                      "",
	})
}

func TestScoresOfPairsCount(t *testing.T) {
	const text = "The K2 charges in 90 minutes."
	scored := func(drafter Drafter, score float64) []Draft {
		return proposed(drafter, text, kb.Pair{Question: "How long does the K2 take to charge?", Score: score})
	}
	if weak := scored(Factoids, 0.7); len(weak) > 0 {
		t.Errorf("a weak pair's question was used: %q", weak[0].Question)
	}
	weak, unasked, good := scored(Clozes, 0.3)[0].Chance, proposed(Clozes, text)[0].Chance, scored(Clozes, 0.95)[0].Chance
	if weak >= unasked || unasked >= good {
		t.Errorf("the chance is %.2f with a weak pair, %.2f with none and %.2f with a good one", weak, unasked, good)
	}
}

func TestCheckPrefersTheSounderDraft(t *testing.T) {
	if len(weights.Check) != Slots {
		t.Fatalf("%d weights for %d slots", len(weights.Check), Slots)
	}
	for _, c := range []struct {
		drafter       Drafter
		sound, faulty string
	}{
		{Definitions, "A mesh is a network that has several routers.", "A mesh is a great choice that suits everyone."},
		{Clozes, "The K2 battery lasts up to 14 hours on one charge.", "You can read about three great options in the guide."},
		{Statements, "The K2 comes with a warranty of 24 months.", "The company grew by 30% in total."},
	} {
		sound, faulty := proposed(c.drafter, c.sound), proposed(c.drafter, c.faulty)
		if len(sound) == 0 || len(faulty) == 0 {
			t.Fatalf("%q has %d drafts, and %q has %d", c.sound, len(sound), c.faulty, len(faulty))
		}
		if sound[0].Chance < faulty[0].Chance+0.15 {
			t.Errorf("%q has %.2f, and %q has %.2f", c.sound, sound[0].Chance, c.faulty, faulty[0].Chance)
		}
	}
}
