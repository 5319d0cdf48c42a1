//go:build !cgo

package models_test

import (
	"strings"
	"testing"

	"github.com/protege-qg/protege/models"
)

func TestOpenSaysThatItNeedsCgo(t *testing.T) {
	if _, err := models.Open(t.Context(), models.Options{Download: true}); err == nil || !strings.Contains(err.Error(), "CGO_ENABLED=1") {
		t.Errorf("got %v, want an error about cgo", err)
	}
}
