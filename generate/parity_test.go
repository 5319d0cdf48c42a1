package generate_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/internal/testmodels"
	shipped "github.com/protege-qg/protege/internal/weights/t5"
	"github.com/protege-qg/protege/prompts"
)

// The files testdata/*.expected.json hold what PyTorch gives in float32.
// training/protege_training/parity.py writes them, and must be run when an adapter changes.
// format1.safetensors is a briefly trained adapter of the first format. It and its outputs stay as they are.

func TestFloat32AgreesWithTraining(t *testing.T) {
	for name, model := range map[string]string{"small": "small", "attention": attentionAdapter(t), "format1": "testdata/format1.safetensors"} {
		want, got := parity(t, name, generate.Options{Model: model, Float32: true})
		for i := range want {
			if got[i].Text != want[i].Text || math.Abs(got[i].LogProb-want[i].LogProb) > 1e-3 {
				t.Errorf("%s: got %+v, want %+v", name, got[i], want[i])
			}
		}
	}
}

// Quantisation can tip a close choice of word, so most questions must agree, not all.
func TestQuantizedBaseStaysCloseToTraining(t *testing.T) {
	want, got := parity(t, "base", generate.Options{})
	near := 0
	for i := range want {
		if got[i].Text == want[i].Text && math.Abs(got[i].LogProb-want[i].LogProb) < 0.1 {
			near++
		}
	}
	if 2*near <= len(want) {
		t.Errorf("only %d agree:\n got %+v\nwant %+v", near, got, want)
	}
}

// parity returns a fixture's questions, and those that the model writes for the same inputs.
func parity(t *testing.T, fixture string, options generate.Options) (want, got []generate.Question) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", fixture+".expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	var passages []struct {
		document.Passage
		Prompts []struct {
			prompts.Prompt
			Question string
			LogProb  float64 `json:"log_prob"`
		}
	}
	if err := json.Unmarshal(data, &passages); err != nil || len(passages) == 0 {
		t.Fatal("no passages:", err)
	}
	inputs := make([]generate.Input, len(passages))
	for i, passage := range passages {
		inputs[i].Passage = passage.Passage
		for _, p := range passage.Prompts {
			inputs[i].Prompts = append(inputs[i].Prompts, p.Prompt)
			want = append(want, generate.Question{Text: p.Question, LogProb: p.LogProb})
		}
	}
	return want, slices.Concat(run(t, open(t, options), inputs...)...)
}

// attentionAdapter writes the small adapter in the attention form of MIXUP, with the
// queries that parity.py gives it, and returns its path.
func attentionAdapter(t *testing.T) string {
	t.Helper()
	const layers, inner = 8, 384
	added := map[string][]float32{}
	for n := range layers {
		name := fmt.Sprintf("decoder.%d.mix_query", n)
		for i := range 2 * inner {
			added[name] = append(added[name], float32((i+n)%7-3)/64)
		}
	}
	return smallAdapterWith(t, added)
}

func TestAGradeBecomesConfidence(t *testing.T) {
	const width = 512
	constant := append(make([]float32, width), float32(math.Log(3)))
	_, got := parity(t, "small", generate.Options{Model: smallAdapterWith(t, map[string][]float32{"grade": constant})})
	for _, q := range got {
		if math.Abs(q.Confidence-0.75) > 1e-6 {
			t.Errorf("odds of 3 gave %+v", q)
		}
	}
}

func TestUnitsThatTheFrozenModelLacksAreRefused(t *testing.T) {
	for _, heads := range [][]float32{{}, {-1}, {6}, {2, 2}, {3, 1}} {
		path := smallAdapterWith(t, map[string][]float32{"shared.0.attn.kept": heads})
		_, err := generate.Open(t.Context(), testmodels.Runtime(t), generate.Options{Model: path})
		if err == nil || !strings.Contains(err.Error(), "shared.0.attn.kept must list some of 0 to 5") {
			t.Errorf("the heads %v gave the error %v", heads, err)
		}
	}
}

// smallAdapterWith writes the small adapter with some tensors added or replaced, and returns its path.
func smallAdapterWith(t *testing.T, added map[string][]float32) string {
	t.Helper()
	const lengthBytes = 8
	file, _ := shipped.Adapter("small")
	end := lengthBytes + binary.LittleEndian.Uint64(file)
	var header map[string]map[string]any
	if err := json.Unmarshal(file[lengthBytes:end], &header); err != nil {
		t.Fatal(err)
	}
	data := slices.Clone(file[end:])
	for _, name := range slices.Sorted(maps.Keys(added)) {
		start := len(data)
		for _, v := range added[name] {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
		}
		header[name] = map[string]any{"dtype": "F32", "shape": []int{len(added[name])}, "data_offsets": []int{start, len(data)}}
	}
	text, err := json.Marshal(header)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "adapter.safetensors")
	if err := os.WriteFile(path, slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, data), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
