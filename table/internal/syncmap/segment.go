package syncmap

import (
	"sync"
	"sync/atomic"

	"github.com/selforg-go/selforg/adapt"
)

// The low 8 bits of a 31-bit hash select the bucket. The others are its prefix, which
// selects the segment.
const (
	SegmentBuckets = 256 // the number of buckets that split and merge together
	maxDepth       = 31 - 8
)

// A segment owns the hashes whose prefix, under mask, equals its own.
type segment struct {
	heads [SegmentBuckets]link

	version atomic.Uint32 // odd during a relink, a split or a merge, and forever after a merge retires the segment
	mask    atomic.Uint32 // 2^depth - 1
	prefix  uint32
	length  int32
	mutex   sync.Mutex // guards length and every store to a link

	monitors [SegmentBuckets]lossyWord // each is an adapt.PackedCounters
}

func newSegment(prefix, mask uint32) *segment {
	s := &segment{prefix: prefix}
	s.mask.Store(mask)
	return s
}

func (s *segment) ownsHash(hash uint32) bool {
	return hash/SegmentBuckets&s.mask.Load() == s.prefix
}

func (s *segment) getHead(hash uint32) *link { return &s.heads[hash%SegmentBuckets] }

// findLink returns the link in hash's chain that points to target, or the chain's last
// link if target is nil. The segment is locked and contains target.
func (s *segment) findLink(hash uint32, target *Header) *link {
	l := s.getHead(hash)
	for n := l.load(); n != target; n = l.load() {
		l = &n.next
	}
	return l
}

// countAccesses adds to the monitor of hash's bucket, and returns its counts. One of two
// simultaneous updates may be lost, which is less than the sampling error.
func (s *segment) countAccesses(hash uint32, entryCount, accessCount uint16) adapt.PackedCounters {
	monitor := &s.monitors[hash%SegmentBuckets]
	old := adapt.PackedCounters(monitor.load())
	sum := old.Plus(entryCount, accessCount)
	if sum != old {
		monitor.store(uint32(sum))
	}
	return sum
}

// applyRule moves n as rule decides, if n is still in the locked segment.
func (s *segment) applyRule(rule adapt.Rule, n *Header, counters adapt.PackedCounters) {
	source, position := s.getHead(n.hash), 1
	for current := source.load(); current != n; current = source.load() {
		if current == nil {
			return
		}
		source, position = &current.next, position+1
	}
	destination := s.getHead(n.hash)
	for range rule.Decide(adapt.Access{Position: position, Monitor: counters.Monitor()}, nil).To - 1 {
		destination = &destination.load().next
	}
	if destination != source {
		// In this order no intermediate state has a cycle, so a concurrent search terminates.
		s.version.Add(1)
		source.store(n.next.load())
		n.next.store(destination.load())
		destination.store(n)
		s.version.Add(1)
	}
}
