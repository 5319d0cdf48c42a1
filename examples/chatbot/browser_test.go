package main

import (
	"context"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// TestPage needs Chromium or Chrome, on the PATH or in its usual place.
func TestPage(t *testing.T) {
	site := httptest.NewServer(open(t, "testdata/kb.csv").handler())
	defer site.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()
	if err := chromedp.Do(ctx, chromedp.Navigate(site.URL)); err != nil {
		t.Fatalf("%v (is chromium installed?)", err)
	}

	typeIn := func(text string) chromedp.Action[chromedp.Void] {
		return chromedp.SendKeys(chromedp.CSS("input"), text+"\r")
	}
	for _, step := range []struct {
		action         chromedp.Action[chromedp.Void]
		selector, want string
	}{
		{typeIn("kelo charging"), "article:nth-of-type(1) blockquote", "It charges in 2 hours."},
		{nil, `article:nth-of-type(1) a[href="https://shop.example/kelo"]`, "Kelo K2 › Battery"},
		{chromedp.Click(chromedp.CSS("nav button")), "article:nth-of-type(2) h2", "Kelo K2"},
		{typeIn("Do you sell gift cards?"), "article:nth-of-type(3) .none", "no answer"},
		{typeIn("<b>embed</b>"), ".visitor:nth-of-type(4)", "<b>embed</b>"},
		{typeIn("embed the player"), "article:nth-of-type(5) blockquote", "<img src=x onerror=alert(1)>"},
		{nil, "article:nth-of-type(5) cite:not(:has(a))", "javascript:alert(1)"},
	} {
		if step.action != nil {
			if err := chromedp.Do(ctx, step.action); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := chromedp.Run(ctx, chromedp.Text(chromedp.CSS(step.selector))); err != nil || !strings.Contains(got, step.want) {
			t.Fatalf("%s shows %q, want %q (%v)", step.selector, got, step.want, err)
		}
	}
}
