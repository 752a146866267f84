package cache_test

import (
	"context"
	"encoding/json/v2"
	"errors"
	"os"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/cache"
)

type loadResult struct {
	value    int
	err      error
	panicked any
}

// A loadFixture has loads of one key, each of which blocks until the test completes it.
type loadFixture struct {
	*cache.Cache[string, int]
	completions chan func() (int, error)
}

func withLoadFixture(t *testing.T, test func(*testing.T, loadFixture)) {
	withLoadOptions(t, cache.Options[string, int]{Capacity: 9}, test)
}

func withLoadOptions(t *testing.T, options cache.Options[string, int], test func(*testing.T, loadFixture)) {
	synctest.Test(t, func(t *testing.T) {
		test(t, loadFixture{newCache(t, options), make(chan func() (int, error))})
	})
}

// startLoad starts a GetOrLoad and returns when it blocks.
func (fixture loadFixture) startLoad(ctx context.Context) *loadResult {
	o := new(loadResult)
	go func() {
		defer func() { o.panicked = recover() }()
		o.value, o.err = fixture.GetOrLoad(ctx, "key", func(ctx context.Context, _ string) (int, error) {
			select {
			case complete := <-fixture.completions:
				return complete()
			case <-ctx.Done():
				return 0, ctx.Err()
			}
		})
	}()
	synctest.Wait()
	return o
}

func (fixture loadFixture) completeLoad(complete func() (int, error)) {
	fixture.completions <- complete
	synctest.Wait()
}

func (fixture loadFixture) returnValue(value int) {
	fixture.completeLoad(func() (int, error) { return value, nil })
}

func TestCallersShareOneLoad(t *testing.T) {
	withLoadFixture(t, func(t *testing.T, fixture loadFixture) {
		calls := []*loadResult{fixture.startLoad(t.Context()), fixture.startLoad(t.Context()), fixture.startLoad(t.Context())}
		fixture.returnValue(7)
		for _, call := range append(calls, fixture.startLoad(t.Context())) {
			assert.Equal(t, loadResult{value: 7}, *call)
		}
		assert.Equal(t, cache.Stats{Entries: 1, Weight: 1, Capacity: 9, Hits: 1, Misses: 3, Loads: 1}, fixture.Stats())
	})
}

func TestFailedLoadsReachEveryWaiterAndAreNotCached(t *testing.T) {
	failure := errors.New("down")
	for _, c := range []struct {
		complete          func() (int, error)
		initiator, waiter loadResult
	}{
		{func() (int, error) { return 0, failure }, loadResult{err: failure}, loadResult{err: failure}},
		{func() (int, error) { panic("bug") }, loadResult{panicked: "bug"}, loadResult{err: cache.ErrLoadPanicked}},
		{func() (int, error) { runtime.Goexit(); return 1, nil }, loadResult{}, loadResult{err: cache.ErrLoadPanicked}},
	} {
		withLoadFixture(t, func(t *testing.T, fixture loadFixture) {
			initiator, waiter := fixture.startLoad(t.Context()), fixture.startLoad(t.Context())
			fixture.completeLoad(c.complete)
			assert.Equal(t, c.initiator, *initiator)
			assert.Equal(t, c.waiter, *waiter)
			next := fixture.startLoad(t.Context())
			fixture.returnValue(7)
			assert.Equal(t, 7, next.value)
			assert.EqualValues(t, 1, fixture.Stats().LoadErrors)
		})
	}
}

func TestCancellationAffectsOnlyItsCaller(t *testing.T) {
	for canceledIndex := range 3 {
		withLoadFixture(t, func(t *testing.T, fixture loadFixture) {
			ctx, cancel := context.WithCancel(t.Context())
			contexts := []context.Context{t.Context(), t.Context(), t.Context()}
			contexts[canceledIndex] = ctx
			calls := []*loadResult{fixture.startLoad(contexts[0]), fixture.startLoad(contexts[1]), fixture.startLoad(contexts[2])}
			cancel()
			synctest.Wait()
			require.ErrorIs(t, calls[canceledIndex].err, context.Canceled)
			fixture.returnValue(7)
			assert.Equal(t, loadResult{value: 7}, *calls[(canceledIndex+1)%3])
			assert.Equal(t, loadResult{value: 7}, *calls[(canceledIndex+2)%3])
		})
	}
}

// supersedingWrites are the calls that keep a running load of "key" from being stored, each with
// the value that it leaves.
var supersedingWrites = []struct {
	write    func(loadFixture)
	expected int
}{
	{func(fixture loadFixture) { fixture.Delete("key") }, 0},
	{func(fixture loadFixture) { fixture.GetAndDelete("key") }, 0},
	{func(fixture loadFixture) { fixture.Clear() }, 0},
	{func(fixture loadFixture) { fixture.Set("key", 8) }, 8},
	{func(fixture loadFixture) { fixture.Swap("key", 8) }, 8},
	{func(fixture loadFixture) {
		fixture.Compute("key", func(int, bool) (int, table.Action) { return 8, table.Replace })
	}, 8},
	{func(fixture loadFixture) {
		fixture.Compute("key", func(int, bool) (int, table.Action) { return 8, table.Remove })
	}, 0},
}

func TestWriteSupersedesLoad(t *testing.T) {
	for _, c := range supersedingWrites {
		withLoadFixture(t, func(t *testing.T, fixture loadFixture) {
			initiator, waiter := fixture.startLoad(t.Context()), fixture.startLoad(t.Context())
			c.write(fixture)
			fixture.returnValue(7)
			assert.Equal(t, loadResult{value: 7}, *initiator)
			assert.Equal(t, loadResult{value: 7}, *waiter)
			value, _ := fixture.Get("key")
			assert.Equal(t, c.expected, value)
		})
	}
}

func TestACallAfterDeleteDoesNotJoinTheStaleLoad(t *testing.T) {
	withLoadFixture(t, func(t *testing.T, fixture loadFixture) {
		stale := fixture.startLoad(t.Context())
		fixture.Delete("key")
		fresh := fixture.startLoad(t.Context())
		fixture.returnValue(7)
		fixture.returnValue(8)
		value, _ := fixture.Get("key")
		assert.Equal(t, []int{7, 8, 8}, []int{stale.value, fresh.value, value})
	})
}

// pastDeadlineContext is a context whose deadline has passed but whose timer has not yet fired.
type pastDeadlineContext struct{ context.Context } //nolint:containedctx // it is a context

func (pastDeadlineContext) Deadline() (time.Time, bool) { return time.Now(), true }

func TestCallerDeadlineAffectsOnlyThatCaller(t *testing.T) {
	withLoadFixture(t, func(t *testing.T, fixture loadFixture) {
		first, second := fixture.startLoad(pastDeadlineContext{t.Context()}), fixture.startLoad(t.Context())
		fixture.completeLoad(func() (int, error) { return 0, os.ErrDeadlineExceeded })
		require.ErrorIs(t, first.err, os.ErrDeadlineExceeded)
		require.NoError(t, second.err)
		fixture.returnValue(7)
		assert.Equal(t, loadResult{value: 7}, *second)
	})
}

func TestLoaderChoosesTTLAndLoadTimeIsCounted(t *testing.T) {
	var clock fakeClock
	c := newCache(t, cache.Options[int, int]{Capacity: 9, TTL: time.Hour, Now: clock.Now})
	for key, ttl := range []time.Duration{time.Minute, 0, -1} {
		value, err := c.GetOrLoadWithTTL(t.Context(), key, func(context.Context, int) (int, time.Duration, error) {
			clock.advanceTime(time.Second)
			return 7, ttl, nil
		})
		require.NoError(t, err)
		assert.Equal(t, 7, value)
		remaining, ok := c.GetTTL(key)
		assert.Equal(t, ttl >= 0, ok)
		assert.Equal(t, max(ttl, 0), remaining)
	}
	assert.Equal(t, 3*time.Second, c.Stats().LoadTime)
	encoded, err := json.Marshal(c.Stats())
	require.NoError(t, err)
	assert.Contains(t, string(encoded), `"load_seconds":3`)
}

func TestHitsDoNotAllocate(t *testing.T) {
	c := newCache(t, cache.Options[string, int]{Capacity: 9, ExpireAfterAccess: time.Hour, RefreshAfter: time.Hour})
	c.Set("key", 1)
	ctx := t.Context()
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		c.Get("key")
		c.Get("absent")
		_, _ = c.GetOrLoad(ctx, "key", func(context.Context, string) (int, error) { return 0, nil })
	}))
}
