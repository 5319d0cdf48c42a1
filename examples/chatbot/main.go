// Chatbot answers visitors' questions with the quotes in a knowledge base.
//
//	chatbot [-addr HOST:PORT] KB
package main

import (
	"flag"
	"log"
	"net"
	"net/http"
	"time"
)

func main() {
	addr := flag.String("addr", "localhost:8080", "where to listen")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 {
		log.Fatal("usage: chatbot [-addr HOST:PORT] KB, where KB is the file that protege update writes")
	}
	s := &server{path: flag.Arg(0)}
	if err := s.refresh(); err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("answering from %d pairs at http://%s", len(s.bot.entries), listener.Addr())
	go func() {
		for range time.Tick(2 * time.Second) {
			if err := s.refresh(); err != nil {
				log.Print(err)
			}
		}
	}()
	web := http.Server{Handler: s.handler(), ReadTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second, MaxHeaderBytes: 64 << 10}
	log.Fatal(web.Serve(listener))
}
