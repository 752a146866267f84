package cache

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/selforg-go/selforg/table/internal/syncmap"
)

// entryMetadata is allocated with the node of an entry that has a deadline or a weight above 1.
type entryMetadata struct {
	deadline     atomic.Int64 // a time.Duration; the earlier of the write and idle deadlines
	weight       int
	heapIndex    uint32      // valid if deadline is not noDeadline
	isRefreshing atomic.Bool // a caller has claimed the entry's reload
}

// extendedMetadata replaces entryMetadata in every node of a cache with ExpireAfterAccess
// or RefreshAfter.
type extendedMetadata struct {
	entryMetadata
	writeDeadline time.Duration
	refreshTime   time.Duration
}

// expiredDeadline replaces the deadline of an entry that some call has seen expired, so that
// a concurrent hit with an earlier clock reading cannot extend it.
const expiredDeadline = math.MinInt64

// A layout locates the metadata in the nodes of one cache.
type layout struct{ metadataOffset uintptr }

func (l layout) getMetadata(n *node) *entryMetadata {
	return syncmap.GetExtension[entryMetadata](n, l.metadataOffset)
}

func (l layout) getExtendedMetadata(n *node) *extendedMetadata {
	return syncmap.GetExtension[extendedMetadata](n, l.metadataOffset)
}

// initializeMetadata marks a new extended node as having metadata.
func (l layout) initializeMetadata(n *node, weight int) {
	n.Tag = metadataBit
	l.getMetadata(n).weight = weight
}

func (l layout) getWeight(n *node) int {
	if !hasMetadata(n) {
		return 1
	}
	return l.getMetadata(n).weight
}

func (l layout) getDeadline(n *node) time.Duration {
	if !hasMetadata(n) {
		return noDeadline
	}
	return time.Duration(l.getMetadata(n).deadline.Load())
}

// checkLive reports whether n, which has metadata, is live at now. If so, and idle is
// positive, it extends n's deadline to now+idle, up to the write deadline. It takes no lock.
func (l layout) checkLive(n *node, now, idle time.Duration) bool {
	metadata := l.getMetadata(n)
	for {
		old := metadata.deadline.Load()
		if old <= int64(now) {
			if old == expiredDeadline || metadata.deadline.CompareAndSwap(old, expiredDeadline) {
				return false
			}
			continue
		}
		if idle == 0 {
			return true
		}
		// A node in the heap keeps a finite deadline.
		extended := int64(min(computeDeadline(now, idle), l.getExtendedMetadata(n).writeDeadline, noDeadline-1))
		if extended <= old || metadata.deadline.CompareAndSwap(old, extended) {
			return true
		}
	}
}

func (l layout) hasExpired(n *node, now time.Duration) bool {
	return hasMetadata(n) && !l.checkLive(n, now, 0)
}

// getRemainingLifetime takes the results of resolveLive, and returns those of GetTTL.
func (l layout) getRemainingLifetime(n *node, now time.Duration) (remaining time.Duration, ok bool) {
	if n == nil {
		return 0, false
	}
	switch deadline := l.getDeadline(n); {
	case deadline == noDeadline:
		return 0, true
	case deadline <= now:
		return 0, false // another call has just seen it expired
	default:
		return min(deadline, noDeadline+min(now, 0)) - now, true
	}
}
