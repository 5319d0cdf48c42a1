package read

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/protege-qg/protege/document"
)

type format int

const (
	unknown format = iota
	plain
	markdown
	hypertext
	docx
	pdf
	jsonLines
)

var formats = map[string]format{
	".txt": plain, ".text": plain,
	".md": markdown, ".markdown": markdown, ".mdx": markdown,
	".html": hypertext, ".htm": hypertext, ".xhtml": hypertext, "text/html": hypertext, "application/xhtml+xml": hypertext,
	".docx": docx, ".pdf": pdf, ".jsonl": jsonLines, ".ndjson": jsonLines, "text/markdown": markdown,
}

func formatOf(name string) format {
	return formats[filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))]
}

// An input is an open source of known format.
type input struct {
	*bufio.Reader
	id, contentType string
	format          format
}

// newInput finds the format of r by its signature, its content type, the extension
// of name or the look of its start, in that order. It unpacks gzip.
func newInput(r io.Reader, id, name, contentType string) (input, error) {
	in := input{Reader: bufio.NewReader(r), id: id, contentType: contentType}
	if magic, _ := in.Peek(2); string(magic) == "\x1f\x8b" {
		unpacked, err := gzip.NewReader(in.Reader)
		if err != nil {
			return in, fmt.Errorf("the gzip file is damaged: %w", err)
		}
		in.Reader = bufio.NewReader(unpacked)
	}
	head, err := in.Peek(in.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return in, err
	}
	mediaType, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	switch {
	case bytes.HasPrefix(head, []byte("%PDF-")):
		in.format = pdf
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		in.format = docx
	case bytes.HasPrefix(head, []byte(`{\rtf`)), bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")):
		return in, fmt.Errorf("%w: it is RTF, an old Office file or one with a password; save it as DOCX without a password", document.ErrNotText)
	case formats[mediaType] != unknown:
		in.format = formats[mediaType]
	case formatOf(name) != unknown:
		in.format = formatOf(name)
	default:
		in.format = sniff(head)
	}
	return in, nil
}

var (
	likeHTML     = regexp.MustCompile(`^\s*<([!?]|[a-z][a-z0-9]*[\s>]|[A-Z][A-Z0-9]*[\s>])`)
	likeJSON     = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)
	likeMarkdown = regexp.MustCompile("(?m)\\A---\\r?\\n\\w+:|^```|\\]\\(\\S+\\)|\\*\\*\\w.*\\*\\*|^\\|? ?:?-{3,}:? ?\\|")
)

func sniff(head []byte) format {
	head, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), head)
	switch {
	case likeHTML.Match(head):
		return hypertext
	case likeJSON.Match(head):
		return jsonLines
	case likeMarkdown.Match(head):
		return markdown
	}
	return plain
}
