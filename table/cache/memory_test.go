package cache_test

import (
	"math"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"
	"weak"

	"github.com/stretchr/testify/assert"

	"github.com/selforg-go/selforg/table/cache"
)

func measureLiveHeap() float64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func TestAnEntryTakesAtMost72Bytes(t *testing.T) {
	skipIfShort(t)
	const entries = 100_000
	before := measureLiveHeap()
	c := newCache(t, cache.Options[uint64, uint64]{Capacity: entries})
	for i := range uint64(5 * entries) {
		if c.Set(i, i); i == entries-1 || i == 5*entries-1 {
			bytes := (measureLiveHeap() - before) / entries
			t.Logf("%.1f bytes per entry after %d writes", bytes, i+1)
			assert.LessOrEqual(t, bytes, 72.0)
		}
	}
	assert.Equal(t, entries, c.Len())
}

func TestChurnUnderAHugeCapacityTakesLittleMemory(t *testing.T) {
	before := measureLiveHeap()
	c := newCache(t, cache.Options[int, int]{Capacity: math.MaxInt})
	for i := range 100_000 {
		c.SetWithTTL(i, i, time.Duration(i%2)*time.Hour)
		c.Set(-1, i)
		c.Delete(i - 100)
	}
	assert.Less(t, measureLiveHeap()-before, 100e3)
	assert.Equal(t, 101, c.Len())
}

func TestRemovalReleasesValue(t *testing.T) {
	type value = *[100]byte
	var clock fakeClock
	for name, remove := range map[string]func(*cache.Cache[int, value]){
		"deleted":  func(c *cache.Cache[int, value]) { c.Delete(0) },
		"replaced": func(c *cache.Cache[int, value]) { c.Set(0, nil) },
		"evicted":  func(c *cache.Cache[int, value]) { c.Set(1, nil) },
		"cleared":  func(c *cache.Cache[int, value]) { c.Clear() },
		"expired":  func(c *cache.Cache[int, value]) { clock.advanceTime(time.Hour); c.Get(1) },
	} {
		c := newCache(t, cache.Options[int, value]{Capacity: 1, TTL: time.Hour, Now: clock.Now, OnRemove: func(int, value, cache.Cause) {}})
		stored := new([100]byte)
		pointer := weak.Make(stored)
		c.Set(0, stored)
		remove(c)
		runtime.GC()
		assert.Nil(t, pointer.Value(), name)
		runtime.KeepAlive(c)
	}
}

func TestRemovingAllEntriesReleasesMemory(t *testing.T) {
	skipIfShort(t)
	const entryCount = 50_000
	var clock fakeClock
	for name, removeAll := range map[string]func(*cache.Cache[int, int]){
		"Clear":       func(c *cache.Cache[int, int]) { c.Clear() },
		"SetCapacity": func(c *cache.Cache[int, int]) { assert.NoError(t, c.SetCapacity(1)) },
		"expiry":      func(c *cache.Cache[int, int]) { clock.advanceTime(time.Hour); c.Len() },
		"Delete": func(c *cache.Cache[int, int]) {
			for key := range c.All() {
				c.Delete(key)
			}
		},
	} {
		before := measureLiveHeap()
		c := newCache(t, cache.Options[int, int]{Capacity: entryCount, TTL: time.Hour, Now: clock.Now})
		for key := range entryCount + entryCount/10 {
			c.Set(key, key)
		}
		removeAll(c)
		assert.Less(t, measureLiveHeap()-before, 64e3, name)
		runtime.KeepAlive(c)
	}
}

func TestOverwriteReleasesOldKey(t *testing.T) {
	c := newCache(t, cache.Options[string, int]{Capacity: 9})
	buffer := strings.Repeat("k", 1000)
	pointer := weak.Make(unsafe.StringData(buffer))
	c.Set(buffer[:3], 1)
	c.Set("kkk", 2)
	runtime.GC()
	assert.Nil(t, pointer.Value())
	assert.Equal(t, 1, c.Len())
}
