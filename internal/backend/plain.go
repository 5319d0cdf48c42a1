//go:build cgo && !ORT

package backend

import (
	"context"
	"errors"

	ort "github.com/yalue/onnxruntime_go"
)

const hasCUDA = false

// An environment here is the binding's own.
type environment struct{}

func startEnvironment(_ context.Context, library string, _ bool) (*environment, error) {
	ort.SetSharedLibraryPath(library)
	if err := ort.InitializeEnvironment(); err != nil {
		return nil, err
	}
	if err := ort.DisableTelemetry(); err != nil {
		return nil, errors.Join(err, ort.DestroyEnvironment())
	}
	return &environment{}, nil
}

func (*environment) stop() error { return ort.DestroyEnvironment() }

func cudaOptions(*environment, *Host) (*ort.SessionOptions, error) { return nil, errNoCUDA }
