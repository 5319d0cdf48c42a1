//go:build ORT && cuda

package generate_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/bert"
	"github.com/protege-qg/protege/internal/tensors"
	"github.com/protege-qg/protege/internal/testmodels"
	"github.com/protege-qg/protege/models"
)

// This file needs an NVIDIA GPU. scripts/test cuda runs it.

const kettle = "The Brio kettle holds two litres of water, which is enough for eight cups of tea. " +
	"It boils a full load in four minutes and switches itself off when it is done. " +
	"Descale it every month by boiling equal parts of white vinegar and water, and then rinse it twice. " +
	"The mesh filter behind the spout lifts out, and can go in the top rack of a dishwasher. " +
	"Never put the base or the cord in water, since that can cause an electric shock. " +
	"The warranty lasts for two years from the day of purchase and covers parts and labour."

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// gpu must be called before any runtime is opened on the processor.
func gpu(t testing.TB, threads int) *models.Runtime {
	rt := must(models.Open(t.Context(), models.Options{Download: true, CUDA: true, Threads: threads}))(t)
	t.Cleanup(func() { rt.Close() })
	return rt
}

func TestOnTheGPU(t *testing.T) {
	rt, inputs := gpu(t, 0), append(catalogue(11), everySentence("Brio kettle", kettle))
	for name, model := range map[string]string{"base": "base", "small": "small", "attention": attentionAdapter(t)} {
		t.Run(name, func(t *testing.T) {
			m := must(generate.Open(t.Context(), rt, generate.Options{Model: model}))(t)
			defer m.Close()
			got := slices.Concat(run(t, m, inputs...)...)
			want := slices.Concat(run(t, open(t, generate.Options{Model: model, Float32: true}), inputs...)...)
			same := 0
			for i := range want {
				if got[i].Text == want[i].Text && math.Abs(got[i].LogProb-want[i].LogProb) < 2e-3 {
					same++
				}
			}
			t.Logf("%d of %d questions are the processor's", same, len(want))
			if same < len(want)-1 { // rounding may tip one close choice
				t.Errorf("got %+v\nwant %+v", got, want)
			}
		})
	}
	t.Run("embeddings", func(t *testing.T) {
		embed := func(rt *models.Runtime) []float32 {
			return must(must(bert.OpenMiniLM(t.Context(), rt))(t).Embed(t.Context(), kettle))(t)
		}
		if cosine := tensors.Dot(embed(rt), embed(testmodels.Runtime(t))); !(cosine > 0.98) {
			t.Errorf("the cosine with the processor's 8-bit embedding is %v", cosine)
		}
	})
	t.Run("pipeline", func(t *testing.T) {
		p := must(protege.New(t.Context(), protege.Options{Runtime: rt}))(t)
		defer p.Close()
		result := must(p.Ask(t.Context(), document.FromText("kettle", "# Brio kettle\n\n"+kettle), protege.Request{}))(t)
		for _, pair := range result.Pairs {
			t.Logf("%.2f %s", pair.Score, pair.Question)
		}
		if len(result.Pairs) == 0 {
			t.Error(result.Summary())
		}
	})
}

func BenchmarkOnTheGPU(b *testing.B) {
	var inputs []generate.Input
	for i := range 100 {
		name := fmt.Sprint("Brio ", i)
		inputs = append(inputs, everySentence(name+" kettle", strings.Replace(kettle, "Brio", name, 1)))
	}
	for _, model := range []string{"base", "small"} {
		for _, threads := range []int{2, 4} {
			b.Run(fmt.Sprintf("%s/%d threads", model, threads), func(b *testing.B) {
				m := must(generate.Open(b.Context(), gpu(b, threads), generate.Options{Model: model}))(b)
				run(b, m, inputs[:10]...) // the first calls load the GPU's kernels
				questions := 0
				for b.Loop() {
					questions += len(slices.Concat(run(b, m, inputs...)...))
				}
				b.ReportMetric(float64(questions)/b.Elapsed().Seconds(), "questions/s")
				m.Close()
			})
		}
	}
}
