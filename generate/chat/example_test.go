package chat_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/protege-qg/protege/document"
	"github.com/protege-qg/protege/generate"
	"github.com/protege-qg/protege/generate/chat"
	"github.com/protege-qg/protege/prompts"
)

func Example() {
	// This stands in for a server such as http://localhost:11434/v1.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"choices": [{"message": {"content": "Sure, one question:\n1. Is it waterproof?"}}]}`)
	}))
	defer server.Close()

	generator, err := chat.New(chat.Options{URL: server.URL, Model: "llama3.2"})
	if err != nil {
		log.Fatal(err)
	}
	// Usually it goes into protege.Options.Generator.
	questions, err := generator.Generate(context.Background(), []generate.Input{{
		Passage: document.Passage{Text: "The speaker is waterproof."},
		Prompts: []prompts.Prompt{{Text: "waterproof"}},
	}})
	fmt.Println(questions[0][0].Text, err)
	// Output: Is it waterproof? <nil>
}
