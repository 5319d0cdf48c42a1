package pdf

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/protege-qg/protege/document"
)

// file returns a PDF whose pages have the given content streams.
func file(pages ...string) []byte {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", ""}
	kids := ""
	for _, content := range pages {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents %d 0 R/Resources<</Font<</R%s/B%s/M%s>>>>>>",
				len(objects)+2, font("Helvetica"), font("Helvetica-Bold"), font("Courier")),
			fmt.Sprintf("<</Length %d>>stream\n%s\nendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(pages), kids)
	pdf, table := []byte("%PDF-1.4\n"), "0000000000 65535 f \n"
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(pdf))
		pdf = fmt.Appendf(pdf, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(pdf, "xref\n0 %d\n%strailer<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF", len(objects)+1, table, len(pdf))
}

func font(name string) string {
	return "<</Type/Font/Subtype/Type1/Encoding/WinAnsiEncoding/BaseFont/" + name + ">>"
}

func text(font string, size, x, y int, s string) string {
	return fmt.Sprintf("BT /%s %d Tf %d %d Td (%s) Tj ET\n", font, size, x, y, s)
}

func TestRead(t *testing.T) {
	footer := func(page int) string { return text("R", 8, 72, 30, fmt.Sprintf("Kelo manual, page %d", page)) }
	doc, err := Read(t.Context(), file(
		text("B", 20, 72, 720, "Kelo K2")+text("B", 14, 72, 690, "Power")+
			text("R", 10, 72, 670, "The battery charges in two hours from any char-")+
			text("R", 10, 72, 658, "ger that has a USB-C port, such as those sold by")+
			text("R", 10, 72, 646, "Brio.")+
			text("R", 10, 72, 634, "You need:")+
			text("R", 10, 72, 622, `\225`)+text("R", 10, 95, 622, "a cable")+
			text("R", 10, 72, 610, `\225`)+text("R", 10, 95, 610, "a charger")+
			text("M", 10, 72, 590, "kelo --charge")+
			text("R", 10, 72, 570, "A full battery plays music for up to")+footer(1),
		text("R", 10, 72, 720, "fourteen hours.")+
			text("B", 10, 72, 700, "Is it waterproof?")+text("R", 10, 72, 688, "Yes.")+
			text("B", 10, 72, 660, "Plan")+text("B", 10, 200, 660, "Price")+
			text("R", 10, 72, 645, "Pro")+text("R", 10, 200, 645, "$9")+footer(2),
	))
	if err != nil {
		t.Fatal(err)
	}
	want := document.Document{Title: "Kelo K2", Text: `# Kelo K2

### Power

The battery charges in two hours from any charger that has a USB-C port, such as those sold by Brio.

You need:

- a cable
- a charger

A full battery plays music for up to fourteen hours.

###### Is it waterproof?

Yes.

For plan Pro, the price is $9.
`}
	if diff := cmp.Diff(want, doc); diff != "" {
		t.Error(diff)
	}
}

func TestDrawnBullets(t *testing.T) {
	doc, err := Read(t.Context(), file(text("R", 10, 72, 700, "You need:")+
		text("R", 10, 100, 688, "a cloth")+text("R", 10, 100, 676, "a brush")+text("R", 10, 72, 664, "Both are cheap.")))
	if want := "You need:\n\n- a cloth\n- a brush\n\nBoth are cheap.\n"; err != nil || doc.Text != want {
		t.Errorf("got %q, %v", doc.Text, err)
	}
}

func TestPlainRefusalsDoNotStartPDFium(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel() // PDFium would report this instead
	for content, want := range map[string]string{"%PDF-1.4\n1 0 obj": "damaged", "%PDF-1.4\n<</Subtype/Image>>\n%%EOF": "OCR"} {
		if _, err := Read(ctx, []byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	const picture = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"
	if _, err := Read(t.Context(), file(picture, picture+text("R", 8, 72, 30, "2"))); !errors.Is(err, document.ErrNotText) {
		t.Errorf("a scan: %v", err)
	}
	if _, err := Read(t.Context(), file(picture)[:60]); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("half a file: %v", err)
	}
	if _, err := Read(t.Context(), file(make([]string, maxPages+1)...)); !errors.Is(err, document.ErrTooLarge) {
		t.Errorf("too many pages: %v", err)
	}
}

func TestCancellingOneReadLeavesAnother(t *testing.T) {
	page := text("R", 10, 72, 720, "Returns are free.")
	var other sync.WaitGroup
	other.Go(func() {
		if doc, err := Read(t.Context(), file(page)); err != nil || doc.Text != "Returns are free.\n" {
			t.Errorf("got %q, %v", doc.Text, err)
		}
	})
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if _, err := Read(ctx, file(slices.Repeat([]string{strings.Repeat(page, 100)}, maxPages)...)); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	other.Wait()
}
