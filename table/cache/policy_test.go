package cache_test

import (
	"container/list"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table/cache"
)

func newSeededCache(t *testing.T, capacity int) *cache.Cache[string, int] {
	return newCache(t, cache.Options[string, int]{Capacity: capacity, Seed: 1})
}

// measureHitRatio makes n requests, sets each key that misses, and returns the percentage of hits.
func measureHitRatio(c *cache.Cache[string, int], n int, request func(i int) int) float64 {
	hits := 0
	for i := range n {
		if key := strconv.Itoa(request(i)); hasKey(c, key) {
			hits++
		} else {
			c.Set(key, i)
		}
	}
	return float64(100*hits) / float64(n)
}

// newSkewedRequests requests keys in first..first+n-1, the low ones most. It uses no floating
// point, so the requests are the same on every platform.
func newSkewedRequests(first, n int) func(int) int {
	random := rand.New(rand.NewPCG(1, 2))
	return func(int) int { return first + int(random.Uint64()%uint64(max(n>>(random.Uint64()%10), 1))) }
}

func TestSeedMakesHitsReproducible(t *testing.T) {
	run := func() float64 {
		c := newSeededCache(t, 2000)
		measureHitRatio(c, 30_000, newSkewedRequests(0, 20_000))
		require.NoError(t, c.SetCapacity(500))
		return measureHitRatio(c, 30_000, newSkewedRequests(0, 20_000))
	}
	onOtherStack := make(chan float64)
	go func() { onOtherStack <- run() }()
	assert.Equal(t, run(), <-onOtherStack)
}

func TestLateLoopIsRetained(t *testing.T) {
	skipIfShort(t)
	const capacity = 1000
	for _, length := range []int{900, 1200, 3000, 10_000} {
		c := newSeededCache(t, capacity)
		measureHitRatio(c, 20*capacity, newSkewedRequests(0, 10*capacity))
		loop := func(i int) int { return -1 - i%length }
		measureHitRatio(c, 10*length, loop)
		best := min(100*capacity/float64(length), 100)
		assert.Greater(t, measureHitRatio(c, 5*length, loop), 0.85*best, "a loop of %d", length)
	}
}

func TestLateScanRetainsHotKeys(t *testing.T) {
	c := newSeededCache(t, 1000)
	measureHitRatio(c, 20_000, newSkewedRequests(1000, 10_000))
	hot := func(i int) int { return i % 700 }
	measureHitRatio(c, 10*700, hot)
	measureHitRatio(c, 50_000, func(i int) int { return -1 - i })
	assert.Greater(t, measureHitRatio(c, 700, hot), 90.0)
}

func TestANewWorkingSetDisplacesTheOld(t *testing.T) {
	skipIfShort(t)
	c := newSeededCache(t, 1000)
	first := measureHitRatio(c, 40_000, newSkewedRequests(0, 10_000))
	for phase := 1; phase < 4; phase++ {
		assert.Greater(t, measureHitRatio(c, 40_000, newSkewedRequests(phase*10_000, 10_000)), first-5)
	}
}

func TestRecencyGrowsSmallQueue(t *testing.T) {
	// Each key is requested twice, 300 new keys apart, so 50% is the most.
	twice := func(i int) int { return i/2 - i%2*300 }
	assert.Greater(t, measureHitRatio(newSeededCache(t, 1000), 100_000, twice), 40.0)
}

// assertCloseToLRU checks that the hit ratio is at most 2.5 points below LRU's. request is a pure function.
func assertCloseToLRU(t *testing.T, name string, capacity, requestCount int, request func(i int) int) {
	order, elements, hitCount := list.New(), map[int]*list.Element{}, 0
	for i := range requestCount {
		key := request(i)
		if element := elements[key]; element != nil {
			order.MoveToFront(element)
			hitCount++
		} else if elements[key] = order.PushFront(key); order.Len() > capacity {
			delete(elements, order.Remove(order.Back()).(int))
		}
	}
	lru, actual := float64(100*hitCount)/float64(requestCount), measureHitRatio(newSeededCache(t, capacity), requestCount, request)
	t.Logf("%s at capacity %d: %.1f, LRU %.1f", name, capacity, actual, lru)
	assert.GreaterOrEqual(t, actual, lru-2.5, "%s at capacity %d", name, capacity)
}

func TestRecencyWorkloadsAreCloseToLRU(t *testing.T) {
	skipIfShort(t)
	assertCloseToLRU(t, "sliding window", 100, 30_000, func(i int) int { return i/100 + i%100 })
	assertCloseToLRU(t, "sliding window in steps of 10", 1000, 60_000, func(i int) int { return i/1000*10 + i%1000 })
	for _, length := range []int{1200, 2000, 4000} {
		assertCloseToLRU(t, "sweep of "+strconv.Itoa(length), 1000, 20*length, func(i int) int {
			return min(i%(2*length), 2*length-1-i%(2*length))
		})
	}
}

func TestKeysWrittenOnceAndReadOnceHit(t *testing.T) {
	skipIfShort(t)
	const capacity, warmupCount, writeCount = 10_000, 50_000, 80_000
	for _, delays := range [][2]int{{500, 500}, {5000, 5000}, {500, 5000}} {
		c, random := newCache(t, cache.Options[int, int]{Capacity: capacity, Seed: 1}), rand.New(rand.NewPCG(1, 2))
		keysByReadTime := make([][]int, writeCount+delays[1])
		var before cache.Stats
		for i := range writeCount {
			if i == warmupCount {
				before = c.Stats()
			}
			c.Set(i, i)
			readTime := i + delays[0] + random.IntN(delays[1]-delays[0]+1)
			keysByReadTime[readTime] = append(keysByReadTime[readTime], i)
			for _, key := range keysByReadTime[i] {
				c.Get(key)
			}
		}
		after := c.Stats()
		warm := cache.Stats{Hits: after.Hits - before.Hits, Misses: after.Misses - before.Misses}
		assert.Greater(t, warm.HitRatio(), 0.95, "delays of %v", delays)
	}
}

func TestTokensRedeemedByGetAndDeleteHit(t *testing.T) {
	const capacity, delay, warmupCount, measuredCount = 1000, 500, 15_000, 5000
	c, hitCount := newCache(t, cache.Options[int, int]{Capacity: capacity, Seed: 1}), 0
	for i := range warmupCount + measuredCount {
		// Odd tokens are never redeemed, so they fill the cache.
		if c.Set(i, i); i%2 == 0 {
			if _, found := c.GetAndDelete(i - delay); found && i >= warmupCount {
				hitCount++
			}
		}
	}
	assert.Greater(t, hitCount, measuredCount/2*95/100)
}

// skipIfShort skips a long test that has one goroutine, and so gains nothing from the race detector.
func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("makes several hundred thousand calls")
	}
}

func TestShrinkingRetainsHottestKeys(t *testing.T) {
	skipIfShort(t)
	const capacity, hotKeyCount = 20_000, 100
	// With the smaller key range nothing is evicted, and every use count is saturated.
	for _, keyCount := range []uint64{capacity, 50 * capacity} {
		c, zipf := newSeededCache(t, capacity), rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.01, 1, keyCount-1)
		measureHitRatio(c, 15*capacity, func(int) int { return int(zipf.Uint64()) })
		require.NoError(t, c.SetCapacity(capacity/10))
		assert.Equal(t, 100.0, measureHitRatio(c, hotKeyCount, func(i int) int { return i }))
	}
}

func TestRewritingAfterEachHitDoesNotChangeHits(t *testing.T) {
	const requestCount = 50_000
	c, request := newSeededCache(t, 500), newSkewedRequests(0, 20_000)
	for i := range requestCount {
		key := strconv.Itoa(request(i))
		c.Get(key)
		c.Set(key, i)
	}
	expected := measureHitRatio(newSeededCache(t, 500), requestCount, newSkewedRequests(0, 20_000))
	assert.InDelta(t, expected, 100*c.Stats().HitRatio(), 1e-9)
}

func TestLoopAfterRecencyWorkloadIsRetained(t *testing.T) {
	skipIfShort(t)
	c, random := newSeededCache(t, 1000), rand.New(rand.NewPCG(1, 2))
	measureHitRatio(c, 40_000, func(i int) int { return i/5 + random.IntN(1000) })
	loop := func(i int) int { return -1 - i%3000 }
	measureHitRatio(c, 15*3000, loop)
	assert.Greater(t, measureHitRatio(c, 3000, loop), 28.0)
}
