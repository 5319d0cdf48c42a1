package t5

import (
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

func TestALaneScoresTheSameInScatteredSlots(t *testing.T) {
	r, in := fixture(t, 3)
	start := func() *Lane {
		lane := r.Admit(in)
		check(t, r.Encode(t.Context(), lane))
		return lane
	}
	first := start()
	check(t, r.Step(t.Context(), []*Lane{first}))
	want := slices.Clone(first.Logits[2])
	first.Extend([]int{1}, []int32{363}) // frees the slots of the rows on either side
	second := start()
	check(t, r.Step(t.Context(), []*Lane{first, second}))
	if second.context[0] != first.context[len(first.context)-1]+1 {
		t.Errorf("the second lane starts at slot %d, not at the first that was freed", second.context[0])
	}
	if !slices.Equal(second.Logits[2], want) {
		t.Error("the second lane scores the same passage differently")
	}
	first.Close()
	second.Close()
	if r.cache.load != (load{}) || slices.Contains(r.cache.taken, 1) {
		t.Errorf("%+v are still in use", r.cache.load)
	}
}

func TestTheCacheHoldsAllThatItAdmits(t *testing.T) {
	for _, lane := range []load{{2 * MaxInput, MaxRows}, {slotsPerThread, MaxRows}, {100, 1}, {3, 1}} {
		for _, threads := range []int{1, 3, 1 << 20} {
			c, err := newCache(sizes["small"], threads)
			check(t, err)
			lanes := 0
			for c.admit(lane) != nil {
				lanes++
			}
			grown := c.grow(lanes * lane.rows * MaxOutput)
			if lanes == 0 || int(slices.Max(grown)) != lanes*(lane.slots+lane.rows*MaxOutput)-1 {
				t.Errorf("%d threads took %d lanes of %+v, in %d slots", threads, lanes, lane, c.load.slots)
			}
			check(t, c.close())
		}
	}
}
