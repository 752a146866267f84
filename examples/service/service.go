package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"strconv"

	"github.com/selforg-go/selforg/table/cache"
)

type service struct {
	answers *cache.Cache[uint64, []uint64]
	lookup  cache.Loader[uint64, []uint64]
}

func (s service) newHandler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /factors/{number}", newNumberHandler(s.serveFactors))
	mux.HandleFunc("DELETE /factors/{number}", newNumberHandler(s.deleteFactors))
	mux.HandleFunc("GET /stats", func(w http.ResponseWriter, _ *http.Request) { writeJSON(w, s.answers.Stats()) })
	mux.HandleFunc("GET /metrics", s.serveMetrics)
	return mux
}

func newNumberHandler(handle func(http.ResponseWriter, *http.Request, uint64)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		n, err := strconv.ParseUint(r.PathValue("number"), 10, 64)
		if err != nil || n < 2 || n > maxNumber {
			http.Error(w, fmt.Sprintf("the path must end in an integer from 2 to %d", maxNumber), http.StatusBadRequest)
			return
		}
		handle(w, r, n)
	}
}

func (s service) serveFactors(w http.ResponseWriter, r *http.Request, n uint64) {
	primes, err := s.answers.GetOrLoad(r.Context(), n, s.lookup)
	if err != nil {
		log.Printf("factors of %d: %v", n, err)
		http.Error(w, "the lookup failed; try again", http.StatusBadGateway)
		return
	}
	writeJSON(w, primes)
}

func (s service) deleteFactors(w http.ResponseWriter, _ *http.Request, n uint64) {
	s.answers.Delete(n)
	w.WriteHeader(http.StatusNoContent)
}

// serveMetrics writes Prometheus's text format.
func (s service) serveMetrics(w http.ResponseWriter, _ *http.Request) {
	stats := s.answers.Stats()
	w.Header().Set("Content-Type", "text/plain; version=0.0.4")
	for _, metric := range []struct {
		name, kind string
		value      float64
	}{
		{"entries", "gauge", float64(stats.Entries)},
		{"capacity", "gauge", float64(stats.Capacity)},
		{"hits_total", "counter", float64(stats.Hits)},
		{"misses_total", "counter", float64(stats.Misses)},
		{"loads_total", "counter", float64(stats.Loads)},
		{"load_errors_total", "counter", float64(stats.LoadErrors)},
		{"load_seconds_total", "counter", stats.LoadSeconds},
		{"evictions_total", "counter", float64(stats.Evictions)},
		{"expirations_total", "counter", float64(stats.Expirations)},
	} {
		if _, err := fmt.Fprintf(w, "# TYPE cache_%[1]s %s\ncache_%[1]s %[3]v\n", metric.name, metric.kind, metric.value); err != nil {
			return // the client has disconnected
		}
	}
}

func writeJSON[T any](w http.ResponseWriter, body T) {
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(body); err != nil {
		log.Print(err)
	}
}
