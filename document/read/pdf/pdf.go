// Package pdf reads PDF files that have a text layer. It runs PDFium as WebAssembly, which
// needs no cgo and has no access to files or the network, and adds about 10 MB to a program.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/webpage"
)

// The limits on one file.
const (
	maxPages  = 2000
	maxTime   = 5 * time.Minute
	maxMemory = 1 << 30
)

var errScan = fmt.Errorf("%w: the PDF has no text layer, as with a scan; run it through OCR first", document.ErrNotText)

// compiled keeps PDFium's machine code, so that only a program's first file waits for it.
var compiled = sync.OnceValue(wazero.NewCompilationCache)

// Read returns the text of a PDF file, without an ID. Paragraphs, headings, lists and
// simple tables are found from the layout; running heads, page numbers and code are left
// out. A scan is refused with [document.ErrNotText], and a file of over 2,000 pages with
// [document.ErrTooLarge]. Read is safe for concurrent use.
func Read(ctx context.Context, data []byte) (document.Document, error) {
	// Starting PDFium takes seconds, so refuse first what the bytes alone show.
	switch {
	case !bytes.Contains(data, []byte("%PDF-")), !bytes.Contains(data, []byte("%%EOF")):
		return document.Document{}, errors.New("the PDF is damaged (its start or end is missing); download or export it again")
	case !bytes.Contains(data, []byte("/Font")) && !bytes.Contains(data, []byte("/ObjStm")): // which may hold fonts, packed
		return document.Document{}, errScan
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxTime, fmt.Errorf("%w: reading it took over %v; split it", document.ErrTooLarge, maxTime))
	defer cancel()
	pages, err := readPages(ctx, data)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		return document.Document{}, err
	}
	lines := dropRunningHeads(pages)
	if !hasText(lines, len(pages)) {
		return document.Document{}, errScan
	}
	return webpage.Content("", toHTML(lines), webpage.Selectors{})
}

// hasText tells a text layer from the stamps that a scanner leaves.
func hasText(lines []line, pages int) bool {
	n := 0
	for _, l := range lines {
		n += len(l.text())
	}
	return n >= 8*pages && n > 0
}

func readPages(ctx context.Context, data []byte) ([][]line, error) {
	const wasmPage = 64 << 10
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCompilationCache(compiled()).WithMemoryLimitPages(maxMemory / wasmPage).WithCloseOnContextDone(true),
	})
	if err != nil {
		return nil, fmt.Errorf("starting PDFium: %w", err)
	}
	defer pool.Close() // with the instance and its document
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, fmt.Errorf("starting PDFium: %w", err)
	}
	pages, err := extract(instance, data)
	switch {
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return nil, errors.New("the PDF needs a password; save a copy without one")
	case err != nil && !errors.Is(err, document.ErrTooLarge):
		return nil, fmt.Errorf("the PDF is damaged (%w); download or export it again", err)
	}
	return pages, err
}

func extract(instance pdfium.Pdfium, data []byte) ([][]line, error) {
	file, err := instance.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return nil, err
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: file.Document})
	if err != nil {
		return nil, err
	}
	if count.PageCount > maxPages {
		return nil, fmt.Errorf("%w: %d pages, and the limit is %d; split it", document.ErrTooLarge, count.PageCount, maxPages)
	}
	pages := make([][]line, count.PageCount)
	for i := range pages {
		text, err := instance.GetPageTextStructured(&requests.GetPageTextStructured{
			Page: requests.Page{ByIndex: &requests.PageByIndex{Document: file.Document, Index: i}},
			Mode: requests.GetPageTextStructuredModeChars, CollectFontInformation: true,
		})
		if err != nil {
			return nil, fmt.Errorf("page %d: %w", i+1, err)
		}
		pages[i] = splitLines(text.Chars)
	}
	return pages, nil
}
