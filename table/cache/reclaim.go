package cache

import "time"

// reclaimBatchSize is the maximum number of expired entries that an ordinary call reclaims.
// A call adds at most one entry per batch, so a backlog shrinks.
const reclaimBatchSize = 8

// tryReclaim reclaims a batch of expired entries if the mutex is free. It does not require
// the mutex, and never waits for it. now may be beforeAllDeadlines.
func (e *engine) tryReclaim(now time.Duration) {
	if now == beforeAllDeadlines {
		now = e.clock.read()
	}
	if e.expiries.isDue(now) && !e.hasTooManyReporters() && e.mutex.TryLock() {
		e.reclaimBatch(now)
		e.unlock()
	}
}

// lockAndReclaimAll takes the mutex, after removing every entry that had expired at the call.
func (e *engine) lockAndReclaimAll() {
	now := e.readClockIfNeeded()
	for e.mutex.Lock(); e.expiries.isDue(now); e.mutex.Lock() {
		if e.reclaimBatch(now); e.hasTooManyReporters() {
			e.mutex.Unlock() // the reports are deferred, so that their callbacks find nothing to reclaim
		} else {
			e.unlock()
		}
	}
}

func (e *engine) reclaimBatch(now time.Duration) {
	for i := 0; i < reclaimBatchSize && e.expiries.isDue(now); i++ {
		e.reclaimFirst(now)
	}
}

// reclaimFirst removes the first node of the due heap, unless a hit has extended its deadline.
func (e *engine) reclaimFirst(now time.Duration) {
	if n := e.expiries.checkFirst(now); n != nil {
		e.remove(n, Expired)
	}
}
