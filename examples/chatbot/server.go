package main

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"os"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/protege-qg/protege/kb"
)

const maxQuery = 1000 // characters

//go:embed page
var page embed.FS

// A server answers from a file, and follows it as it is updated.
type server struct {
	path string

	mu     sync.RWMutex
	bot    *bot
	loaded fs.FileInfo // the file when it was last read; only refresh uses it
}

// refresh indexes the file if it has changed. After an error the earlier index stays in use.
func (s *server) refresh() error {
	info, err := os.Stat(s.path)
	if err != nil {
		return err
	}
	if s.loaded != nil && info.ModTime().Equal(s.loaded.ModTime()) && info.Size() == s.loaded.Size() {
		return nil
	}
	s.loaded = info
	next, err := loadBot(s.path)
	if err != nil {
		return fmt.Errorf("%s: %w", s.path, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.bot
	if s.bot = next; old != nil {
		return old.index.Close()
	}
	return nil
}

func loadBot(path string) (*bot, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	pairs, err := kb.Read(file)
	if err != nil {
		return nil, err
	}
	return newBot(pairs)
}

func (s *server) ask(ctx context.Context, text string) (reply, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.bot.ask(ctx, text)
}

func (s *server) handler() http.Handler {
	files, _ := fs.Sub(page, "page") // fails only for an invalid name
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.HandleFunc("GET /api/ask", s.serveAsk)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		mux.ServeHTTP(w, r)
	})
}

func (s *server) serveAsk(w http.ResponseWriter, r *http.Request) {
	text := strings.TrimSpace(r.FormValue("q"))
	if text == "" || utf8.RuneCountInString(text) > maxQuery {
		http.Error(w, fmt.Sprintf("Give a question of 1 to %d characters in the parameter q.", maxQuery), http.StatusBadRequest)
		return
	}
	answer, err := s.ask(r.Context(), text)
	if err != nil {
		log.Print(err)
		http.Error(w, "The search failed.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // fails only if the visitor has gone
}
