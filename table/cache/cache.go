// Package cache is a bounded cache that is safe for concurrent use, on the self-organizing
// table that [github.com/selforg-go/selforg/table.Concurrent] uses.
//
// A hit takes no lock. Writes are serialized by one mutex, and have taken effect when
// they return. The cache keeps no goroutine and needs no Close: ordinary calls reclaim
// expired entries, a few at a time.
package cache

import (
	"iter"
	"time"

	"github.com/selforg-go/selforg/internal/nojson"
	"github.com/selforg-go/selforg/table/internal/config"
	"github.com/selforg-go/selforg/table/internal/syncmap"
)

// A Cache maps keys to values, and evicts entries to stay within its capacity. It is
// safe for concurrent use. Create one with [New].
type Cache[K comparable, V any] struct {
	nojson.Unsupported
	options Options[K, V]
	engine

	// The engine's mutex guards these.
	flights       map[K]*flight[K, V] // the running loads whose results are to be stored
	computingKeys map[K]struct{}      // the keys whose Compute callback is running
}

// The compiler inlines a helper into an importer's instantiation only if this package has
// inlined it too. These instantiations ensure that.
var (
	_ Cache[string, int]
	_ Cache[uint64, int]
)

// New returns an empty Cache, or an error if Capacity is below 1 or a duration is negative.
func New[K comparable, V any](options Options[K, V]) (*Cache[K, V], error) {
	c := &Cache[K, V]{options: options}
	c.metadataOffset = syncmap.GetExtensionOffset[entryMetadata, K, V]()
	if onRemove := options.OnRemove; onRemove != nil {
		c.onRemove = func(header *node, cause Cause) {
			n := syncmap.AsNode[K, V](header)
			onRemove(n.Key, n.Value, cause)
		}
	}
	err := c.initialize(&engineOptions{
		capacity:   options.Capacity,
		isWeighted: options.Weigh != nil,
		isSeeded:   options.Seed != 0,
		lifetimes:  lifetimes{options.TTL, options.ExpireAfterAccess, options.RefreshAfter},
		now:        options.Now,
		hasher:     config.NewHasher[K](&config.Options{Seed: options.Seed, Seeded: options.Seed != 0}),
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Get returns the value of key, and whether it has one that has not expired.
func (c *Cache[K, V]) Get(key K) (value V, ok bool) {
	n := syncmap.Find(c.table, key)
	if n == nil || hasMetadata(n) {
		if n = c.finishAccess(key, n); n == nil {
			return value, false
		}
	}
	if sample := c.countHit(); shouldRecordHit(n, sample) {
		recordHit(n)
	}
	return syncmap.AsNode[K, V](n).Value, true
}

// finishAccess takes the result n of a search for key. It returns the key's live node
// with its idle deadline extended, or counts a miss and returns nil.
func (c *Cache[K, V]) finishAccess(key K, n *node) *node {
	now := beforeAllDeadlines
	if n != nil {
		n, now = c.resolveLive(key, n, c.lifetimes.idle)
	}
	if c.expiries.canExpire() {
		c.tryReclaim(now)
	}
	if n == nil && c.countMiss() {
		c.sampleMiss(syncmap.Hash(c.table, key))
	}
	return n
}

// resolveLive returns n or the node that has since replaced it, or nil if that has
// expired. A positive idle extends its deadline. now is beforeAllDeadlines unless the
// clock was read.
func (c *Cache[K, V]) resolveLive(key K, n *node, idle time.Duration) (live *node, now time.Duration) {
	now = beforeAllDeadlines
	for n != nil && c.getDeadline(n) != noDeadline {
		if now = c.clock.read(); c.checkLive(n, now, idle) {
			break
		}
		// n may have been replaced before it expired.
		expired := n
		if n = syncmap.Search(c.table, key); n == expired {
			return nil, now
		}
	}
	return n, now
}

// findLive returns the results of resolveLive for key, and extends no deadline.
func (c *Cache[K, V]) findLive(key K) (live *node, now time.Duration) {
	return c.resolveLive(key, syncmap.Search(c.table, key), 0)
}

// getEntryValue returns the value of n and true, or false if n is nil.
func getEntryValue[K comparable, V any](n *node) (value V, ok bool) {
	if n == nil {
		return value, false
	}
	return syncmap.AsNode[K, V](n).Value, true
}

// Peek is like Get, but does not affect statistics, eviction or expiry.
func (c *Cache[K, V]) Peek(key K) (value V, ok bool) {
	n, _ := c.findLive(key)
	return getEntryValue[K, V](n)
}

// GetTTL returns the remaining lifetime of key's entry, which is 0 if it never expires,
// and whether key is present. Like Peek, it does not count as an access.
func (c *Cache[K, V]) GetTTL(key K) (remaining time.Duration, ok bool) {
	return c.getRemainingLifetime(c.findLive(key))
}

// All yields the entries that have not expired, in no particular order, and does not count
// as an access. No lock is held meanwhile, so the loop may use the cache. A key is yielded
// at most once, and one that is present throughout is yielded.
func (c *Cache[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		c.table.All(func(n *node) bool {
			key := syncmap.AsNode[K, V](n).Key
			value, ok := c.Peek(key)
			return !ok || yield(key, value)
		})
	}
}

// Len reclaims the expired entries and returns the number that remain.
func (c *Cache[K, V]) Len() int { return c.countEntries() }

// Stats reclaims the expired entries and returns the cache's statistics.
func (c *Cache[K, V]) Stats() Stats { return c.getStats() }

// SetCapacity changes the capacity. Before it returns, it evicts what no longer fits,
// least used first. A capacity below 1 is an error and changes nothing.
func (c *Cache[K, V]) SetCapacity(capacity int) error { return c.resize(capacity) }
