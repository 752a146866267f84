package main

import (
	"time"

	"github.com/Yiling-J/theine-go"
	"github.com/dgraph-io/ristretto/v2"
	"github.com/elastic/go-freelru"
	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/maypok86/otter/v2"
	"github.com/zeebo/xxh3"

	"github.com/selforg-go/selforg/table/cache"
)

// A cacheKey is a key that every peer takes.
type cacheKey interface{ string | uint64 }

// A cacheAdapter is a cache under test.
type cacheAdapter[K cacheKey] struct {
	get         func(K) (uint64, bool)
	set         func(K, uint64)
	flushWrites func() // waits for buffered writes
}

type cacheFactory[K cacheKey] struct {
	name   string
	create func(capacity int) cacheAdapter[K]
}

// freelru takes its hash from the caller.
func hashString(key string) uint32 { return uint32(xxh3.HashString(key)) }
func hashWord(key uint64) uint32   { return uint32(key * 0x9e3779b97f4a7c15 >> 32) }

// listCacheFactories returns selforg, otter and then the other peers. Only selforg has to keep statistics.
func listCacheFactories[K cacheKey](hash func(K) uint32) []cacheFactory[K] {
	return []cacheFactory[K]{{"selforg", func(capacity int) cacheAdapter[K] {
		return newSelforgCache(cache.Options[K, uint64]{Capacity: capacity})
	}}, {"otter", func(capacity int) cacheAdapter[K] {
		return newOtterCache(&otter.Options[K, uint64]{MaximumSize: capacity})
	}}, {"theine", func(capacity int) cacheAdapter[K] {
		c := unwrapResult(theine.NewBuilder[K, uint64](int64(capacity)).Build())
		cacheClosers = append(cacheClosers, c.Close)
		return cacheAdapter[K]{c.Get, func(key K, value uint64) { c.Set(key, value, 1) }, c.Wait}
	}}, {"ristretto", func(capacity int) cacheAdapter[K] {
		c := unwrapResult(ristretto.NewCache(&ristretto.Config[K, uint64]{
			NumCounters: 10 * int64(capacity), MaxCost: int64(capacity), BufferItems: 64, IgnoreInternalCost: true,
		}))
		cacheClosers = append(cacheClosers, c.Close)
		return cacheAdapter[K]{c.Get, func(key K, value uint64) { c.Set(key, value, 1) }, c.Wait}
	}}, {"golang-lru", func(capacity int) cacheAdapter[K] {
		c := unwrapResult(lru.New[K, uint64](capacity))
		return cacheAdapter[K]{c.Get, func(key K, value uint64) { c.Add(key, value) }, func() {}}
	}}, {"freelru", func(capacity int) cacheAdapter[K] {
		c := unwrapResult(freelru.NewSharded[K, uint64](uint32(capacity), hash))
		return cacheAdapter[K]{c.Get, func(key K, value uint64) { c.Add(key, value) }, func() {}}
	}}}
}

// listIdleCacheFactories returns selforg and otter, each with expiry after the last access.
func listIdleCacheFactories() []cacheFactory[string] {
	const idleTimeout = time.Hour
	return []cacheFactory[string]{{"selforg", func(capacity int) cacheAdapter[string] {
		return newSelforgCache(cache.Options[string, uint64]{Capacity: capacity, ExpireAfterAccess: idleTimeout})
	}}, {"otter", func(capacity int) cacheAdapter[string] {
		return newOtterCache(&otter.Options[string, uint64]{
			MaximumSize: capacity, ExpiryCalculator: otter.ExpiryAccessing[string, uint64](idleTimeout),
		})
	}}}
}

func newSelforgCache[K cacheKey](options cache.Options[K, uint64]) cacheAdapter[K] {
	c := unwrapResult(cache.New(options))
	return cacheAdapter[K]{c.Get, c.Set, func() {}}
}

func newOtterCache[K cacheKey](options *otter.Options[K, uint64]) cacheAdapter[K] {
	c := unwrapResult(otter.New(options))
	cacheClosers = append(cacheClosers, func() { c.StopAllGoroutines() })
	return cacheAdapter[K]{c.GetIfPresent, func(key K, value uint64) { c.Set(key, value) }, c.CleanUp}
}
