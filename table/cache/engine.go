package cache

import (
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/selforg-go/selforg/table/internal/syncmap"
)

// maxEntries bounds the candidates of findPosition to 16, and keeps heap indexes within 32 bits.
const maxEntries = 1 << 28

// An engine is the part of a Cache that does not depend on its key and value types, so that
// it is compiled once. Its methods require the mutex unless they take it or say otherwise.
type engine struct {
	// These are constant after initialize.
	table *syncmap.Table
	layout
	stripeMask uint32 // for hits and misses; 0 makes their samples deterministic
	lifetimes  lifetimes
	clock      clock
	onRemove   func(*node, Cause) // may be nil

	hits, misses syncmap.Counter

	_        [64]byte // separates the cache lines that are written at different rates
	expiries expiryHeap
	_        [64]byte

	mutex           sync.Mutex
	capacity        int
	weight          int // the total of the entries in the policy's queues
	policy          policy
	pendingRemovals []removal // for OnRemove, at the next unlock
	removalCounts   [causeCount]uint64

	loadCount, loadErrorCount uint64
	loadTime                  time.Duration

	computeDone sync.Cond // broadcast when a key leaves Cache.computingKeys
	clearCount  uint64

	reporterCount atomic.Int32 // the calls that are inside OnRemove; needs no mutex
}

// initialize prepares an engine whose layout is set. It does not require the mutex.
func (e *engine) initialize(options *engineOptions) error {
	if err := options.validate(); err != nil {
		return err
	}
	e.table = syncmap.NewExclusiveTable(options.hasher, options.selectMaxLoad(), &e.mutex)
	e.capacity, e.lifetimes, e.clock = options.capacity, options.lifetimes, newClock(options.now)
	if !options.isSeeded {
		e.stripeMask = math.MaxUint32
	}
	e.computeDone.L = &e.mutex
	e.expiries.layout = e.layout
	e.expiries.reset()
	return nil
}

// readClockIfNeeded returns the current time, or beforeAllDeadlines if nothing can expire.
func (e *engine) readClockIfNeeded() time.Duration {
	if !e.expiries.canExpire() {
		return beforeAllDeadlines
	}
	return e.clock.read()
}

// beginWrite reclaims a batch of expired entries, and returns the result of readClockIfNeeded.
func (e *engine) beginWrite() time.Duration {
	now := e.readClockIfNeeded()
	if e.expiries.isDue(now) && !e.hasTooManyReporters() {
		e.reclaimBatch(now)
	}
	return now
}

// store inserts the new node n, or replaces the live node old by it. isReflexive says
// whether n's key equals itself. now is the result of beginWrite.
func (e *engine) store(old, n *node, isReflexive bool, ttl, now time.Duration) (isStored bool) {
	weight := e.getWeight(n)
	if ttl < 0 || weight > e.capacity || !isReflexive {
		e.reject(old, n, ttl)
		return false
	}
	if hasMetadata(n) {
		e.setDeadlines(n, lifetimes{ttl, e.lifetimes.idle, e.lifetimes.refresh}, now)
	}
	// n joins a queue only when it fits, so it cannot evict itself.
	switch {
	case old == nil:
		queueState := e.policy.selectQueue(n.Hash())
		e.evictFor(weight, queueState, now)
		e.policy.enqueueNew(n, queueState)
	case weight-e.getWeight(old) <= e.capacity-e.weight:
		e.policy.replace(old, n)
		e.release(old, Replaced)
	default:
		queueState := loadTag(old) & queueStateMask
		e.policy.dequeue(old)
		e.release(old, Replaced)
		e.evictFor(weight, queueState, now)
		e.policy.enqueueNew(n, queueState)
	}
	e.publish(old, n, weight)
	return true
}

// recordAccess counts a use of the live node n for eviction and expiry, but not as a hit.
func (e *engine) recordAccess(n *node, now time.Duration) {
	if loadTag(n)&maxUseCount != maxUseCount {
		recordHit(n)
	}
	if e.getDeadline(n) != noDeadline {
		e.checkLive(n, now, e.lifetimes.idle)
	}
}

// setDeadlines initializes the metadata of a new node. now may be beforeAllDeadlines.
func (e *engine) setDeadlines(n *node, l lifetimes, now time.Duration) {
	if now == beforeAllDeadlines && l != (lifetimes{}) {
		now = e.clock.read()
	}
	writeDeadline := computeDeadline(now, l.ttl)
	e.getMetadata(n).deadline.Store(int64(min(writeDeadline, computeDeadline(now, l.idle))))
	if e.lifetimes.needsExtendedMetadata() {
		extended := e.getExtendedMetadata(n)
		extended.writeDeadline, extended.refreshTime = writeDeadline, computeDeadline(now, l.refresh)
	}
}

// publish makes the enqueued node n visible to readers, in the position of old if that is not nil.
func (e *engine) publish(old, n *node, weight int) {
	e.weight += weight
	if hasMetadata(n) {
		e.expiries.add(n)
	}
	e.table.PutExclusive(old, n)
}

// reject reports a node that is not to be stored, and removes the node that it supersedes.
func (e *engine) reject(old, n *node, ttl time.Duration) {
	if old != nil {
		e.remove(old, Replaced)
	}
	if ttl < 0 {
		e.recordRemoval(n, Expired)
	} else {
		e.recordRemoval(n, Rejected)
	}
}

func (e *engine) canFit(weight int) bool {
	return weight <= e.capacity-e.weight && e.policy.countEntries() < maxEntries
}

// evictFor removes entries, expired ones first, until one with weight and queueState fits.
func (e *engine) evictFor(weight int, queueState uint32, now time.Duration) {
	for !e.canFit(weight) {
		if e.expiries.isDue(now) {
			e.reclaimFirst(now)
		} else {
			e.unlink(e.policy.popVictim(queueState), Evicted)
		}
	}
}

// remove takes n out of the cache.
func (e *engine) remove(n *node, cause Cause) {
	e.policy.dequeue(n)
	e.policy.resetIfSparse()
	e.unlink(n, cause)
}

// unlink takes n, which has left its queue, out of the cache.
func (e *engine) unlink(n *node, cause Cause) {
	e.table.RemoveExclusive(n)
	e.release(n, cause)
}

// release takes n out of the total weight and the expiry heap, and records its removal.
func (e *engine) release(n *node, cause Cause) {
	e.weight -= e.getWeight(n)
	if e.getDeadline(n) != noDeadline {
		e.expiries.remove(n)
	}
	e.recordRemoval(n, cause)
}

// clearAndUnlock removes every entry in constant time, releases the mutex, and then reports them.
func (e *engine) clearAndUnlock() {
	now, cleared := e.readClockIfNeeded(), e.policy.queues
	mayHaveExpired := e.expiries.isDue(now)
	e.table.Clear()
	e.expiries.reset()
	e.policy, e.weight = policy{}, 0
	e.clearCount++
	e.mutex.Unlock()
	if e.onRemove == nil && !mayHaveExpired {
		return
	}
	removals, expiredCount := make([]removal, 0, cleared.countEntries()), uint64(0)
	for _, n := range cleared.listNodes() {
		cause := Cleared
		if e.hasExpired(n, now) {
			cause = Expired
			expiredCount++
		}
		removals = append(removals, removal{n, cause})
	}
	e.mutex.Lock()
	e.removalCounts[Expired] += expiredCount
	e.mutex.Unlock()
	e.reportRemovals(removals)
}
