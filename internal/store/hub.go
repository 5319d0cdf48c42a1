package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// File is a file on Hugging Face, pinned by revision and content.
type File struct {
	Repo, Revision, Name string
	SHA256               string // in lower-case hex
	Size                 int64
}

func (f File) String() string { return f.Repo + "/" + f.Name }

// Paths within a Hugging Face cache. A snapshot is a link to a blob, or the
// file itself; the blob of a large file is named by its SHA-256.
func (f File) folder() string         { return "models--" + strings.ReplaceAll(f.Repo, "/", "--") }
func (f File) blob(hub string) string { return filepath.Join(hub, f.folder(), "blobs", f.SHA256) }
func (f File) snapshot(hub string) string {
	return filepath.Join(hub, f.folder(), "snapshots", f.Revision, f.Name)
}

// Fetch returns the path of f, whose SHA-256 it has checked.
//
// Downloads go to the Hugging Face cache, where other tools find them and
// where they add nothing to a store that is copied into an image.
func (s *Store) Fetch(ctx context.Context, f File) (string, error) {
	var fault error
	for _, hub := range s.hubs() {
		for _, path := range []string{f.snapshot(hub), f.blob(hub)} {
			err := f.verify(ctx, path)
			if err == nil {
				return path, nil
			}
			if errors.Is(err, errDamaged) {
				fault = err
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	if cure := s.whyOffline(); cure != "" {
		return "", fmt.Errorf("%w: %w; %s", ErrMissing, cmp.Or(fault, fmt.Errorf("%s is not on this machine", f)), cure)
	}
	path, err := s.fetch(ctx, f)
	if err != nil {
		return "", fmt.Errorf("downloading %s: %w", f, err)
	}
	return path, nil
}

// fetch downloads f into the first cache that can be written.
func (s *Store) fetch(ctx context.Context, f File) (string, error) {
	var err error
	for _, hub := range s.hubs() {
		if err = s.fetchInto(ctx, f, hub); err == nil {
			return f.snapshot(hub), nil
		}
		if !unwritable(err) {
			break
		}
	}
	if diskFull(err) {
		// Not wrapped, or Build would add the cure for the wrong folder.
		return "", fmt.Errorf("%s; free some space or set HF_HUB_CACHE to a folder on another disk", err.Error())
	}
	return "", err
}

func (s *Store) fetchInto(ctx context.Context, f File, hub string) error {
	unlock, err := s.lock(ctx, filepath.Join(hub, ".locks", f.folder(), f.SHA256+".lock"), f.String())
	if err != nil {
		return err
	}
	defer unlock()
	path, partial := f.snapshot(hub), f.blob(hub)+".incomplete"
	if f.verify(ctx, path) == nil {
		return nil // downloaded while we waited
	}
	if err := errors.Join(makeDir(filepath.Dir(path)), makeDir(filepath.Dir(partial))); err != nil {
		return err
	}
	if err := s.download(ctx, f, partial); err != nil {
		return err
	}
	return os.Rename(partial, path)
}

// verify checks the file at path against f's SHA-256.
func (f File) verify(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	h := sha256.New()
	if _, err := io.Copy(&watchedWriter{ctx: ctx, w: h}, file); err != nil {
		return err
	}
	if sum := hex.EncodeToString(h.Sum(nil)); sum != f.SHA256 {
		return fmt.Errorf("%s is %w: its SHA-256 is %s, not %s", path, errDamaged, sum, f.SHA256)
	}
	return nil
}

// hubs lists the Hugging Face cache, found as huggingface_hub finds it, and
// then our stand-in for a user who has none that can be written.
func (s *Store) hubs() []string {
	own := filepath.Join(s.Dir, "downloads")
	if dir := cmp.Or(envPath("HF_HUB_CACHE"), envPath("HUGGINGFACE_HUB_CACHE")); dir != "" {
		return []string{dir, own}
	}
	if dir := envPath("HF_HOME"); dir != "" {
		return []string{filepath.Join(dir, "hub"), own}
	}
	if dir := envPath("XDG_CACHE_HOME"); dir != "" {
		return []string{filepath.Join(dir, "huggingface", "hub"), own}
	}
	if home, err := os.UserHomeDir(); err == nil {
		return []string{filepath.Join(home, ".cache", "huggingface", "hub"), own}
	}
	return []string{own}
}

// envPath reads a path from the environment, where a leading ~ is left
// unexpanded by Dockerfiles and .env files.
func envPath(variable string) string {
	path := os.Getenv(variable)
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, path[1:])
		}
	}
	return path
}

// whyOffline says what would allow a download, or nothing if one is allowed.
func (s *Store) whyOffline() string {
	if slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_OFFLINE"))) {
		return "HF_HUB_OFFLINE is set: unset it, or set PROTEGE_CACHE to a cache that `protege setup` has filled"
	}
	if !s.Download {
		return "run `protege setup`, or set Download in the options"
	}
	return ""
}
