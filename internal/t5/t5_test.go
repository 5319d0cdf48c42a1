package t5

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/t5input"
	"github.com/protege-qg/protege/internal/testmodels"
	"github.com/protege-qg/protege/prompts"
)

// The first distance of each logarithmic bucket, from T5Attention._relative_position_bucket
// of transformers.
func TestBuckets(t *testing.T) {
	for n, want := range map[int][]int{
		16: {8, 12, 16, 23, 32, 46, 64, 91},
		32: {16, 19, 21, 24, 27, 31, 35, 40, 46, 52, 59, 67, 77, 87, 99, 113},
	} {
		var got []int
		for distance := n / 2; distance < MaxInput; distance++ {
			if bucket(distance, n) != bucket(distance-1, n) {
				got = append(got, distance)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%d buckets:\n%s", n, diff)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixture returns a runner, and a passage of n sentences that are each a prompt.
func fixture(t testing.TB, n int) (*Runner, t5input.Input) {
	m, err := Open(t.Context(), testmodels.Runtime(t), "small", onnx.Quantized)
	check(t, err)
	r, err := m.NewRunner()
	check(t, err)
	t.Cleanup(func() { check(t, r.Close()); check(t, m.Close()) })
	text := strings.Repeat("The kettle holds two litres of water, boils in four minutes and switches itself off when it is done. ", n)
	var list []prompts.Prompt
	for _, sentence := range document.Sentences(text) {
		list = append(list, prompts.Prompt{Answer: sentence})
	}
	in, err := t5input.New(m.Tokenizer, document.Passage{Title: "Brio kettle", Text: text}, list)
	check(t, err)
	return r, in
}

func TestALaneScoresTheSameAmongOthers(t *testing.T) {
	r, in := fixture(t, 3)
	start := func() *Lane {
		lane := r.Admit(in)
		t.Cleanup(lane.Close)
		check(t, r.Encode(t.Context(), lane))
		return lane
	}
	first := start()
	check(t, r.Step(t.Context(), []*Lane{first}))
	want := slices.Clone(first.Logits[2])
	first.Extend([]int{1}, []int32{363})
	second := start()
	check(t, r.Step(t.Context(), []*Lane{first, second}))
	if !slices.Equal(second.Logits[2], want) {
		t.Error("the second lane scores the same passage differently")
	}
}

func TestACapitalizedWordCanBeWrittenInLowerCase(t *testing.T) {
	r, _ := fixture(t, 1)
	in, err := t5input.New(r.Tokenizer, document.Passage{Heading: "Saxophone", Text: "Penguins nap."}, []prompts.Prompt{{}})
	check(t, err)
	lane := r.Admit(in)
	defer lane.Close()
	check(t, r.Encode(t.Context(), lane))
	for _, token := range r.Tokenizer.Encode("saxophone penguins") {
		if !slices.Contains(slices.Concat(r.shortlist, lane.own), token.ID) {
			t.Errorf("token %d cannot be written", token.ID)
		}
	}
}

func TestAnyLaneFitsAloneAndGivesItsRoomBack(t *testing.T) {
	r, usual := fixture(t, 3)
	huge := usual
	huge.Context = make([]int32, r.capacity/1000)
	first := r.Admit(usual)
	if r.Admit(huge) != nil {
		t.Fatal("a lane was admitted without room")
	}
	first.Close()
	first.Close()
	if r.Admit(huge) == nil || r.Admit(usual) != nil {
		t.Error("the huge lane does not take all of the room")
	}
}

func TestTheBestLogitsAreExact(t *testing.T) {
	r, in := fixture(t, 3)
	lane := r.Admit(in)
	defer lane.Close()
	check(t, r.Encode(t.Context(), lane))
	s, err := r.newStep([]*Lane{lane})
	check(t, err)
	check(t, s.run(t.Context()))
	exact := make([]float32, len(r.shortlist))
	for i, logits := range lane.Logits {
		r.exactHead.Apply(exact, s.stream.Row(i))
		best := slices.Max(exact)
		for column, want := range exact {
			if want > best-2 && math.Abs(float64(logits[column]-want)) > 1e-3 {
				t.Errorf("row %d scores token %d at %v, want %v", i, lane.Token(column), logits[column], want)
			}
		}
	}
}
