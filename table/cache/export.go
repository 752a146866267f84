package cache

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/selforg-go/selforg/table/internal/syncmap"
)

// An Entry is an entry as [Cache.Export] yields it and [Cache.Import] takes it. Its times are
// wall-clock times, so they stay valid in another process.
type Entry[K comparable, V any] struct {
	Key   K `json:"key"`
	Value V `json:"value"`

	// Deadline is when the entry's TTL ends. The zero Time means that it has no TTL.
	Deadline time.Time `json:"deadline,omitzero"`

	// IdleDeadline is when the entry expires unless it is accessed, and RefreshTime is when it
	// is due for a reload. Each is zero without its option; Import then starts that period anew.
	IdleDeadline time.Time `json:"idle_deadline,omitzero"`
	RefreshTime  time.Time `json:"refresh_time,omitzero"`
}

// Export yields the entries that have not expired, most used first, and does not count as an
// access. It ranks the keys that are present when the iteration starts, and yields each with
// its current value. No lock is held meanwhile, so the loop may use the cache.
func (c *Cache[K, V]) Export() iter.Seq[Entry[K, V]] {
	return func(yield func(Entry[K, V]) bool) {
		for _, ranked := range c.rankNodes() {
			key := syncmap.AsNode[K, V](ranked).Key
			if n, _ := c.findLive(key); n != nil {
				entry := Entry[K, V]{Key: key, Value: syncmap.AsNode[K, V](n).Value}
				entry.Deadline, entry.IdleDeadline, entry.RefreshTime = c.exportDeadlines(n)
				if !yield(entry) {
					return
				}
			}
		}
	}
}

// Import stores entries, which are ordered most used first, and returns how many it stored.
// It never evicts or overwrites: it skips an entry that has expired, that does not fit, or
// whose key is present or being loaded. OnRemove is not called for a skipped entry.
func (c *Cache[K, V]) Import(entries iter.Seq[Entry[K, V]]) (storedCount int) {
	entries(func(entry Entry[K, V]) bool {
		remaining, now, isLive := c.importDeadlines(entry.Deadline, entry.IdleDeadline, entry.RefreshTime)
		if !isLive {
			return true
		}
		n := c.newNode(entry.Key, entry.Value, remaining.ttl)
		old, _ := c.lockKey(entry.Key, n.Hash())
		defer c.unlock()
		if old == nil && c.flights[entry.Key] == nil && isReflexive(entry.Key) && c.tryInsertColdest(n, remaining, now) {
			storedCount++
		}
		return true
	})
	return storedCount
}

// rankNodes returns the nodes in descending order of score. It takes the mutex to copy them.
func (e *engine) rankNodes() []*node {
	e.mutex.Lock()
	nodes := e.policy.listNodes()
	e.mutex.Unlock()
	var nodesByRank [maxScore + 1][]*node
	for _, n := range nodes {
		rank := maxScore - getScore(n)
		nodesByRank[rank] = append(nodesByRank[rank], n)
	}
	return slices.Concat(nodesByRank[:]...)
}

// exportDeadlines returns the times of n's Entry. It needs no mutex.
func (e *engine) exportDeadlines(n *node) (deadline, idleDeadline, refreshTime time.Time) {
	isExtended := e.lifetimes.needsExtendedMetadata()
	if !isExtended && e.getDeadline(n) == noDeadline {
		return deadline, idleDeadline, refreshTime
	}
	reading := e.clock.readWallTime()
	earliest := reading.convertDeadline(e.getDeadline(n))
	if !isExtended {
		return earliest, idleDeadline, refreshTime
	}
	if e.lifetimes.idle > 0 {
		idleDeadline = earliest
	}
	metadata := e.getExtendedMetadata(n)
	return reading.convertDeadline(metadata.writeDeadline), idleDeadline, reading.convertDeadline(metadata.refreshTime)
}

// importDeadlines converts the times of an Entry to lifetimes from now, none of which exceeds
// the cache's idle or refresh period. It needs no mutex.
func (e *engine) importDeadlines(deadline, idleDeadline, refreshTime time.Time) (remaining lifetimes, now time.Duration, isLive bool) {
	reading := e.clock.readWallTime()
	remaining, isLive = lifetimes{0, e.lifetimes.idle, e.lifetimes.refresh}, true
	if !deadline.IsZero() {
		remaining.ttl = deadline.Sub(reading.wallTime)
		isLive = remaining.ttl > 0
	}
	if !idleDeadline.IsZero() {
		remaining.idle = min(remaining.idle, idleDeadline.Sub(reading.wallTime))
		isLive = isLive && idleDeadline.After(reading.wallTime)
	}
	if !refreshTime.IsZero() && remaining.refresh > 0 {
		const overdue = -1 // a lifetime of 0 would mean never
		remaining.refresh = cmp.Or(min(remaining.refresh, refreshTime.Sub(reading.wallTime)), overdue)
	}
	return remaining, reading.now, isLive
}

// tryInsertColdest inserts the new node n as the next victim, if it fits without an eviction.
func (e *engine) tryInsertColdest(n *node, remaining lifetimes, now time.Duration) bool {
	weight := e.getWeight(n)
	for !e.canFit(weight) {
		if !e.expiries.isDue(now) {
			return false
		}
		e.reclaimFirst(now)
	}
	if hasMetadata(n) {
		e.setDeadlines(n, remaining, now)
	}
	e.policy.enqueueColdest(n)
	e.publish(nil, n, weight)
	return true
}
