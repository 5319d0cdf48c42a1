package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

// maxFailures is how many requests in a row may add nothing to a download.
const maxFailures = 4

// Variables, so that tests need not wait.
var (
	firstPause = 500 * time.Millisecond
	maxSilence = 5 * time.Minute // a mirror may fetch the whole file before it answers
)

var errSilent = errors.New("the server stopped sending")

// download completes the file at path, carrying on from what it holds.
func (s *Store) download(ctx context.Context, f File, path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, fileMode)
	if err != nil {
		return err
	}
	defer file.Close()
	resumed := size(file) > 0
	for {
		if err := s.fill(ctx, f, file); err != nil {
			return err
		}
		err := f.verify(ctx, path)
		if !errors.Is(err, errDamaged) {
			return errors.Join(err, file.Chmod(fileMode), file.Sync())
		}
		if err := file.Truncate(0); err != nil {
			return err
		}
		if !resumed {
			return fmt.Errorf("%w: the server sent a file whose SHA-256 is not %s; check HF_ENDPOINT and any proxy", ErrMissing, f.SHA256)
		}
		resumed = false // the fault may have been in the part that we found
	}
}

// fill makes requests until file has f's length.
func (s *Store) fill(ctx context.Context, f File, file *os.File) error {
	for failures, most := 0, size(file); size(file) < f.Size; {
		err := s.request(ctx, f, file)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if _, ours := errors.AsType[*os.PathError](err); ours {
			return err
		}
		if failures++; size(file) > most {
			failures, most = 0, size(file)
		}
		if status, ok := errors.AsType[statusError](err); failures == maxFailures || ok && status.final() {
			return fmt.Errorf("%w: %w; check the network and HF_ENDPOINT, then run again to resume", ErrMissing, err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(firstPause << failures / 2):
		}
	}
	return nil
}

// request appends to file what one response brings.
func (s *Store) request(ctx context.Context, f File, file *os.File) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(maxSilence, func() { cancel(errSilent) })
	defer silence.Stop()

	done := size(file)
	resp, err := get(ctx, f, done)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusOK { // the server ignores ranges
		done = 0
	}
	if _, err := file.Seek(done, io.SeekStart); err != nil {
		return err
	}
	task := "downloading " + f.String()
	w := &watchedWriter{ctx: ctx, w: file, wrote: func(n int) {
		done += int64(n)
		s.report(Progress{Task: task, Done: done, Total: f.Size})
		silence.Reset(maxSilence)
	}}
	_, err = io.Copy(w, io.LimitReader(resp.Body, f.Size-done))
	return err
}

// get asks for f from the given byte on.
func get(ctx context.Context, f File, from int64) (*http.Response, error) {
	endpoint := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, endpoint+"/"+f.Repo+"/resolve/"+f.Revision+"/"+f.Name, nil)
	if err != nil {
		return nil, fmt.Errorf("HF_ENDPOINT is not a URL: %w", errors.Unwrap(err)) // without the URL, which may hold a password
	}
	req.Close = true // leave no idle connection in the host
	if from > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK && resp.StatusCode != http.StatusPartialContent {
		resp.Body.Close()
		return nil, statusError{req.URL, resp.StatusCode}
	}
	return resp, nil
}

type statusError struct {
	url  *url.URL
	code int
}

func (e statusError) Error() string {
	return fmt.Sprintf("%s answered %d %s", e.url.Redacted(), e.code, http.StatusText(e.code))
}

// final reports whether asking again is of no use.
func (e statusError) final() bool {
	return e.code < 500 && e.code != http.StatusTooManyRequests && e.code != http.StatusRequestTimeout
}

func size(f *os.File) int64 {
	info, err := f.Stat()
	if err != nil {
		return 0 // the next write reports the fault
	}
	return info.Size()
}

// A watchedWriter makes a long copy stop with its context and tell how far it is.
type watchedWriter struct {
	ctx   context.Context
	w     io.Writer
	wrote func(n int) // may be nil
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	if w.ctx.Err() != nil {
		return 0, context.Cause(w.ctx)
	}
	n, err := w.w.Write(p)
	if w.wrote != nil {
		w.wrote(n)
	}
	return n, err
}
