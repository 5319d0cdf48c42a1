package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
)

// oldestLibrary is the first ONNX Runtime 1.x with the C API that our binding asks for.
const oldestLibrary = 26

const (
	libraryVariable = "PROTEGE_ONNXRUNTIME"
	thisPlatform    = runtime.GOOS + "-" + runtime.GOARCH
	cachedLibrary   = "onnxruntime-" + thisPlatform
)

var libraryKey = []byte(wheelVersion + " " + npmVersion)

// Library returns the path of the ONNX Runtime library. It looks at the given
// file or folder, $PROTEGE_ONNXRUNTIME, the cache and the system, in that
// order, and then downloads it if it may.
func (s *Store) Library(ctx context.Context, given string) (string, error) {
	if given = cmp.Or(given, envPath(libraryVariable)); given != "" {
		return givenLibrary(given, runtime.GOOS)
	}

	if dir := s.folder(cachedLibrary, libraryKey); check(dir, s.Verify) == nil {
		return filepath.Join(dir, libraryName(runtime.GOOS)), nil
	}
	system := findLibrary(systemDirs(runtime.GOOS), runtime.GOOS)
	if system != "" && !s.Verify { // setup leaves a cache that is whole by itself
		return system, nil
	}

	dir, err := s.Build(ctx, cachedLibrary, libraryKey, func(dir string) error {
		if cure := s.whyOffline(); cure != "" {
			return fmt.Errorf("%w: the ONNX Runtime library is not on this machine; %s", ErrMissing, cure)
		}
		return s.install(ctx, archives(thisPlatform), dir)
	})
	switch {
	case err == nil:
		return filepath.Join(dir, libraryName(runtime.GOOS)), nil
	case !errors.Is(err, ErrMissing):
		return "", err
	case system != "":
		return system, nil
	}
	return "", fmt.Errorf("%w; or install ONNX Runtime 1.%d or later as a system library, or set PROTEGE_ONNXRUNTIME to its path", err, oldestLibrary)
}

// CUDALibrary is Library without the cache, whose build runs only on the CPU.
func CUDALibrary(given string) (string, error) {
	if given = cmp.Or(given, envPath(libraryVariable)); given != "" {
		return givenLibrary(given, runtime.GOOS)
	}
	if system := findLibrary(systemDirs(runtime.GOOS), runtime.GOOS); system != "" {
		return system, nil
	}
	return "", fmt.Errorf("%w: CUDA needs a GPU build of ONNX Runtime 1.%d or later; set Library or %s to its path", ErrMissing, oldestLibrary, libraryVariable)
}

func libraryName(goos string) string {
	switch goos {
	case "windows":
		return "onnxruntime.dll"
	case "darwin":
		return "libonnxruntime.dylib"
	}
	return "libonnxruntime.so"
}

// systemDirs lists where the system keeps libraries. Windows has none: the
// onnxruntime.dll in System32 is the system's own, and too old.
func systemDirs(goos string) []string {
	switch goos {
	case "windows":
		return nil
	case "darwin":
		return append(filepath.SplitList(os.Getenv("DYLD_LIBRARY_PATH")), "/opt/homebrew/lib", "/usr/local/lib")
	}
	triplet := map[string]string{"amd64": "x86_64-linux-gnu", "arm64": "aarch64-linux-gnu"}[runtime.GOARCH]
	return append(filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), "/usr/local/lib", "/usr/local/lib64", "/usr/lib/"+triplet, "/usr/lib64", "/usr/lib")
}

func givenLibrary(path, goos string) (string, error) {
	path, err := filepath.Abs(path) // or the loader would search for a bare name
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", fmt.Errorf("%w: ONNX Runtime library: %w; correct or remove Library or PROTEGE_ONNXRUNTIME", ErrMissing, err)
	}
	found := path
	if info.IsDir() {
		found = findLibrary([]string{path}, goos)
	}
	if found == "" || tooOld(found) {
		return "", fmt.Errorf("%w: no ONNX Runtime 1.%d or later at %s; correct or remove Library or PROTEGE_ONNXRUNTIME", ErrMissing, oldestLibrary, path)
	}
	return found, nil
}

// Packages name the library with a whole version, part of one, or none.
var libraryPatterns = map[string]string{
	"onnxruntime.dll":      "onnxruntime.dll",
	"libonnxruntime.dylib": "libonnxruntime.*dylib",
	"libonnxruntime.so":    "libonnxruntime.so*",
}

// findLibrary returns the first usable library in dirs, or nothing.
func findLibrary(dirs []string, goos string) string {
	for _, dir := range dirs {
		if !filepath.IsAbs(dir) {
			continue // an empty entry in a search path must not mean the working folder
		}
		entries, _ := os.ReadDir(dir) // most do not exist
		for _, e := range entries {
			path := filepath.Join(dir, e.Name())
			if ok, _ := filepath.Match(libraryPatterns[libraryName(goos)], e.Name()); ok && !tooOld(path) {
				return path
			}
		}
	}
	return ""
}

var minorVersion = regexp.MustCompile(`\.1\.(\d+)`)

// tooOld goes by the name of the real file, since loading an old library prints to standard error.
func tooOld(path string) bool {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return true // left behind by a library that was removed
	}
	m := minorVersion.FindStringSubmatch(filepath.Base(target))
	if m == nil {
		return false
	}
	minor, _ := strconv.Atoi(m[1])
	return minor < oldestLibrary
}
