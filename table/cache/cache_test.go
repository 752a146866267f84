package cache_test

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table/cache"
)

func newCache[K comparable, V any](t require.TestingT, options cache.Options[K, V]) *cache.Cache[K, V] {
	c, err := cache.New(options)
	require.NoError(t, err)
	return c
}

func hasKey[K comparable, V any](c *cache.Cache[K, V], key K) bool {
	_, ok := c.Get(key)
	return ok
}

type fakeClock struct{ elapsed, reads atomic.Int64 }

func (c *fakeClock) Now() time.Time {
	c.reads.Add(1)
	return time.Unix(1e9, c.elapsed.Load())
}

func (c *fakeClock) advanceTime(d time.Duration) { c.elapsed.Add(int64(d)) }

type removalLog []string

func (l *removalLog) recordRemoval(key string, value int, cause cache.Cause) {
	*l = append(*l, fmt.Sprint(key, " ", value, " ", cause))
}

func TestInvalidOptionsAreErrors(t *testing.T) {
	_, err := cache.New(cache.Options[int, int]{})
	require.EqualError(t, err, "cache: capacity is 0; it must be at least 1")
	_, err = cache.New(cache.Options[int, int]{Capacity: 1, TTL: -time.Second})
	require.EqualError(t, err, "cache: TTL is -1s; it must be positive, or 0 for no expiry")
	_, err = cache.New(cache.Options[int, int]{Capacity: 1, ExpireAfterAccess: -1})
	require.ErrorContains(t, err, "ExpireAfterAccess is -1ns")
	_, err = cache.New(cache.Options[int, int]{Capacity: 1, RefreshAfter: -1})
	require.ErrorContains(t, err, "RefreshAfter is -1ns")
	c := newCache(t, cache.Options[int, int]{Capacity: 3})
	require.Error(t, c.SetCapacity(-1))
	assert.Equal(t, 3, c.Stats().Capacity)
}

func TestCapacityNHoldsNKeys(t *testing.T) {
	for _, n := range []int{1, 2, 3, 17, 255, 256, 1024, 5000} {
		c := newCache(t, cache.Options[int, int]{Capacity: n})
		for i := range n {
			c.Set(i<<12, i)
		}
		for i := range n {
			value, _ := c.Get(i << 12)
			require.Equal(t, i, value)
		}
		for i := range 3 * n {
			c.Set(-1-i, i)
			require.True(t, hasKey(c, -1-i), "a write takes effect before it returns")
			require.Equal(t, n, c.Len())
		}
	}
}

func TestCollidingKeysAreDistinct(t *testing.T) {
	skipIfShort(t)
	const n = 200_000 // enough that some pairs share all 31 bits of a hash
	c := newCache(t, cache.Options[string, int]{Capacity: n, Seed: 1})
	for i := range n {
		c.Set(fmt.Sprint("key", i), i)
	}
	require.Equal(t, n, c.Len())
	for i := range n {
		if value, _ := c.Get(fmt.Sprint("key", i)); value != i {
			require.Equal(t, i, value)
		}
	}
}

func TestEachRemovalIsReportedWithItsCause(t *testing.T) {
	var (
		log   removalLog
		clock fakeClock
	)
	c := newCache(t, cache.Options[string, int]{
		Capacity: 5, Now: clock.Now, OnRemove: log.recordRemoval, Weigh: func(_ string, value int) int { return value },
	})
	c.Set("a", 3)
	c.Set("a", 4)
	c.Set("b", 5)
	c.Set("huge", math.MaxInt)
	c.Set("b", 6)
	c.SetWithTTL("c", 1, time.Second)
	clock.advanceTime(time.Second)
	assert.False(t, c.Delete("c"))
	c.Set("d", 1)
	assert.True(t, c.Delete("d"))
	c.Set("e", 1)
	c.Clear()
	assert.Equal(t, removalLog{
		"a 3 replaced", "a 4 evicted", fmt.Sprint("huge ", math.MaxInt, " rejected"), "b 5 replaced", "b 6 rejected",
		"c 1 expired", "d 1 deleted", "e 1 cleared",
	}, log)
	assert.Equal(t, cache.Stats{Capacity: 5, Evictions: 1, Expirations: 1, Rejections: 2}, c.Stats())
	assert.Equal(t, "Cause(9)", cache.Cause(9).String())
}

func TestCallbacksAndLoopsMayUseTheCache(t *testing.T) {
	var c *cache.Cache[int, int]
	var lengths []int
	c = newCache(t, cache.Options[int, int]{Capacity: 1, OnRemove: func(key, _ int, _ cache.Cause) {
		c.Delete(key)
		lengths = append(lengths, c.Len())
	}})
	c.Set(1, 1)
	c.Set(2, 2)
	for key := range c.All() {
		c.Delete(key)
	}
	assert.Equal(t, []int{1, 0}, lengths)
}

func TestPanicsLeaveTheCacheUsable(t *testing.T) {
	c := newCache(t, cache.Options[any, int]{Capacity: 1, OnRemove: func(any, int, cache.Cause) { panic("callback") }})
	c.Set(1, 1)
	assert.Panics(t, func() { c.Set(2, 2) })
	assert.Panics(t, func() { c.Set([]int{}, 3) })
	assert.Panics(t, func() { c.Delete([]int{}) })
	assert.True(t, hasKey[any](c, 2))
	assert.Equal(t, 1, c.Len())
}

func TestNaNIsNeverStored(t *testing.T) {
	c := newCache(t, cache.Options[float64, int]{Capacity: 9})
	c.Set(math.NaN(), 1)
	value, err := c.GetOrLoad(t.Context(), math.NaN(), func(context.Context, float64) (int, error) { return 2, nil })
	require.NoError(t, err)
	assert.Equal(t, 2, value)
	assert.Zero(t, c.Len())
	assert.EqualValues(t, 2, c.Stats().Rejections)
}

func TestExpiredMeansAbsent(t *testing.T) {
	var clock fakeClock
	c := newCache(t, cache.Options[string, int]{Capacity: 9, TTL: time.Minute, Now: clock.Now})
	clock.advanceTime(time.Hour)
	c.Set("default", 1)
	c.Set("rewritten", 1)
	c.SetWithTTL("no expiry", 1, 0)
	c.SetWithTTL("longest", 1, math.MaxInt64)
	clock.advanceTime(time.Minute - 1)
	c.Set("rewritten", 2)
	assert.True(t, hasKey(c, "default"))
	clock.advanceTime(1)
	value, ok := c.Get("default")
	assert.False(t, ok)
	assert.Zero(t, value)
	assert.Equal(t, 3, c.Len())
}

func TestOrdinaryCallsReclaimExpiredEntries(t *testing.T) {
	for name, call := range map[string]func(*cache.Cache[int, int]){
		"hit":    func(c *cache.Cache[int, int]) { c.Get(-1) },
		"miss":   func(c *cache.Cache[int, int]) { c.Get(-2) },
		"set":    func(c *cache.Cache[int, int]) { c.SetWithTTL(-1, 0, 0) },
		"delete": func(c *cache.Cache[int, int]) { c.Delete(-2) },
	} {
		var clock fakeClock
		expired, goroutines := 0, runtime.NumGoroutine()
		c := newCache(t, cache.Options[int, int]{Capacity: 2000, TTL: time.Second, Now: clock.Now, OnRemove: func(_, _ int, cause cache.Cause) {
			if cause == cache.Expired {
				expired++
			}
		}})
		c.SetWithTTL(-1, 0, time.Hour)
		for i := range 1000 {
			c.Set(i, i)
		}
		clock.advanceTime(time.Second)
		for range 125 {
			call(c)
		}
		assert.Equal(t, 1000, expired, name)
		assert.LessOrEqual(t, runtime.NumGoroutine(), goroutines)
	}
}

func TestTheClockIsNotReadUnlessSomethingCanExpire(t *testing.T) {
	var clock fakeClock
	c := newCache(t, cache.Options[int, int]{Capacity: 4, Now: clock.Now})
	c.SetWithTTL(0, 0, time.Hour)
	c.Delete(0)
	before := clock.reads.Load()
	for i := range 100 {
		c.Set(i%7, i)
		c.Get(i % 5)
	}
	assert.Equal(t, before, clock.reads.Load())
}

func TestSetCapacityShrinksAndGrows(t *testing.T) {
	c := newCache(t, cache.Options[int, int]{Capacity: 1000})
	for _, capacity := range []int{1000, 10, 3000, 1} {
		require.NoError(t, c.SetCapacity(capacity))
		require.LessOrEqual(t, c.Len(), capacity)
		for i := range 5000 {
			c.Set(i, i)
		}
		require.Equal(t, capacity, c.Len())
	}
}

func TestAClockMayJumpByCenturies(t *testing.T) {
	var now time.Time // a fake clock that is set only after New
	c := newCache(t, cache.Options[int, int]{Capacity: 9, TTL: time.Minute, Now: func() time.Time { return now }})
	now = time.Unix(1e9, 0)
	c.Set(1, 1)
	assert.True(t, hasKey(c, 1))
	now = now.Add(time.Minute)
	assert.False(t, hasKey(c, 1))

	for _, years := range []int{1000, -3000} {
		now = now.AddDate(years, 0, 0)
		c.Set(years, 1)
		assert.True(t, hasKey(c, years))
	}
	assert.Equal(t, 2, c.Len())
}

func TestCallbacksThatUseTheCacheDoNotNestWithoutBound(t *testing.T) {
	const entries = 12_000
	for name, use := range map[string]func(*cache.Cache[int, int]){
		"Len":    func(c *cache.Cache[int, int]) { c.Len() },
		"Get":    func(c *cache.Cache[int, int]) { c.Get(-1) },
		"Set":    func(c *cache.Cache[int, int]) { c.Set(-1, 0) },
		"Delete": func(c *cache.Cache[int, int]) { c.Delete(-1) },
	} {
		var clock fakeClock
		var c *cache.Cache[int, int]
		var expired, depth, maxDepth int
		c = newCache(t, cache.Options[int, int]{Capacity: entries, TTL: time.Second, Now: clock.Now,
			OnRemove: func(_, _ int, cause cache.Cause) {
				if cause == cache.Expired {
					expired, depth, maxDepth = expired+1, depth+1, max(maxDepth, depth+1)
					use(c)
					depth--
				}
			}})
		for key := range entries {
			c.Set(key, 0)
		}
		clock.advanceTime(time.Second)
		use(c)
		assert.LessOrEqual(t, c.Len(), 1, name)
		assert.Equal(t, entries, expired, name)
		assert.LessOrEqual(t, maxDepth, 1024, name)
	}
}

func TestPanicInOnRemoveDoesNotInterruptTheCall(t *testing.T) {
	removalCount := 0
	c := newCache(t, cache.Options[int, int]{Capacity: 1000, OnRemove: func(int, int, cache.Cause) {
		removalCount++
		panic(removalCount)
	}})
	for key := range 1000 {
		c.Set(key, key)
	}
	assert.PanicsWithValue(t, 1, func() { _ = c.SetCapacity(10) })
	assert.Equal(t, cache.Stats{Entries: 10, Weight: 10, Capacity: 10, Evictions: 990}, c.Stats())
	assert.Equal(t, 990, removalCount)
	assert.Panics(t, c.Clear)
	assert.Zero(t, c.Len())
	assert.Equal(t, 1000, removalCount)
}

func TestAccessExtendsIdleDeadlineUpToTTL(t *testing.T) {
	var clock fakeClock
	c := newCache(t, cache.Options[string, int]{Capacity: 9, TTL: 25, ExpireAfterAccess: 10, Now: clock.Now})
	c.Set("read", 1)
	c.Set("peeked", 1)
	clock.advanceTime(9)
	assert.True(t, hasKey(c, "read"))
	c.Peek("peeked")
	c.GetTTL("peeked")
	clock.advanceTime(9)
	assert.Equal(t, 1, c.Len())
	assert.True(t, hasKey(c, "read"))
	remaining, _ := c.GetTTL("read")
	assert.EqualValues(t, 7, remaining)
	clock.advanceTime(7)
	assert.False(t, hasKey(c, "read"))
}
