package main

import (
	"errors"
	"os"

	"github.com/protege-qg/protege"
	"github.com/protege-qg/protege/generate/chat"
)

// chatFlags put a chat model in place of the default generator. The key is no flag,
// since other users of a machine can read a command line.
type chatFlags struct {
	ChatURL   string `name:"chat-url" placeholder:"URL" help:"Have an OpenAI-compatible server write the questions, such as http://localhost:11434/v1. The pages' text is sent to it, with any key in PROTEGE_CHAT_KEY."`
	ChatModel string `placeholder:"NAME" help:"The model's name at --chat-url."`
}

// useChat sets the generator of options, if the flags name one.
func (f chatFlags) useChat(options *protege.Options) error {
	switch {
	case f == chatFlags{}:
		return nil
	case f.ChatURL == "" || f.ChatModel == "":
		return errors.New("--chat-url and --chat-model go together; give both")
	case options.Model != "":
		return errors.New("--model and --chat-url each choose what writes the questions; give one")
	}
	generator, err := chat.New(chat.Options{URL: f.ChatURL, Model: f.ChatModel, Key: os.Getenv("PROTEGE_CHAT_KEY")})
	if err == nil {
		options.Generator = generator
	}
	return err
}
