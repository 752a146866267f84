package cache

import (
	"time"

	"github.com/selforg-go/selforg/table/internal/syncmap"
)

// Set stores a value, which lives for [Options.TTL]. An entry heavier than the whole
// capacity is [Rejected]: it evicts nothing, but the key's old value is removed.
func (c *Cache[K, V]) Set(key K, value V) { c.write(key, value, c.lifetimes.ttl, true) }

// SetWithTTL is like Set, with a lifetime for this entry alone. A ttl of 0 means no limit.
// With a negative ttl, the value is [Expired] at once and the key is left absent.
func (c *Cache[K, V]) SetWithTTL(key K, value V, ttl time.Duration) { c.write(key, value, ttl, true) }

// Swap is like Set, and returns the previous value if there was one that had not expired.
func (c *Cache[K, V]) Swap(key K, value V) (previous V, loaded bool) {
	return getEntryValue[K, V](c.write(key, value, c.lifetimes.ttl, true))
}

// SetIfAbsent atomically does as Set if key is absent, and returns value and true. Otherwise
// it returns the present value and false, and counts as an access for eviction and expiry.
func (c *Cache[K, V]) SetIfAbsent(key K, value V) (actual V, wasAbsent bool) {
	return c.SetIfAbsentWithTTL(key, value, c.lifetimes.ttl)
}

// SetIfAbsentWithTTL is like SetIfAbsent, with a ttl as in [Cache.SetWithTTL].
func (c *Cache[K, V]) SetIfAbsentWithTTL(key K, value V, ttl time.Duration) (actual V, wasAbsent bool) {
	if old := c.write(key, value, ttl, false); old != nil {
		return syncmap.AsNode[K, V](old).Value, false
	}
	return value, true
}

// write stores value unless key is present and overwrite is false. It returns key's previous live node.
func (c *Cache[K, V]) write(key K, value V, ttl time.Duration, overwrite bool) *node {
	n := c.newNode(key, value, ttl)
	old, now := c.lockKey(key, n.Hash())
	if old == nil || overwrite {
		c.abandonLoad(key)
		c.store(old, n, isReflexive(key), ttl, now)
	} else {
		c.recordAccess(old, now)
	}
	c.unlock()
	return old
}

// newNode hashes and weighs an entry, either of which may panic, so the mutex is not held.
func (c *Cache[K, V]) newNode(key K, value V, ttl time.Duration) (n *node) {
	hash, weight := syncmap.Hash(c.table, key), 1
	if c.options.Weigh != nil {
		weight = max(c.options.Weigh(key, value), 1)
	}
	switch {
	case c.lifetimes.needsExtendedMetadata():
		n = syncmap.NewExtendedNode[extendedMetadata](c.table, key, hash, value)
	case weight > 1 || ttl > 0:
		n = syncmap.NewExtendedNode[entryMetadata](c.table, key, hash, value)
	default:
		return syncmap.NewNode(c.table, key, hash, value)
	}
	c.initializeMetadata(n, weight)
	return n
}

// isReflexive reports whether key equals itself, which NaN does not.
func isReflexive[K comparable](key K) bool {
	same := key
	return key == same
}

// lockKey takes the mutex once no Compute holds key, and returns the results of findForWrite.
func (c *Cache[K, V]) lockKey(key K, hash uint32) (live *node, now time.Duration) {
	c.mutex.Lock()
	for c.isComputing(key) {
		c.computeDone.Wait()
	}
	return c.findForWrite(key, hash)
}

// findForWrite returns key's live node, after removing an expired one, and the result of
// beginWrite. It requires the mutex.
func (c *Cache[K, V]) findForWrite(key K, hash uint32) (live *node, now time.Duration) {
	now = beforeAllDeadlines
	if c.expiries.canExpire() {
		now = c.beginWrite()
	}
	n := syncmap.FindExclusive(c.table, key, hash)
	if n != nil && c.hasExpired(n, now) {
		c.remove(n, Expired)
		return nil, now
	}
	return n, now
}

// isComputing reports whether a Compute holds key. It requires the mutex.
func (c *Cache[K, V]) isComputing(key K) (found bool) {
	if len(c.computingKeys) > 0 {
		_, found = c.computingKeys[key]
	}
	return found
}

// Delete removes key, and reports whether it had a value that had not expired.
func (c *Cache[K, V]) Delete(key K) bool { return c.deleteKey(key, false) != nil }

// GetAndDelete atomically removes key, and returns its value if it had one that had not expired.
func (c *Cache[K, V]) GetAndDelete(key K) (value V, found bool) {
	return getEntryValue[K, V](c.deleteKey(key, true))
}

// deleteKey removes and returns key's live node. isRead says that the caller needs the value,
// so that its absence is a miss for the policy.
func (c *Cache[K, V]) deleteKey(key K, isRead bool) *node {
	hash := syncmap.Hash(c.table, key)
	old, _ := c.lockKey(key, hash)
	c.abandonLoad(key)
	if old != nil {
		c.remove(old, Deleted)
	} else if isRead {
		c.policy.recordUnwrittenMisses(hash, 1)
	}
	c.unlock()
	return old
}

// Clear atomically removes every entry, releases their memory, and keeps the running loads
// from being stored.
func (c *Cache[K, V]) Clear() {
	c.mutex.Lock()
	c.flights = nil
	c.clearAndUnlock()
}
