// Package testmodels gives tests a runtime on the real models.
package testmodels

import (
	"context"
	"sync"
	"testing"

	"github.com/protege-qg/protege/models"
)

var open = sync.OnceValues(func() (*models.Runtime, error) {
	return models.Open(context.Background(), models.Options{Download: true})
})

// Runtime returns the runtime that a package's tests share, and must not close.
// It uses the user's cache and downloads what is missing, so no test is skipped.
func Runtime(t testing.TB) *models.Runtime {
	t.Helper()
	rt, err := open()
	if err != nil {
		t.Fatal(err)
	}
	return rt
}
