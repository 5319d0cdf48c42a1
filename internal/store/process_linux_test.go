package store

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// With BUILD_IN set, the test binary is a second process. It stops half-way
// through a build until its input closes.
func TestMain(m *testing.M) {
	dir := os.Getenv("BUILD_IN")
	if dir == "" {
		os.Exit(m.Run())
	}
	_, err := (&Store{Dir: dir}).Build(context.Background(), "org/model", nil, func(dir string) error {
		os.WriteFile(filepath.Join(dir, "half-written"), nil, 0o600)
		fmt.Println("building")
		io.ReadAll(os.Stdin)
		return new(builder).build(dir)
	})
	if err != nil {
		panic(err)
	}
}

func startBuilding(t *testing.T, s *Store) (cmd *exec.Cmd, finish io.Closer) {
	cmd = exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "BUILD_IN="+s.Dir)
	finish, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, errors.Join(err, cmd.Start()))
	_, err = bufio.NewReader(out).ReadString('\n')
	must(t, err)
	return cmd, finish
}

func TestTwoProcessesBuildOnce(t *testing.T) {
	s, b := &Store{Dir: t.TempDir()}, &builder{}
	other, finish := startBuilding(t, s)

	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := s.Build(ctx, "org/model", nil, b.build); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want to wait until the deadline", err)
	}
	s.Progress = func(p Progress) {
		if strings.HasPrefix(p.Task, "waiting") {
			finish.Close()
		}
	}
	b.builds(t, s, "", 0)
	must(t, other.Wait())
}

func TestBuildKilledHalfWay(t *testing.T) {
	s := &Store{Dir: t.TempDir()}
	other, _ := startBuilding(t, s)
	must(t, other.Process.Kill())
	other.Wait()
	new(builder).builds(t, s, "", 1)
	if left, _ := filepath.Glob(filepath.Join(s.Dir, "*", "half-written")); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestFullDisk(t *testing.T) {
	m := newMirror(t, serveAll)
	_, err := m.Build(t.Context(), "org/model", nil, func(string) error { return os.WriteFile("/dev/full", content, 0) })
	wantError(t, err, "no space left", "PROTEGE_CACHE")
	if left, _ := filepath.Glob(filepath.Join(m.Dir, "org*")); len(left) > 0 {
		t.Errorf("left %v", left)
	}

	partial := weights.blob(m.hub) + ".incomplete"
	must(t, os.MkdirAll(filepath.Dir(partial), 0o755))
	must(t, os.Symlink("/dev/full", partial))
	_, err = m.Fetch(t.Context(), weights)
	wantError(t, err, partial, "no space left", "HF_HUB_CACHE")

	must(t, os.Remove(partial))
	m.fetches(t, "", "")
	new(builder).builds(t, m.Store, "", 1)
}

// client puts a stand-in for pip or npm on the path, which copies a file to the working folder.
func client(t *testing.T, name, file string) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, name), []byte(`#!/bin/sh
[ "$1" = --version ] || exec /bin/cp '`+file+`' .
`))
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
}

func TestInstallFallsBackToNPM(t *testing.T) {
	s, from, to := &Store{}, t.TempDir(), t.TempDir()
	packages := archives("linux-amd64")
	wheel, tarball := filepath.Join(from, packages[0].file.Name), filepath.Join(from, packages[1].file.Name)
	write(t, wheel, []byte("not the pinned wheel"))
	write(t, filepath.Join(from, "package/bin/napi-v6/linux/x64/libonnxruntime.so.1"), content)
	must(t, exec.Command("tar", "-C", from, "-czf", tarball, "package").Run())

	t.Setenv("PATH", "")
	wantError(t, s.install(t.Context(), packages, to), "pip is not installed", "npm is not installed")
	client(t, "pip", wheel)
	client(t, "npm", tarball)
	wantError(t, s.install(t.Context(), packages, to), ".whl is damaged", ".tgz is damaged")

	data, err := os.ReadFile(tarball)
	must(t, err)
	packages[1].file.SHA256 = sum(data)
	must(t, s.install(t.Context(), packages, to))
	must(t, weights.verify(t.Context(), filepath.Join(to, "libonnxruntime.so")))
	if kept, _ := os.ReadDir(to); len(kept) != 1 {
		t.Errorf("kept %v, want only the library", kept)
	}
}

func TestLibraryOrder(t *testing.T) {
	m := newMirror(t, serveAll)
	m.Download = false
	finds := func(given, want string) {
		t.Helper()
		if got, err := m.Library(t.Context(), given); got != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
	place := func(dir string) string {
		write(t, filepath.Join(dir, "libonnxruntime.so"), nil)
		return filepath.Join(dir, "libonnxruntime.so")
	}

	system := place(t.TempDir())
	t.Setenv("LD_LIBRARY_PATH", filepath.Dir(system))
	finds("", system)

	cached, err := m.Build(t.Context(), cachedLibrary, libraryKey, func(dir string) error { place(dir); return nil })
	must(t, err)
	finds("", filepath.Join(cached, "libonnxruntime.so"))

	named, given := place(t.TempDir()), place(t.TempDir())
	t.Setenv("PROTEGE_ONNXRUNTIME", filepath.Dir(named))
	finds("", named)
	finds(given, given)
}
