package tensors

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func file(header, data string) []byte {
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header+data...)
}

func TestEveryTypeIsRead(t *testing.T) {
	f, err := Parse(file(`{"__metadata__": {"size": "base"},
		"F32": {"dtype": "F32", "shape": [1], "data_offsets": [0, 4]}, "F16": {"dtype": "F16", "shape": [1], "data_offsets": [4, 6]},
		"BF16": {"dtype": "BF16", "shape": [1], "data_offsets": [6, 8]}, "I32": {"dtype": "I32", "shape": [1], "data_offsets": [8, 12]}}`,
		"\x00\x00\x40\xc0"+"\x00\xc2"+"\x40\xc0"+"\xfd\xff\xff\xff"))
	if err != nil {
		t.Fatal(err)
	}
	for name := range types {
		if got := f.Vector(name, 1)[0]; got != -3 || f.Err() != nil {
			t.Errorf("%s: got %v and error %v, want -3", name, got, f.Err())
		}
	}
	if f.Metadata["size"] != "base" {
		t.Errorf("metadata is %v", f.Metadata)
	}
}

func TestDamageIsNamed(t *testing.T) {
	for want, entry := range map[string]string{
		"outside the file":     `{"dtype": "F32", "shape": [1], "data_offsets": [0, 99]}`,
		"larger than its data": `{"dtype": "F32", "shape": [4294967296, 4294967296], "data_offsets": [0, 4]}`,
		"unsupported type":     `{"dtype": "F64", "shape": [1], "data_offsets": [0, 4]}`,
		"want 1 numbers":       `{"dtype": "F16", "shape": [2], "data_offsets": [0, 4]}`,
		"not finite":           `{"dtype": "F32", "shape": [1], "data_offsets": [0, 4]}`,
	} {
		f, err := Parse(file(`{"w": `+entry+`}`, "\x00\x00\x80\x7f"))
		if err == nil {
			f.Vector("w", 1)
			err = f.Err()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

func TestSmoothingKeepsTheProduct(t *testing.T) {
	w := Matrix{2, 3, []float32{1, 2, 3, 4, 5, 6}}
	w.AddProduct(2, Matrix{2, 1, []float32{1, 0}}, Matrix{1, 3, []float32{1, 1, 1}})
	x := []float32{64, 4, 0}
	shrink, grow := Smoothing(x)
	Multiply(x, shrink)
	w.ScaleCols(grow)
	if diff := cmp.Diff([]float32{8, 2, 0, 208, 276}, append(x, Dot(w.Row(0), x), Dot(w.Row(1), x))); diff != "" {
		t.Error(diff)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(file(`{"w": {"dtype": "F16", "shape": [1, 2], "data_offsets": [0, 4]}}`, "abcd"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse(data)
		if err != nil {
			return
		}
		for name := range file.entries {
			if n := file.Len(name); n > len(data) || len(file.Vector(name, n)) != n {
				t.Errorf("%q has length %d in a file of %d bytes", name, n, len(data))
			}
		}
	})
}
