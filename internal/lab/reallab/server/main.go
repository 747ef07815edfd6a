// Command server is an HTTP server whose flags say how it starts and stops. With none, it exits at once on SIGTERM.
package main

import (
	"context"
	"flag"
	"io"
	"log"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// work is how long a request takes, so that some are in flight at any time.
const work = 100 * time.Millisecond

var (
	startup          = flag.Duration("startup", 0, "wait this long before listening")
	linger           = flag.Duration("linger", 0, "keep serving for this long after SIGTERM")
	closeConnections = flag.Bool("close-connections", false, `answer "Connection: close" after SIGTERM`)
	graceful         = flag.Bool("graceful", false, "finish the requests in flight before exiting")
)

func main() {
	flag.Parse()
	terminating, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()

	routes := http.NewServeMux()
	routes.HandleFunc("GET /ready", func(http.ResponseWriter, *http.Request) {})
	routes.HandleFunc("POST /work", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(work)
		// SetKeepAlivesEnabled would also close idle connections, on which a request may be on its way.
		if *closeConnections && terminating.Err() != nil {
			w.Header().Set("Connection", "close")
		}
		_, _ = io.WriteString(w, os.Getenv("HOSTNAME"))
	})
	server := &http.Server{Addr: ":8080", Handler: routes, ReadHeaderTimeout: time.Minute}
	time.AfterFunc(*startup, func() { log.Print(server.ListenAndServe()) })

	<-terminating.Done()
	time.Sleep(*linger)
	if *graceful {
		log.Print("shut down: ", server.Shutdown(context.Background()))
	}
}
