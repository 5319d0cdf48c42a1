package store

import (
	"os"
	"path/filepath"
	"testing"
)

func TestLibraryNames(t *testing.T) {
	for _, c := range []struct {
		goos, name string
		usable     bool
	}{
		{"linux", "libonnxruntime.so", true},
		{"linux", "libonnxruntime.so.1", true},
		{"linux", "libonnxruntime.so.1.26.0", true},
		{"linux", "libonnxruntime.so.1.21.0", false},
		{"linux", "libonnxruntime_providers_shared.so", false},
		{"darwin", "libonnxruntime.dylib", true},
		{"darwin", "libonnxruntime.1.dylib", true},
		{"darwin", "libonnxruntime.1.32.0.dylib", true},
		{"darwin", "libonnxruntime.1.23.2.dylib", false},
		{"windows", "onnxruntime.dll", true},
		{"windows", "onnxruntime_providers_shared.dll", false},
	} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, c.name), nil)
		if got, err := givenLibrary(dir, c.goos); (got == filepath.Join(dir, c.name)) != c.usable {
			t.Errorf("%s: got %q, %v; want usable to be %v", c.name, got, err, c.usable)
		}
	}
}

func TestLinkToOldLibrary(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "libonnxruntime.so.1.21.0"), nil)
	must(t, os.Symlink("libonnxruntime.so.1.21.0", filepath.Join(dir, "libonnxruntime.so")))
	_, err := givenLibrary(dir, "linux")
	wantError(t, err, "1.26 or later", dir)
}

func TestSystemWithNoPackage(t *testing.T) {
	wantError(t, new(Store).install(t.Context(), archives("darwin-amd64"), t.TempDir()), "no ONNX Runtime library for this system")
}
