package store

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Microsoft publishes the library inside these two packages. They are fetched
// with the user's own pip or npm, which know the user's mirror and proxy.
const (
	wheelVersion = "1.32.0"
	npmVersion   = "1.31.1"
	npmSHA256    = "d7a3de2b1bba92614abc74af909cc0ba4f4dd5347735418794edeb58cfef2d22"
)

// An archive is a package that holds the library.
type archive struct {
	clients [][]string // commands, any of which can fetch it
	args    []string   // make a client put it in the working folder
	file    File
	members map[string]string // what to keep, from its path inside to its name in the cache
}

// archives lists the packages for a GOOS-GOARCH, the smaller first.
func archives(platform string) []archive {
	p, ok := map[string]struct{ tag, sha256, inWheel, inNPM string }{
		"linux-amd64":   {"manylinux_2_28_x86_64", "99e1074c4b2197accd5073052a465361be17b89c093b8ffb6e6bd8f986c52df8", "libonnxruntime.so." + wheelVersion, "linux/x64/libonnxruntime.so.1"},
		"linux-arm64":   {"manylinux_2_28_aarch64", "e36c187006e7a7c8b8d6d57f1a209dd63f52430dca6c282b177718ad6b841054", "libonnxruntime.so." + wheelVersion, "linux/arm64/libonnxruntime.so.1"},
		"darwin-arm64":  {"macosx_14_0_arm64", "d52510bbbcc880c13b826f7d75cdf33ac5cf0bb864d960000fc29ce73f0cb83e", "libonnxruntime." + wheelVersion + ".dylib", "darwin/arm64/libonnxruntime.1.dylib"},
		"windows-amd64": {"win_amd64", "efe7456952c243a05a53d5b8732953625144642c2f3989094277f6217f0c0c40", "onnxruntime.dll", "win32/x64/onnxruntime.dll"},
		"windows-arm64": {"win_arm64", "64d394c69d561af3efd4d4f49dcac8f11d0ce135a20701c16d53b74056cd4cf8", "onnxruntime.dll", "win32/arm64/onnxruntime.dll"},
	}[platform]
	if !ok {
		return nil
	}
	goos, _, _ := strings.Cut(platform, "-")
	return []archive{{
		clients: [][]string{{"python3", "-m", "pip"}, {"pip3"}, {"pip"}, {"py", "-m", "pip"}},
		// Naming the Python version gets the same wheel whichever Python runs pip.
		args: []string{
			"download", "--quiet", "--no-deps", "--no-cache-dir", "--disable-pip-version-check", "--only-binary=:all:",
			"--implementation=cp", "--python-version=3.12", "--platform=" + p.tag, "onnxruntime==" + wheelVersion,
		},
		file: File{Name: "onnxruntime-" + wheelVersion + "-cp312-cp312-" + p.tag + ".whl", SHA256: p.sha256},
		members: map[string]string{
			"onnxruntime/capi/" + p.inWheel:     libraryName(goos),
			"onnxruntime/LICENSE":               "LICENSE",
			"onnxruntime/ThirdPartyNotices.txt": "ThirdPartyNotices.txt",
		},
	}, {
		clients: [][]string{{"npm"}},
		args:    []string{"pack", "--loglevel=error", "--ignore-scripts", "onnxruntime-node@" + npmVersion},
		file:    File{Name: "onnxruntime-node-" + npmVersion + ".tgz", SHA256: npmSHA256},
		members: map[string]string{"package/bin/napi-v6/" + p.inNPM: libraryName(goos)},
	}}
}

// install puts the library in dir from the first archive that can be had.
func (s *Store) install(ctx context.Context, archives []archive, dir string) error {
	if len(archives) == 0 {
		return fmt.Errorf("%w: Microsoft publishes no ONNX Runtime library for this system", ErrMissing)
	}
	scratch := filepath.Join(dir, "download")
	if err := makeDir(scratch); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	var faults []string
	for _, a := range archives {
		s.report(Progress{Task: "downloading " + a.file.Name})
		err := a.fetch(ctx, scratch)
		if err == nil {
			return a.unpack(filepath.Join(scratch, a.file.Name), dir)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		faults = append(faults, err.Error())
	}
	return fmt.Errorf("%w: cannot download the ONNX Runtime library (%s); make pip or npm work", ErrMissing, strings.Join(faults, "; "))
}

func (a archive) fetch(ctx context.Context, dir string) error {
	for _, client := range a.clients {
		if command(ctx, dir, client, "--version").Run() != nil {
			continue
		}
		if out, err := command(ctx, dir, client, a.args...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w: %s", strings.Join(client, " "), err, lastLines(out))
		}
		return a.file.verify(ctx, filepath.Join(dir, a.file.Name))
	}
	first := a.clients[0]
	return fmt.Errorf("%s is not installed", first[len(first)-1])
}

func command(ctx context.Context, dir string, client []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, client[0], client[1:]...)
	cmd.Args = append(cmd.Args, args...)
	cmd.Dir = dir
	cmd.WaitDelay = 100 * time.Millisecond // a killed wrapper script leaves children that hold its output open
	return cmd
}

func lastLines(out []byte) []byte {
	lines := bytes.Split(bytes.TrimSpace(out), []byte("\n"))
	return bytes.Join(lines[max(0, len(lines)-3):], []byte(" "))
}

// unpack copies a's members from the package at path into dir.
func (a archive) unpack(path, dir string) error {
	walk, missing := walkTarball, len(a.members)
	if strings.HasSuffix(path, ".whl") {
		walk = walkZip
	}
	err := walk(path, func(member string, r io.Reader) error {
		name, ok := a.members[member]
		if !ok {
			return nil
		}
		missing--
		f, err := os.Create(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		_, err = io.Copy(f, r)
		return errors.Join(err, f.Close())
	})
	if err == nil && missing != 0 {
		return fmt.Errorf("%s does not hold the ONNX Runtime library", a.file.Name)
	}
	return err
}

func walkZip(path string, visit func(name string, r io.Reader) error) error {
	z, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer z.Close()
	for _, f := range z.File {
		r, err := f.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(visit(f.Name, r), r.Close()); err != nil {
			return err
		}
	}
	return nil
}

func walkTarball(path string, visit func(name string, r io.Reader) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	z, err := gzip.NewReader(f)
	if err != nil {
		return err
	}
	for t := tar.NewReader(z); ; {
		h, err := t.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(h.Name, t)
		}
		if err != nil {
			return err
		}
	}
}
