package cache_test

import (
	"context"
	"errors"
	"maps"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table/cache"
)

// A bulkCall is a GetOrLoadMany whose loader blocks until the test completes it.
type bulkCall struct {
	completions   chan func() (map[string]int, error)
	requestedKeys [][]string
	values        map[string]int
	err           error
	panicked      bool
}

func startBulkLoad(ctx context.Context, fixture loadFixture, keys ...string) *bulkCall {
	call := &bulkCall{completions: make(chan func() (map[string]int, error))}
	go func() {
		defer func() { call.panicked = recover() != nil }()
		call.values, call.err = fixture.GetOrLoadMany(ctx, keys, func(_ context.Context, missing []string) (map[string]int, error) {
			call.requestedKeys = append(call.requestedKeys, missing)
			return (<-call.completions)()
		})
	}()
	synctest.Wait()
	return call
}

func (call *bulkCall) returnValues(values map[string]int, err error) {
	call.completions <- func() (map[string]int, error) { return values, err }
	synctest.Wait()
}

func TestBulkLoadRequestsOnlyKeysThatNeedLoading(t *testing.T) {
	withLoadFixture(t, func(t *testing.T, fixture loadFixture) {
		fixture.Set("cached", 1)
		fixture.startLoad(t.Context())
		call := startBulkLoad(t.Context(), fixture, "cached", "key", "new", "new", "unknown", "deleted")
		fixture.Delete("deleted")
		call.returnValues(map[string]int{"new": 3, "deleted": 4, "extra": 5}, nil)
		fixture.returnValue(2)
		require.NoError(t, call.err)
		assert.Equal(t, [][]string{{"new", "unknown", "deleted"}}, call.requestedKeys)
		assert.Equal(t, map[string]int{"cached": 1, "key": 2, "new": 3, "deleted": 4}, call.values)
		assert.Equal(t, map[string]int{"cached": 1, "key": 2, "new": 3}, maps.Collect(fixture.All()))
		assert.EqualValues(t, 2, fixture.Stats().Loads)
		assert.Zero(t, fixture.Stats().LoadErrors)
	})
}

func TestSingleCallerSharesBulkLoad(t *testing.T) {
	failure := errors.New("unavailable")
	for _, c := range []struct {
		values   map[string]int
		err      error
		expected loadResult
	}{
		{map[string]int{"key": 2}, nil, loadResult{value: 2}},
		{nil, nil, loadResult{err: cache.ErrNotFound}},
		{map[string]int{"key": 2}, failure, loadResult{err: failure}},
	} {
		withLoadFixture(t, func(t *testing.T, fixture loadFixture) {
			fixture.Set("cached", 1)
			call := startBulkLoad(t.Context(), fixture, "key", "cached")
			waiter := fixture.startLoad(t.Context())
			call.returnValues(c.values, c.err)
			assert.Equal(t, c.expected, *waiter)
			assert.Equal(t, c.err, call.err)
			assert.Equal(t, maps.Collect(fixture.All()), call.values)
		})
	}
}

func TestBulkLoadPanicReachesWaiters(t *testing.T) {
	withLoadFixture(t, func(t *testing.T, fixture loadFixture) {
		call := startBulkLoad(t.Context(), fixture, "other", "key")
		waiter := fixture.startLoad(t.Context())
		call.completions <- func() (map[string]int, error) { panic("bug") }
		synctest.Wait()
		assert.True(t, call.panicked)
		assert.Equal(t, loadResult{err: cache.ErrLoadPanicked}, *waiter)
	})
}

func TestBulkCallerTakesOverCanceledLoad(t *testing.T) {
	withLoadFixture(t, func(t *testing.T, fixture loadFixture) {
		ctx, cancel := context.WithCancel(t.Context())
		fixture.startLoad(ctx)
		call, canceledCall := startBulkLoad(t.Context(), fixture, "key"), startBulkLoad(ctx, fixture, "key")
		cancel()
		call.returnValues(map[string]int{"key": 2}, nil)
		assert.Equal(t, map[string]int{"key": 2}, call.values)
		require.ErrorIs(t, canceledCall.err, context.Canceled)
	})
}

func TestBulkLoadRefreshesStaleKeysInOneCall(t *testing.T) {
	withLoadOptions(t, cache.Options[string, int]{Capacity: 9, RefreshAfter: time.Minute}, func(t *testing.T, fixture loadFixture) {
		fixture.Set("a", 1)
		fixture.Set("b", 1)
		fixture.Set("removed upstream", 1)
		time.Sleep(time.Minute)
		fixture.Set("c", 1)
		call := startBulkLoad(t.Context(), fixture, "a", "b", "c", "removed upstream")
		assert.Equal(t, map[string]int{"a": 1, "b": 1, "c": 1, "removed upstream": 1}, call.values)
		call.returnValues(map[string]int{"a": 2, "b": 2, "c": 2}, nil)
		assert.Equal(t, map[string]int{"a": 2, "b": 2, "c": 1}, maps.Collect(fixture.All()))
	})
}
