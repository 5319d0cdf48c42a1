package read

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// fetchTimeout covers a whole download, with its redirects.
const fetchTimeout = 30 * time.Second

func isURL(name string) bool {
	scheme, _, ok := strings.Cut(strings.ToLower(name), "://")
	return ok && (scheme == "http" || scheme == "https")
}

// fetch downloads all of address at once, so that a slow consumer does not use up the time limit.
func fetch(ctx context.Context, address string) (input, error) {
	failed := input{id: address}
	ctx, cancel := context.WithTimeoutCause(ctx, fetchTimeout, fmt.Errorf("the download took over %v; save the page and give the file", fetchTimeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return failed, withoutURL(err)
	}
	if request.URL.User != nil { // the ID is published with every pair
		public := *request.URL
		public.User = nil
		failed.id = public.String()
	}
	request.Header.Set("User-Agent", "protege")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return failed, withoutURL(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return failed, statusError(response.StatusCode)
	}
	if response.ContentLength > maxFile {
		return failed, tooLarge(maxFile)
	}
	data, err := readUpTo(response.Body, maxFile)
	if err != nil {
		return failed, err
	}
	return newInput(bytes.NewReader(data), failed.id, response.Request.URL.Path, response.Header.Get("Content-Type"))
}

// A statusError is an HTTP status other than 200. A page that is gone is [fs.ErrNotExist], as a file would be.
type statusError int

func (e statusError) Error() string {
	return fmt.Sprintf("the server answered %d %s; check the address, or save the page and give the file", int(e), http.StatusText(int(e)))
}

func (e statusError) Is(target error) bool {
	return target == fs.ErrNotExist && (e == http.StatusNotFound || e == http.StatusGone)
}

func withoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}
