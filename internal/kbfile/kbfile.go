// Package kbfile keeps a knowledge base in a file, and knows which file each of its pages is.
//
// The file holds pairs and nothing else, so that any tool can read it. What an update
// remembers besides goes in a second file, which can be lost without harm to a pair.
package kbfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2/maybe"

	"github.com/protege-qg/protege/kb"
)

const stateVersion = 1

type state struct {
	Version int                  `json:"version"`
	Origins map[string]origin    `json:"origins"` // by source
	Memos   map[string][]kb.Memo `json:"memos"`
}

// A File is a knowledge base on disk.
type File struct {
	Base   kb.Base // as it was opened
	Exists bool

	path      string // absolute, with links followed
	format    string
	origins   map[string]origin
	saved     []kb.Pair // what the file holds
	content   []byte    // the same, byte for byte
	state     []byte    // what the state file holds
	notBefore time.Time // for the next checkpoint
}

var formats = map[string]string{".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", "": "jsonl"}

// Open reads the knowledge base at path, which is empty if there is no such file.
func Open(path string) (*File, error) {
	f := &File{path: resolve(path), format: formats[strings.ToLower(filepath.Ext(path))], origins: map[string]origin{}}
	if f.format == "" {
		return nil, fmt.Errorf("%s is not a knowledge base, whose name ends in .jsonl or .csv; name it first, and then the pages", path)
	}
	var err error
	if f.content, err = os.ReadFile(f.path); errors.Is(err, fs.ErrNotExist) {
		return f, nil // any state is that of an earlier knowledge base
	}
	if err != nil {
		return nil, err
	}
	if f.saved, err = kb.Read(bytes.NewReader(f.content)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f.Base.Pairs, f.Exists = f.saved, true
	if err := f.readState(); err != nil {
		return nil, fmt.Errorf("%s: %w; deleting it loses no pair", f.statePath(), err)
	}
	return f, nil
}

func (f *File) statePath() string { return f.path + ".state" }

func (f *File) readState() (err error) {
	if f.state, err = os.ReadFile(f.statePath()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var s state
	if err := json.Unmarshal(f.state, &s); err != nil {
		return err
	}
	if s.Version > stateVersion {
		return errors.New("a later release of Protege wrote it")
	}
	maps.Copy(f.origins, s.Origins)
	f.Base.Memos = s.Memos
	return nil
}

// Save replaces the files, each atomically, and leaves alone one that would not change.
// The pairs go first: after a crash between the two, some passages are merely asked about again.
func (f *File) Save(base kb.Base) error {
	if !f.Exists || !reflect.DeepEqual(base.Pairs, f.saved) {
		if err := f.savePairs(base.Pairs); err != nil {
			return err
		}
	}
	data, err := json.MarshalIndent(state{stateVersion, f.origins, base.Memos}, "", " ")
	if data = append(data, '\n'); err != nil || bytes.Equal(data, f.state) {
		return err
	}
	if err := maybe.WriteFile(f.statePath(), data, 0o666); err != nil {
		return err
	}
	f.state = data
	return nil
}

func (f *File) savePairs(pairs []kb.Pair) error {
	var content bytes.Buffer
	w, err := kb.NewWriter(&content, f.format)
	if err != nil {
		return err
	}
	if err := errors.Join(w.Write(pairs), w.Close()); err != nil {
		return err
	}
	current, err := os.ReadFile(f.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !bytes.Equal(current, f.content) {
		return fmt.Errorf("%s was changed during the update, and is left as it is; run the update again", f.path)
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o777); err != nil {
		return err
	}
	if err := maybe.WriteFile(f.path, content.Bytes(), 0o666); err != nil {
		return fmt.Errorf("cannot write %s: %w", f.path, err)
	}
	f.saved, f.content, f.Exists = slices.Clone(pairs), content.Bytes(), true
	return nil
}

// Checkpoint saves base, unless that would make saving more than a twentieth of the work.
func (f *File) Checkpoint(base kb.Base) error {
	start := time.Now()
	if start.Before(f.notBefore) {
		return nil
	}
	err := f.Save(base)
	f.notBefore = start.Add(20 * time.Since(start))
	return err
}
