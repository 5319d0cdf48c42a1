package read

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/internal/webpage"
)

// maxPart is the most XML that one part of a DOCX file may unpack to: some 1,500 pages.
const maxPart = 50 << 20

// fromDOCX reads a Word file by way of HTML, which already has headings, lists and tables.
func fromDOCX(data []byte) (document.Document, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return document.Document{}, damaged(err)
	}
	body, err := readPart(archive, "word/document.xml")
	if errors.Is(err, fs.ErrNotExist) {
		return document.Document{}, fmt.Errorf("%w: it is an archive but no Word document; unpack it, or save it as DOCX", document.ErrNotText)
	} else if err != nil {
		return document.Document{}, err
	}
	// Without these two, the text is still whole.
	styles, _ := readPart(archive, "word/styles.xml")
	numbering, _ := readPart(archive, "word/numbering.xml")
	w := newWordWriter(styles, numbering)
	w.blocks(body)
	return webpage.Content("", w.String(), webpage.Selectors{})
}

func damaged(err error) error { return fmt.Errorf("the DOCX file is damaged (%w); save it again", err) }

// An element is a node of WordprocessingML. Its methods accept nil, which has nothing.
type element struct {
	name     string
	attrs    []xml.Attr
	text     string
	children []*element
}

func readPart(archive *zip.Reader, name string) (*element, error) {
	f, err := archive.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || info.Size() > maxPart { // the archive reader holds a part to its stated size
		return nil, tooLarge(maxPart)
	}
	decoder := xml.NewDecoder(f)
	open := []*element{{}}
	for {
		token, err := decoder.Token()
		if err != nil {
			return nil, damaged(err)
		}
		switch top := open[len(open)-1]; t := token.(type) {
		case xml.StartElement:
			e := &element{name: t.Name.Local, attrs: t.Attr}
			top.children, open = append(top.children, e), append(open, e)
			if len(open) > maxNesting {
				return nil, fmt.Errorf("%w: its elements are nested more than %d deep; flatten its tables", document.ErrTooLarge, maxNesting)
			}
		case xml.CharData:
			if top.name == "t" {
				top.text += string(t)
			}
		case xml.EndElement:
			if open = open[:len(open)-1]; len(open) == 1 {
				return top, nil
			}
		}
	}
}

// all returns the children of that name.
func (e *element) all(name string) []*element {
	var found []*element
	if e != nil {
		for _, c := range e.children {
			if c.name == name {
				found = append(found, c)
			}
		}
	}
	return found
}

// at follows a path of names, taking the first child of each.
func (e *element) at(path ...string) *element {
	for _, name := range path {
		found := e.all(name)
		if len(found) == 0 {
			return nil
		}
		e = found[0]
	}
	return e
}

func (e *element) attr(name string) string {
	if e != nil {
		for _, a := range e.attrs {
			if a.Name.Local == name {
				return a.Value
			}
		}
	}
	return ""
}

func (e *element) value(path ...string) string { return e.at(path...).attr("val") }

// on reports whether the switch at path is present and not turned off.
func (e *element) on(path ...string) bool {
	value := e.value(path...)
	return e.at(path...) != nil && value != "0" && value != "false"
}
