package kbfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

func (f *File) relative(path string) string {
	if rel, err := filepath.Rel(filepath.Dir(f.path), path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

func (f *File) absolute(path string) string {
	if path = filepath.FromSlash(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(f.path), path)
}

// resolve makes path absolute, and follows the links in as much of it as exists.
func resolve(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(resolve(dir), filepath.Base(path))
	}
	return path
}

// entry is like resolve, but a link to a page is a page of its own, and can be removed.
func entry(path string) string {
	return filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func below(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

func isURL(name string) bool { return strings.Contains(name, "://") }
