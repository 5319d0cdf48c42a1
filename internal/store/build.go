package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Build returns the cached folder for name and key. If that is absent or
// damaged, build is first called to fill an empty one, by one process at a time.
// The key must change whenever what build writes would.
func (s *Store) Build(ctx context.Context, name string, key []byte, build func(dir string) error) (string, error) {
	dir := s.folder(name, key)
	fault := check(dir, s.Verify)
	if fault == nil {
		return dir, nil
	}
	if err := s.rebuild(ctx, name, dir, build); err != nil {
		err = withCure(err)
		if errors.Is(fault, errDamaged) {
			return "", fmt.Errorf("%w; repairing %s: %w", fault, name, err)
		}
		return "", fmt.Errorf("preparing %s: %w", name, err)
	}
	return dir, nil
}

func (s *Store) folder(name string, key []byte) string {
	sum := sha256.Sum256(key)
	return filepath.Join(s.Dir, fmt.Sprintf("%s-%x", strings.ReplaceAll(name, "/", "--"), sum[:8]))
}

func (s *Store) rebuild(ctx context.Context, name, dir string, build func(dir string) error) error {
	unlock, err := s.lock(ctx, filepath.Join(s.Dir, ".locks", filepath.Base(dir)), name)
	if err != nil {
		return err
	}
	defer unlock()
	if check(dir, s.Verify) == nil {
		return nil // built while we waited
	}

	draft := dir + ".partial"
	if err := os.RemoveAll(draft); err != nil { // left by a process that was killed
		return err
	}
	if err := makeDir(draft); err != nil {
		return err
	}
	defer os.RemoveAll(draft)

	s.report(Progress{Task: "preparing " + name})
	if err := build(draft); err != nil {
		return err
	}
	if err := seal(draft); err != nil {
		return err
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.Rename(draft, dir)
}

// Diagnose looks for damage in the cached folder of a file that failed to
// load, reading every byte. It returns nil if there is none; otherwise it
// names the damaged file and marks the folder for the next Build to replace.
func Diagnose(path string) error {
	dir := filepath.Dir(path)
	manifest := filepath.Join(dir, manifestName)
	if _, err := os.Stat(manifest); errors.Is(err, fs.ErrNotExist) {
		return nil // not a folder of ours
	}
	fault := check(dir, true)
	if fault == nil {
		return nil
	}
	if os.Remove(manifest) != nil {
		return fmt.Errorf("%w; run `protege setup` as a user who can write there", fault)
	}
	return fmt.Errorf("%w; the next run, or `protege setup`, rebuilds it", fault)
}
