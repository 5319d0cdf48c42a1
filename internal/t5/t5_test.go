package t5

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/backend"
	"github.com/protege-qg/protege/internal/onnx"
	"github.com/protege-qg/protege/internal/t5input"
	"github.com/protege-qg/protege/internal/tensors"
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

// fixture returns an empty batch, and a passage of n sentences that are each a prompt.
func fixture(t testing.TB, model string, n int) (*Batch, t5input.Input) {
	m, err := Open(t.Context(), testmodels.Runtime(t), model, onnx.Quantized)
	check(t, err)
	b, err := m.NewBatch()
	check(t, err)
	t.Cleanup(func() { check(t, b.Close()); check(t, m.Close()) })
	text := strings.Repeat("The kettle holds two litres of water, boils in four minutes and switches itself off when it is done. ", n)
	var list []prompts.Prompt
	for _, sentence := range document.Sentences(text) {
		list = append(list, prompts.Prompt{Answer: sentence})
	}
	in, err := t5input.New(m.Tokenizer, document.Passage{Title: "Brio kettle", Text: text}, list)
	check(t, err)
	return b, in
}

func TestAFreedGapIsReused(t *testing.T) {
	b, in := fixture(t, "small", 2)
	var lanes []*Lane
	for b.Fits(in) {
		lane, err := b.Add(t.Context(), in)
		check(t, err)
		lanes = append(lanes, lane)
	}
	b.Remove(lanes[2])
	again, err := b.Add(t.Context(), in)
	check(t, err)
	check(t, b.Step(t.Context()))
	if len(lanes) != laneCount || again.offset != lanes[2].offset {
		t.Errorf("%d lanes fitted; the new one is at %d and the gap at %d", len(lanes), again.offset, lanes[2].offset)
	}
	for i, lane := range b.lanes {
		if !cmp.Equal(lane.Logits, again.Logits) {
			t.Errorf("lane %d scores the same passage differently", i)
		}
	}
}

// BenchmarkShareOfPeak reports, in billions of operations a second on one thread, what the int8
// kernel reaches alone and what base's linear layers reach within the encoder and the decoder.
func BenchmarkShareOfPeak(b *testing.B) {
	batch, in := fixture(b, "base", 6)
	square, feedForward := batch.width*batch.inner(), 3*batch.width*batch.hidden
	report := func(b *testing.B, multiplications int) {
		b.ReportMetric(2*float64(multiplications*b.N)/1e9/b.Elapsed().Seconds(), "GOPS")
	}
	b.Run("kernel", func(b *testing.B) { report(b, runKernel(b)) })
	b.Run("encoder", func(b *testing.B) {
		for b.Loop() {
			lane, err := batch.Add(b.Context(), in)
			check(b, err)
			batch.Remove(lane)
		}
		block, both := 4*square+feedForward, len(in.Context)+promptTokens(in)
		report(b, len(in.Context)*batch.depth*block+both*(block+2*batch.depth*square))
	})
	b.Run("decoder", func(b *testing.B) {
		for batch.Fits(in) {
			_, err := batch.Add(b.Context(), in)
			check(b, err)
		}
		const length = 14
		for b.Loop() {
			check(b, batch.Step(b.Context()))
			for _, lane := range batch.lanes {
				if lane.written == length {
					lane.written, lane.past = 0, make([][]float32, len(lane.past))
				}
			}
		}
		report(b, batch.rowCount()*batch.depth*(8*square+feedForward))
	})
}

// runKernel repeats one large matrix product, and returns the multiplications in it.
func runKernel(b *testing.B) int {
	const rows, width = 512, 4096
	path := b.TempDir() + "/kernel.onnx"
	g, err := onnx.Create(path, onnx.Quantized)
	check(b, err)
	g.Output("y", g.Linear(g.Input("x", onnx.Float32, 2), tensors.Matrix{Rows: width, Cols: width, Data: slices.Repeat([]float32{1}, width*width)}))
	check(b, g.Close())
	session, err := backend.Load(testmodels.Runtime(b), path, []string{"x"}, []string{"y"})
	check(b, err)
	defer session.Close()
	x, y := backend.NewTensor(make([]float32, rows*width), rows, width), backend.NewTensor(make([]float32, rows*width), rows, width)
	for b.Loop() {
		check(b, session.Run(b.Context(), []backend.Tensor{x}, []backend.Tensor{y}))
	}
	return rows * width * width
}
