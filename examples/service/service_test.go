package main

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table/cache"
)

func newTestClient(t *testing.T, lookup cache.Loader[uint64, []uint64]) func(method, path string) *httptest.ResponseRecorder {
	answers, err := cache.New(cache.Options[uint64, []uint64]{Capacity: 10, Now: func() time.Time { return time.Time{} }})
	require.NoError(t, err)
	handler := service{answers, lookup}.newHandler()
	return func(method, path string) *httptest.ResponseRecorder {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(method, path, nil))
		return response
	}
}

func TestAnswersAreCachedUntilDeleted(t *testing.T) {
	sendRequest := newTestClient(t, newSlowLoader(0))
	for range 3 {
		assert.JSONEq(t, "[71, 839, 1471, 6857]", sendRequest("GET", "/factors/600851475143").Body.String())
	}
	assert.Equal(t, http.StatusNoContent, sendRequest("DELETE", "/factors/600851475143").Code)
	assert.JSONEq(t, "[2, 2, 3, 3]", sendRequest("GET", "/factors/36").Body.String())
	assert.JSONEq(t, `{"entries": 1, "weight": 1, "capacity": 10, "hits": 2, "misses": 2, "loads": 2,
		"load_errors": 0, "load_seconds": 0, "evictions": 0, "expirations": 0, "rejections": 0}`, sendRequest("GET", "/stats").Body.String())
	assert.Contains(t, sendRequest("GET", "/metrics").Body.String(), "# TYPE cache_hits_total counter\ncache_hits_total 2\n")
}

func TestBadNumbersAreRejected(t *testing.T) {
	sendRequest := newTestClient(t, newSlowLoader(0))
	for _, number := range []string{"1", "-4", "x", "1000000000001"} {
		assert.Equal(t, http.StatusBadRequest, sendRequest("GET", "/factors/"+number).Code, number)
	}
}

func TestFailedLookupIsRetried(t *testing.T) {
	sendRequest := newTestClient(t, func(context.Context, uint64) ([]uint64, error) { return nil, errors.New("down") })
	for range 2 {
		assert.Equal(t, http.StatusBadGateway, sendRequest("GET", "/factors/6").Code)
	}
	assert.Contains(t, sendRequest("GET", "/metrics").Body.String(), "cache_load_errors_total 2\n")
}

func TestSnapshotRestoresAnswersAndDeadlines(t *testing.T) {
	now, path := time.Unix(1e9, 0), filepath.Join(t.TempDir(), "snapshot.json")
	restart := func() (*cache.Cache[uint64, []uint64], error) {
		answers, err := cache.New(cache.Options[uint64, []uint64]{Capacity: 10, TTL: time.Minute, Now: func() time.Time { return now }})
		require.NoError(t, err)
		_, err = loadSnapshot(answers, path)
		return answers, err
	}
	answers, err := restart()
	require.NoError(t, err)
	answers.Set(6, []uint64{2, 3})
	require.NoError(t, saveSnapshot(answers, path))

	now = now.Add(20 * time.Second)
	answers, err = restart()
	require.NoError(t, err)
	primes, _ := answers.Get(6)
	remaining, _ := answers.GetTTL(6)
	assert.Equal(t, []uint64{2, 3}, primes)
	assert.Equal(t, 40*time.Second, remaining)

	require.NoError(t, os.WriteFile(path, []byte(`[{"name": "other data"}]`), 0o600))
	_, err = restart()
	require.ErrorContains(t, err, "snapshot.json is not a snapshot")
}
