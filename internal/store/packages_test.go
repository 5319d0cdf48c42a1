//go:build packages

package store

import (
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestPackages fetches Microsoft's real packages with pip and npm, 220 MB in
// all, and checks that each system would get a library made for it.
func TestPackages(t *testing.T) {
	downloads := t.TempDir()
	for _, platform := range []string{"linux-amd64", "linux-arm64", "darwin-arm64", "windows-amd64", "windows-arm64"} {
		goos, _, _ := strings.Cut(platform, "-")
		if len(archives(platform)) != 2 {
			t.Errorf("%s lacks a package", platform)
		}
		for _, a := range archives(platform) {
			path, dir := filepath.Join(downloads, a.file.Name), t.TempDir()
			if _, err := os.Stat(path); err != nil {
				must(t, a.fetch(t.Context(), downloads))
			}
			must(t, a.unpack(path, dir))
			if got := madeFor(filepath.Join(dir, libraryName(goos))); got != platform {
				t.Errorf("%s: got a library for %q, want %s", a.file.Name, got, platform)
			}
		}
	}
}

func madeFor(path string) string {
	if f, err := elf.Open(path); err == nil {
		defer f.Close()
		return map[elf.Machine]string{elf.EM_X86_64: "linux-amd64", elf.EM_AARCH64: "linux-arm64"}[f.Machine]
	}
	if f, err := macho.Open(path); err == nil {
		defer f.Close()
		return map[macho.Cpu]string{macho.CpuArm64: "darwin-arm64"}[f.Cpu]
	}
	if f, err := pe.Open(path); err == nil {
		defer f.Close()
		return map[uint16]string{pe.IMAGE_FILE_MACHINE_AMD64: "windows-amd64", pe.IMAGE_FILE_MACHINE_ARM64: "windows-arm64"}[f.Machine]
	}
	return ""
}
