package bucket

import "github.com/selforg-go/selforg/adapt"

// Stats describes a set of buckets at one moment.
type Stats struct {
	Len          int   // the number of entries
	Buckets      int   // the number of buckets, empty ones included
	ChainLengths []int // ChainLengths[n] buckets hold n entries; the last is the longest chain

	// Monitor is the sum of the buckets' counters, and its Alpha is the entry rate.
	// Counters restart when the number of buckets changes.
	adapt.Monitor

	MTF       int // the number of buckets in move-to-front mode
	Transpose int // the number of buckets in transpose mode
}

// Add counts one bucket under rule, with length entries and the given monitor.
func (s *Stats) Add(rule adapt.Rule, length int, monitor adapt.Monitor) {
	for len(s.ChainLengths) <= length {
		s.ChainLengths = append(s.ChainLengths, 0)
	}
	s.ChainLengths[length]++
	s.Len += length
	s.Buckets++
	s.Monitor = s.Plus(monitor)
	switch rule.Mode(monitor) {
	case adapt.ModeMTF:
		s.MTF++
	case adapt.ModeTranspose:
		s.Transpose++
	case adapt.ModeOther:
	}
}

// The methods below accept a nil Index, which has no buckets.

// Stats describes every bucket. It derives the chain lengths from the nodes' hashes, which
// are sequential in memory and which no relink changes.
func (x *Index) Stats() (stats Stats) {
	lengths := make([]uint32, x.BucketCount())
	for bucketIndex := range x.IterateBucketIndexes {
		lengths[bucketIndex]++
	}
	for i, length := range lengths {
		stats.Add(x.config.Rule, int(length), x.getMonitor(i))
	}
	return stats
}

// BucketCount returns the number of buckets.
func (x *Index) BucketCount() int {
	switch {
	case x == nil:
		return 0
	case x.chains == nil:
		return 1
	}
	return len(x.chains.buckets)
}

// IterateBucketIndexes yields the bucket of each entry, in insertion order. x must not change meanwhile.
func (x *Index) IterateBucketIndexes(yield func(int) bool) {
	for slot := range x.iterateSlots {
		bucketIndex := 0
		if c := x.chains; c != nil {
			bucketIndex = c.getBucketIndex(x.getNodeHash(x.getHeader(uint32(slot))))
		}
		if !yield(bucketIndex) {
			return
		}
	}
}

// GetChain returns the slots of a bucket, head first. bucketIndex is below [Index.BucketCount].
func (x *Index) GetChain(bucketIndex int) (slots []int) {
	if x.chains == nil {
		return x.loadList().appendSlots(nil)
	}
	x.readConsistent(func() { slots = x.appendChain(slots[:0], &x.chains.buckets[bucketIndex], x.Len()) })
	return slots
}
