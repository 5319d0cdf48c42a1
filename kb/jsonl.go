package kb

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/textfile"
)

// version is that of the stored formats. Every record carries it, so that it survives
// sorting, filtering and joining files. It rises only if a field's meaning changes,
// and earlier versions are then still read. A record without one is of version 1.
const version = 1

type record struct {
	Pair
	Version int `json:"version"`
}

func checkVersion(v int) error {
	if v > version {
		return fmt.Errorf("it is in format version %d, and this release reads up to %d; upgrade Protege", v, version)
	}
	return nil
}

type jsonlEncoder struct{ noFooter }

func (jsonlEncoder) encode(out *bytes.Buffer, pairs []Pair, _ []document.Document) error {
	for _, p := range pairs {
		if err := writeJSONLine(out, record{p, version}); err != nil {
			return err
		}
	}
	return nil
}

func writeJSONLine(out *bytes.Buffer, value any) error {
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	return enc.Encode(value)
}

func readJSONL(text string) (pairs []Pair, err error) {
	err = textfile.EachJSON(text, func(raw json.RawMessage) error {
		p, err := decodePair(raw)
		pairs = append(pairs, p)
		return err
	})
	return pairs, err
}

func decodePair(raw json.RawMessage) (Pair, error) {
	var fields map[string]json.RawMessage
	var r record
	if json.Unmarshal(raw, &fields) != nil {
		return Pair{}, fmt.Errorf("%.20q is not a JSON object; write one pair to a line", raw)
	}
	var fieldErr error
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		fieldErr = cmp.Or(fieldErr, r.setField(name, fields[name]))
	}
	// A newer version explains whatever else is wrong, so it is reported first.
	if err := cmp.Or(checkVersion(r.Version), fieldErr); err != nil {
		return Pair{}, err
	}
	return complete(r.Pair)
}

func (r *record) setField(name string, raw json.RawMessage) error {
	for _, c := range append(r.columns(), column{"extra", &r.Extra}) {
		if !strings.EqualFold(c.name, name) {
			continue
		}
		if string(raw) == "null" || decodeJSON(raw, c.field) == nil {
			return nil
		}
		return c.parse(strings.Trim(string(raw), `"`)) // such as 28.0 or "28", from a data frame
	}
	var value any
	err := decodeJSON(raw, &value)
	r.addExtra(name, value)
	return err
}

// decodeJSON is json.Unmarshal, except that long numbers keep their digits.
func decodeJSON(data []byte, value any) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	return dec.Decode(value)
}
