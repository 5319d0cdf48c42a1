// Package store keeps the files that models need: pinned downloads, the
// folders converted from them, and the ONNX Runtime library.
//
// Any number of processes may share a store. Work in progress has a name of its
// own and is renamed when whole, so reading takes no lock and writes nothing.
package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// ErrMissing reports a file that is not on this machine and could not be put there.
var ErrMissing = errors.New("model missing")

// Progress reports on a slow step of first use.
type Progress struct {
	// Task says what is being done, such as "downloading google/flan-t5-base/model.safetensors".
	Task string
	// Done and Total count bytes. Both are 0 for a task of unknown length,
	// which is reported once, as it starts.
	Done, Total int64
}

// Store is a cache folder and the rules for filling it.
type Store struct {
	Dir      string
	Download bool           // whether the network may be used
	Verify   bool           // whether every cached byte is checked
	Progress func(Progress) // may be nil
}

// Dir returns the absolute path of the cache: dir, else $PROTEGE_CACHE, else
// "protege" in the user's cache folder.
func Dir(dir string) (string, error) {
	if dir == "" {
		dir = envPath("PROTEGE_CACHE")
	}
	if dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("no folder for the model cache (%w); set PROTEGE_CACHE", err)
		}
		dir = filepath.Join(user, "protege")
	}
	return filepath.Abs(dir)
}

func (s *Store) report(p Progress) {
	if s.Progress != nil {
		s.Progress(p)
	}
}

// A cache is often filled by one user and read by another, so these modes are
// set whatever the umask.
const (
	dirMode  = 0o755
	fileMode = 0o644
)

// makeDir creates dir and its parents, readable by all. Folders that exist keep their modes.
func makeDir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if parent := filepath.Dir(dir); parent != dir {
		if err := makeDir(parent); err != nil {
			return err
		}
	}
	if err := os.Mkdir(dir, dirMode); err != nil {
		if errors.Is(err, fs.ErrExist) {
			return nil
		}
		return err
	}
	return os.Chmod(dir, dirMode)
}

// lock takes the lock file at path, which the system frees if the process dies.
func (s *Store) lock(ctx context.Context, path, what string) (unlock func(), err error) {
	if err := makeDir(filepath.Dir(path)); err != nil {
		return nil, err
	}
	l := flock.New(path, flock.SetPermissions(fileMode))
	locked, err := l.TryLock()
	if err == nil && !locked {
		s.report(Progress{Task: "waiting for another process to finish " + what})
		_, err = l.TryLockContext(ctx, 50*time.Millisecond)
	}
	if err != nil {
		return nil, err
	}
	_ = os.Chmod(path, fileMode) // fails only on another user's file, which has this mode already
	return func() { _ = l.Close() }, nil
}

func diskFull(err error) bool {
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

func unwritable(err error) bool {
	_, onDisk := errors.AsType[*fs.PathError](err)
	return onDisk && (errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.ENOTDIR))
}

// withCure adds the way out to an error from writing in the cache.
func withCure(err error) error {
	switch {
	case diskFull(err):
		return fmt.Errorf("%w; free some space or set PROTEGE_CACHE to a folder on another disk", err)
	case unwritable(err):
		return fmt.Errorf("%w: %w; run `protege setup` as a user who can write there, or set PROTEGE_CACHE to a writable folder", ErrMissing, err)
	}
	return err
}
