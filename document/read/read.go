// Package read makes documents of files, folders and web pages: plain text, Markdown,
// MDX, HTML, DOCX and JSON Lines, and with [Options.PDF], PDF. It keeps headings, lists
// and tables, and leaves out menus, notices and code.
//
// An error about an input is an [*fs.PathError] that names it.
package read

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"unicode/utf8"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html/charset"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/webpage"
)

// The most bytes that are read for one document. More is refused with [document.ErrTooLarge].
const (
	maxFile   = 100 << 20 // PDF and DOCX, which hold pictures
	maxMarkup = 20 << 20  // HTML, Markdown, text, or a line of JSON
)

// Options change how documents are read. The zero value suits most pages.
type Options struct {
	// Select is a CSS selector for the parts of an HTML page to read.
	// If it is empty, the page's main content is found.
	Select string
	// Exclude is a CSS selector for the parts of an HTML or Markdown page to leave out.
	Exclude string
	// PDF reads a PDF file. Set it to Read of the package read/pdf, which is apart so that
	// other programs do not link it. If it is nil, a PDF file is an error.
	PDF func(ctx context.Context, data []byte) (document.Document, error)
	// Stdin is what [All] reads for "-". The default is [os.Stdin].
	Stdin io.Reader
}

// File reads the document at path, which becomes its ID.
func File(path string) (document.Document, error) {
	f, err := os.Open(path)
	if err != nil {
		return failure(path, err)
	}
	defer f.Close()
	return From(context.Background(), f, path, Options{})
}

// From reads one document from r. Its ID is name, whose extension tells the format;
// without a known extension the content does.
func From(ctx context.Context, r io.Reader, name string, opts Options) (document.Document, error) {
	rd, err := newReader(opts)
	if err != nil {
		return document.Document{}, err
	}
	in, err := newInput(r, name, name, "")
	if err != nil {
		return failure(name, err)
	}
	return rd.one(ctx, in)
}

// A reader holds options that have been checked.
type reader struct {
	Options
	selectors webpage.Selectors
}

func newReader(opts Options) (reader, error) {
	selected, selectErr := compile(opts.Select)
	excluded, excludeErr := compile(opts.Exclude)
	return reader{opts, webpage.Selectors{Select: selected, Exclude: excluded}}, cmp.Or(selectErr, excludeErr)
}

func compile(selector string) (cascadia.Matcher, error) {
	if selector == "" {
		return nil, nil
	}
	group, err := cascadia.ParseGroup(selector)
	if err != nil {
		return nil, fmt.Errorf("read: %q is not a CSS selector: %w", selector, err)
	}
	return group, nil
}

func (rd reader) one(ctx context.Context, in input) (document.Document, error) {
	doc, err := rd.convert(ctx, in)
	if err != nil {
		return failure(in.id, err)
	}
	doc.ID = in.id
	return doc, nil
}

func (rd reader) convert(ctx context.Context, in input) (document.Document, error) {
	limit := maxMarkup
	switch {
	case in.format == jsonLines:
		return document.Document{}, errors.New("JSON Lines holds many documents; read it with read.All")
	case in.format == pdf && rd.PDF == nil:
		return document.Document{}, errors.New("it is a PDF; set read.Options.PDF to pdf.Read")
	case in.format == pdf, in.format == docx:
		limit = maxFile
	}
	data, err := readUpTo(in.Reader, limit)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return document.Document{}, err
	}
	switch in.format {
	case pdf:
		return rd.PDF(ctx, data)
	case docx:
		return fromDOCX(data)
	}
	text, err := decode(data, in.contentType)
	if err != nil {
		return document.Document{}, err
	}
	doc, err := rd.parse(text, in.format)
	if !utf8.Valid(data) && garbled.MatchString(doc.Text) {
		return document.Document{}, fmt.Errorf("%w: it mixes encodings, or is not in the one that it declares; save it as UTF-8", document.ErrNotText)
	}
	return doc, err
}

// garbled matches what the wrong decoder leaves of letters and quotation marks.
var garbled = regexp.MustCompile(`\x{fffd}|â€|Ã[\x{a0}-\x{bf}]`)

func (rd reader) parse(text string, f format) (document.Document, error) {
	switch f {
	case hypertext:
		return webpage.Page(text, rd.selectors)
	case markdown:
		return fromMarkdown(text, webpage.Selectors{Exclude: rd.selectors.Exclude})
	}
	return document.FromText("", text), nil
}

func readUpTo(r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(data) > limit {
		return nil, tooLarge(limit)
	}
	return data, err
}

func tooLarge(limit int) error {
	return fmt.Errorf("%w: the limit is %d MiB; split it into several documents", document.ErrTooLarge, limit>>20)
}

// decode returns data as UTF-8, going by its byte-order mark or its declared charset.
func decode(data []byte, contentType string) (string, error) {
	if !utf8.Valid(data) { // the library would judge UTF-8 by the first 1,024 bytes alone
		encoding, _, _ := charset.DetermineEncoding(data, contentType)
		data, _ = encoding.NewDecoder().Bytes(data) // these decoders replace what they cannot read
	}
	if bytes.IndexByte(data, 0) >= 0 || !utf8.Valid(data) {
		return "", fmt.Errorf("%w: it is binary, or in an encoding that it does not declare; give UTF-8 text, Markdown, HTML, PDF or DOCX", document.ErrNotText)
	}
	return document.FromText("", string(data)).Text, nil
}

// failure returns a document that has only its ID, and err with that name on it.
func failure(id string, err error) (document.Document, error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return document.Document{ID: id}, &fs.PathError{Op: "read", Path: id, Err: err}
}
