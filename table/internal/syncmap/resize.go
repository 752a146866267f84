package syncmap

import (
	"math/bits"
	"runtime"

	"github.com/selforg-go/selforg/adapt"
)

const (
	// maxDirectoryRatio bounds the directory entries per segment. A split cannot separate
	// keys with equal hashes, which would otherwise double the directory at each insertion.
	maxDirectoryRatio = 64

	// A segment looks for a merge at 1/sparseDivisor of maxSegmentLength, and merges if it
	// and its sibling total at most 1/mergeDivisor. The result is then far from its next split.
	sparseDivisor = 8
	mergeDivisor  = 3
)

// split moves half of a locked segment's hashes to a new segment. Chains keep their
// order, and their monitors restart as if their nodes had just been inserted.
func (t *Table) split(g *generation, s *segment) {
	bit := s.mask.Load() + 1
	depth, mask := bits.Len32(bit), 2*bit-1
	g.resizeLock.Lock()
	defer g.resizeLock.Unlock()
	if int(mask) >= len(g.latest.Load().segments) {
		if depth > maxDepth || int(mask)/maxDirectoryRatio >= g.segmentCount {
			return
		}
		t.resizeDirectory(g, int(mask)+1)
	}
	sibling := newSegment(s.prefix|bit, mask)
	sibling.mutex.Lock() // writers wait until every directory entry is updated
	defer sibling.mutex.Unlock()

	buckets := s.listOccupiedBuckets(new([SegmentBuckets]uint8))
	s.prefetchHeads(buckets)
	for i := range s.monitors {
		s.monitors[i].store(0)
	}
	s.version.Add(1)
	for _, bucket := range buckets {
		s.splitChain(sibling, bucket, bit*SegmentBuckets)
	}
	s.length -= sibling.length
	s.mask.Store(mask)
	g.publishSegment(sibling, sibling.prefix, mask)
	s.version.Add(1)
	g.countSegments(depth-1, -1)
	g.countSegments(depth, 2)
}

// listOccupiedBuckets returns the indexes of the non-empty buckets, in buffer. The loop
// compiles to no branch that depends on a head.
func (s *segment) listOccupiedBuckets(buffer *[SegmentBuckets]uint8) []uint8 {
	count := 0
	for i := range s.heads {
		buffer[uint8(count)] = uint8(i)
		var increment int
		if s.heads[i].load() != nil {
			increment = 1
		}
		count += increment
	}
	return buffer[:count]
}

// prefetchHeads reads the first node of each of the buckets, so that the cache misses overlap.
func (s *segment) prefetchHeads(buckets []uint8) {
	var sum uint32
	for _, bucket := range buckets {
		sum += s.heads[bucket].load().hash
	}
	runtime.KeepAlive(sum)
}

// splitChain moves the nodes of one bucket whose hash has hashBit to sibling, which is
// not yet published. Links only skip forward, so a concurrent search terminates.
func (s *segment) splitChain(sibling *segment, bucket uint8, hashBit uint32) {
	if n := s.heads[bucket].load(); n.next.load() == nil {
		// Most chains have one node, which needs one atomic store and no unpredictable branch.
		var heads [2]*Header
		half := min(n.hash&hashBit, 1)
		heads[half] = n
		s.heads[bucket].store(heads[0])
		sibling.heads[bucket].initialize(heads[1])
		[2]*segment{s, sibling}[half].monitors[bucket].store(uint32(adapt.EntryIncrement))
		sibling.length += int32(half)
		return
	}
	halves := [2]*segment{s, sibling}
	tails := [2]*link{&s.heads[bucket], &sibling.heads[bucket]}
	var counters [2]adapt.PackedCounters
	for n := tails[0].load(); n != nil; n = n.next.load() {
		half := min(n.hash&hashBit, 1)
		tails[half].store(n)
		tails[half], counters[half] = &n.next, counters[half].Plus(1, 1)
		sibling.length += int32(half)
	}
	for half, tail := range tails {
		tail.store(nil)
		halves[half].monitors[bucket].store(uint32(counters[half]))
	}
}

// shouldTryMerge reports whether a removal has left the locked segment sparse. Only
// lengths that are 0 or a power of two qualify, so a sparse segment seldom looks.
func (t *Table) shouldTryMerge(s *segment) bool {
	return int(s.length) <= t.maxSegmentLength/sparseDivisor && s.length&(s.length-1) == 0
}

// mergeSparse merges the segment that owns hash with its sibling for as long as both
// are sparse. The caller holds no segment lock.
func (t *Table) mergeSparse(g *generation, hash uint32) {
	for {
		d := g.latest.Load()
		mask := d.getSegment(hash).mask.Load()
		if mask <= g.minMask {
			return
		}
		hashBit := (mask + 1) / 2 * SegmentBuckets
		low, high := d.getSegment(hash&^hashBit), d.getSegment(hash|hashBit)
		if low.prefix >= high.prefix || !t.tryMerge(g, low, high) {
			return
		}
	}
}

// tryMerge moves the nodes of high to low and retires high, if they are sparse siblings.
// low keeps its monitors. It locks them in the order of their prefixes.
func (t *Table) tryMerge(g *generation, low, high *segment) bool {
	low.mutex.Lock()
	defer low.mutex.Unlock()
	high.mutex.Lock()
	defer high.mutex.Unlock()
	mask := low.mask.Load()
	areSiblings := mask > g.minMask && mask == high.mask.Load() && high.prefix-low.prefix == (mask+1)/2
	if !areSiblings || int(low.length)+int(high.length) > t.maxSegmentLength/mergeDivisor {
		return false
	}
	g.resizeLock.Lock()
	defer g.resizeLock.Unlock()

	low.version.Add(1)
	for _, bucket := range high.listOccupiedBuckets(new([SegmentBuckets]uint8)) {
		low.findLink(uint32(bucket), nil).store(high.heads[bucket].load())
	}
	low.length += high.length
	low.mask.Store(mask / 2)
	low.version.Add(1)
	g.publishSegment(low, high.prefix, mask)
	high.version.Add(1)
	high.mask.Store(0) // its prefix is not 0, so it now owns no hash

	depth := bits.Len32(mask)
	g.countSegments(depth, -2)
	g.countSegments(depth-1, 1)
	if int(mask)+1 == len(g.latest.Load().segments) && g.countsPerDepth[depth] == 0 {
		t.resizeDirectory(g, int(mask/2)+1)
	}
	return true
}
