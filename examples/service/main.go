// Command service is an HTTP service that caches a slow lookup, exposes the cache's
// statistics, and restarts warm from a snapshot.
//
//	go run ./examples/service -snapshot factors.json
//	curl localhost:8080/factors/600851475143
//	curl -X DELETE localhost:8080/factors/600851475143
//	curl localhost:8080/stats
//	curl localhost:8080/metrics
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/selforg-go/selforg/table/cache"
)

const (
	readHeaderTimeout = 5 * time.Second
	shutdownTimeout   = 5 * time.Second
)

func main() {
	if err := runService(); err != nil {
		log.Fatal(err)
	}
}

func runService() error {
	address := flag.String("listen", "127.0.0.1:8080", "the `address` to listen on")
	capacity := flag.Int("capacity", 10_000, "the maximum number of cached answers")
	ttl := flag.Duration("ttl", time.Minute, "the lifetime of an answer; it is reloaded if requested in the last quarter")
	delay := flag.Duration("delay", 300*time.Millisecond, "the simulated latency of each lookup")
	snapshotPath := flag.String("snapshot", "", "the `file` to restore the cache from at startup, and to save it to at shutdown")
	flag.Parse()

	answers, err := cache.New(cache.Options[uint64, []uint64]{
		Capacity: *capacity, TTL: *ttl, RefreshAfter: *ttl - *ttl/4,
		OnRefreshError: func(number uint64, err error) { log.Printf("reloading the factors of %d: %v", number, err) },
	})
	if err != nil {
		return err
	}
	handler := service{answers, newSlowLoader(*delay)}.newHandler()
	if *snapshotPath == "" {
		return serveUntilSignal(*address, handler)
	}
	restoredCount, err := loadSnapshot(answers, *snapshotPath)
	if err != nil {
		return err
	}
	log.Printf("restored %d answers from %s", restoredCount, *snapshotPath)
	err = serveUntilSignal(*address, handler)
	return errors.Join(err, saveSnapshot(answers, *snapshotPath))
}

// serveUntilSignal serves handler until an interrupt or SIGTERM, and then waits for running requests.
func serveUntilSignal(address string, handler http.Handler) error {
	signaled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	log.Printf("listening on http://%s", listener.Addr())
	server := http.Server{Handler: handler, ReadHeaderTimeout: readHeaderTimeout}
	serveErrors := make(chan error, 1)
	go func() { serveErrors <- server.Serve(listener) }()
	select {
	case err := <-serveErrors:
		return err
	case <-signaled.Done():
		ctx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
		defer cancel()
		return server.Shutdown(ctx)
	}
}
