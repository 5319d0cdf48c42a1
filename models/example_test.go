//go:build cgo

package models_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/protege-qg/protege/models"
)

func ExampleOpen() {
	rt, err := models.Open(context.Background(), models.Options{
		Download: true,
		Threads:  2,
		Progress: func(p models.Progress) { fmt.Fprintln(os.Stderr, p.Task, p.Done, p.Total) },
	})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()

	fmt.Println("Stages opened on rt share its two threads.")
	// Output: Stages opened on rt share its two threads.
}
