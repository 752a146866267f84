package syncmap

import (
	"sync"
	"sync/atomic"
)

// A directory is indexed by a hash's prefix. It is replaced when its size changes.
type directory struct {
	segments []atomic.Pointer[segment] // the length is a power of two
	*generation
}

// A generation is the contents of a Table between two calls of Clear.
type generation struct {
	latest  atomic.Pointer[directory]
	minMask uint32 // segments with this mask do not merge, so a requested capacity stays allocated

	resizeLock     sync.Mutex // guards the directory's entries and the counts; taken after segment locks
	segmentCount   int
	countsPerDepth [maxDepth + 1]int32

	length Counter
}

// newGeneration returns the directory of a generation with 2^depth empty segments.
func newGeneration(depth int) *directory {
	mask := uint32(1)<<depth - 1
	d := &directory{make([]atomic.Pointer[segment], 1<<depth), &generation{minMask: mask}}
	for prefix := range d.segments {
		d.segments[prefix].Store(newSegment(uint32(prefix), mask))
	}
	d.countSegments(depth, 1<<depth)
	d.latest.Store(d)
	return d
}

// getSegment returns the segment that owned hash when d was last updated.
func (d *directory) getSegment(hash uint32) *segment {
	return d.segments[int(hash/SegmentBuckets)&(len(d.segments)-1)].Load()
}

// lockSegment locks and returns the segment that owns hash.
func (d *directory) lockSegment(hash uint32) *segment {
	for ; ; d = d.latest.Load() {
		s := d.getSegment(hash)
		s.mutex.Lock()
		if s.ownsHash(hash) {
			return s
		}
		s.mutex.Unlock()
	}
}

// The methods below require resizeLock.

func (g *generation) countSegments(depth, delta int) {
	g.segmentCount += delta
	g.countsPerDepth[depth] += int32(delta)
}

// publishSegment makes every directory entry that matches prefix under mask point to s.
func (g *generation) publishSegment(s *segment, prefix, mask uint32) {
	segments := g.latest.Load().segments
	for i := int(prefix); i < len(segments); i += int(mask) + 1 {
		segments[i].Store(s)
	}
}

// resizeDirectory replaces g's directory by one with size entries.
func (t *Table) resizeDirectory(g *generation, size int) {
	old := g.latest.Load()
	resized := &directory{make([]atomic.Pointer[segment], size), g}
	for i := 0; i < size; i += len(old.segments) {
		copy(resized.segments[i:], old.segments)
	}
	g.latest.Store(resized)
	t.root.CompareAndSwap(old, resized) // fails if Clear has replaced g
}
