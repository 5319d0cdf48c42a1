//go:build cgo

package models_test

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/protege-qg/protege/models"
)

// With AS_SERVER set, the test binary is a program that runs from an image.
func TestMain(m *testing.M) {
	if os.Getenv("AS_SERVER") == "" {
		os.Exit(m.Run())
	}
	rt, err := models.Open(context.Background(), models.Options{Download: true})
	if err == nil {
		err = useModel(context.Background(), rt)
	}
	fmt.Print(err)
}

func TestCacheInAnImage(t *testing.T) {
	image, err := os.MkdirTemp("", "image")
	must(t, err)
	t.Cleanup(func() { exec.Command("sh", "-c", `chmod -R u+w "$0" && rm -r "$0"`, image).Run() })
	must(t, os.Chmod(image, 0o755))
	program, cache := filepath.Join(image, "server"), filepath.Join(image, "the caché #1")
	must(t, exec.Command("install", "-m", "755", os.Args[0], program).Run())
	must(t, exec.Command("cp", "-a", fillPrivately(t), cache).Run())
	must(t, exec.Command("chmod", "-R", "a-w", cache).Run())

	hub := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("asked for %s", r.URL) }))
	defer hub.Close()
	serve := func() string {
		cmd := exec.Command(program)
		cmd.Dir, cmd.Env = image, []string{"AS_SERVER=1", "PROTEGE_CACHE=" + cache, "HF_ENDPOINT=" + hub.URL}
		if os.Geteuid() == 0 { // to whom nothing is read-only
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		out, err := cmd.Output()
		must(t, err)
		return string(out)
	}
	if got := serve(); got != "<nil>" {
		t.Errorf("got %s, want no error", got)
	}

	graph, _ := filepath.Glob(filepath.Join(cache, "test-model-*", "graph.onnx"))
	must(t, os.Chmod(graph[0], 0o644))
	must(t, os.Truncate(graph[0], 1))
	if got := serve(); !strings.Contains(got, graph[0]+" is damaged") || !strings.Contains(got, "protege setup") {
		t.Errorf("got %s, want the damaged file and the cure", got)
	}
}

// fillPrivately fills a new cache under a strict umask, and checks that all may read it.
func fillPrivately(t *testing.T) string {
	defer syscall.Umask(syscall.Umask(0o077))
	t.Setenv("PROTEGE_ONNXRUNTIME", "")
	cache := filepath.Join(t.TempDir(), "new", "cache")
	rt, err := models.Open(t.Context(), models.Options{Cache: cache, Download: true, Verify: true})
	must(t, err)
	defer rt.Close()
	must(t, useModel(t.Context(), rt))
	must(t, filepath.Walk(filepath.Dir(cache), func(path string, info fs.FileInfo, err error) error {
		if err == nil && (info.Mode()&0o044 != 0o044 || info.IsDir() && info.Mode()&0o011 != 0o011) {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
	return cache
}
