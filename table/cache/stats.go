package cache

import (
	"math"
	"strconv"
	"time"

	"github.com/selforg-go/selforg/table/internal/syncmap"
)

// A Cause says why a value left the cache.
type Cause uint8

// The causes that [Options.OnRemove] is given.
const (
	Evicted  Cause = iota // to stay within the capacity
	Expired               // its deadline had passed, whichever call removed it
	Deleted               // by Delete, GetAndDelete, Compute, or a reload that returned ErrNotFound
	Replaced              // by a write of its key
	Cleared               // by Clear
	Rejected              // never stored: heavier than the capacity, or its key is NaN
	causeCount
)

// String returns the cause's name in lower case, for use as a metric label.
func (c Cause) String() string {
	if c >= causeCount {
		return "Cause(" + strconv.Itoa(int(c)) + ")"
	}
	return [causeCount]string{"evicted", "expired", "deleted", "replaced", "cleared", "rejected"}[c]
}

// Stats is a snapshot of a Cache. Entries, Weight and Capacity are gauges. The rest
// are counters, which never decrease, even at Clear.
type Stats struct {
	Entries  int `json:"entries"`
	Weight   int `json:"weight"` // equal to Entries without Options.Weigh
	Capacity int `json:"capacity"`

	Hits        uint64 `json:"hits"` // each key given to Get or a GetOrLoad method is a hit or a miss
	Misses      uint64 `json:"misses"`
	Loads       uint64 `json:"loads"`       // calls of a loader that have ended, including reloads
	LoadErrors  uint64 `json:"load_errors"` // those that failed or panicked
	Evictions   uint64 `json:"evictions"`
	Expirations uint64 `json:"expirations"`
	Rejections  uint64 `json:"rejections"`

	// LoadTime is the total duration of the Loads. JSON carries it as LoadSeconds, because
	// encoding/json/v2 does not encode a Duration.
	LoadTime    time.Duration `json:"-"`
	LoadSeconds float64       `json:"load_seconds"`
}

// HitRatio returns the fraction of lookups that hit, or 0 before the first.
func (s Stats) HitRatio() float64 {
	return float64(s.Hits) / float64(max(s.Hits+s.Misses, 1))
}

// countHit counts a hit, and returns a uniformly distributed sample. It needs no mutex.
func (e *engine) countHit() (sample uint32) {
	return uint32(e.hits.AddMasked(1, e.stripeMask)) * syncmap.GoldenRatio
}

// countMiss counts a miss, and reports whether to pass it to sampleMiss. It needs no mutex.
func (e *engine) countMiss() bool {
	return uint32(e.misses.AddMasked(1, e.stripeMask))*syncmap.GoldenRatio < math.MaxUint32/missSamplePeriod
}

// sampleMiss shows the policy a miss on hash, if the mutex is free.
func (e *engine) sampleMiss(hash uint32) {
	if e.mutex.TryLock() {
		e.policy.recordMiss(hash)
		e.mutex.Unlock()
	}
}

// countEntries implements Len, and takes the mutex.
func (e *engine) countEntries() int {
	e.lockAndReclaimAll()
	defer e.unlock()
	return e.policy.countEntries()
}

// getStats implements Stats, and takes the mutex.
func (e *engine) getStats() Stats {
	e.lockAndReclaimAll()
	defer e.unlock()
	return Stats{
		Entries: e.policy.countEntries(), Weight: e.weight, Capacity: e.capacity,
		Hits: uint64(e.hits.Sum()), Misses: uint64(e.misses.Sum()),
		Loads: e.loadCount, LoadErrors: e.loadErrorCount, LoadTime: e.loadTime, LoadSeconds: e.loadTime.Seconds(),
		Evictions: e.removalCounts[Evicted], Expirations: e.removalCounts[Expired], Rejections: e.removalCounts[Rejected],
	}
}
