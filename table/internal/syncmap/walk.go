package syncmap

import (
	"math/bits"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bucket"
)

// A cursor visits a generation's segments in the order of their bit-reversed prefixes.
// In that order each segment owns one interval, so the cursor covers each hash once
// however the segments split and merge meanwhile.
type cursor struct {
	table      *Table
	generation *generation
	position   uint64    // the first bit-reversed prefix that has not been visited
	nodes      []*Header // the nodes of the last step
}

func (t *Table) newCursor() cursor { return cursor{table: t, generation: t.root.Load().generation} }

func (c *cursor) isDone() bool { return c.position == 1<<32 }

func (c *cursor) getHash() uint32 { return bits.Reverse32(uint32(c.position)) * SegmentBuckets }

// advance locks the next segment and collects its unvisited nodes. It calls visit, if that
// is not nil, before it unlocks.
func (c *cursor) advance(visit func(*segment)) {
	if mutex := c.table.writerLock; mutex != nil {
		mutex.Lock()
		defer mutex.Unlock()
	}
	s := c.generation.latest.Load().lockSegment(c.getHash())
	defer s.mutex.Unlock()
	c.nodes = c.nodes[:0]
	for i := range s.heads {
		for n := s.heads[i].load(); n != nil; n = n.next.load() {
			if uint64(bits.Reverse32(n.hash/SegmentBuckets)) >= c.position {
				c.nodes = append(c.nodes, n)
			}
		}
	}
	c.position = (c.position | uint64(^bits.Reverse32(s.mask.Load()))) + 1
	if visit != nil {
		visit(s)
	}
}

// All yields each key's node at most once, with no lock held. A key that is present
// throughout is yielded, with a node that it had during the iteration. t may be nil.
func (t *Table) All(yield func(*Header) bool) {
	if t == nil {
		return
	}
	for c := t.newCursor(); !c.isDone(); {
		c.advance(nil)
		for _, n := range c.nodes {
			if !yield(n) {
				return
			}
		}
	}
}

// DeleteFunc removes the nodes that satisfy shouldDelete, which runs under the node's
// segment lock, and returns their number. t may be nil, and is not exclusive.
func (t *Table) DeleteFunc(shouldDelete func(*Header) bool) (deletedCount int) {
	if t == nil {
		return 0
	}
	for c := t.newCursor(); !c.isDone(); {
		hash := c.getHash()
		c.advance(func(s *segment) {
			for _, n := range c.nodes {
				if shouldDelete(n) {
					s.unlink(n)
					c.generation.length.Add(-1)
					deletedCount++
				}
			}
		})
		t.mergeSparse(c.generation, hash)
	}
	return deletedCount
}

// Stats describes the buckets. Their access counts are estimated from samples. t may be nil.
func (t *Table) Stats() (stats bucket.Stats) {
	if t == nil {
		return stats
	}
	for c := t.newCursor(); !c.isDone(); {
		c.advance(func(s *segment) {
			var chainLengths [SegmentBuckets]int
			for _, n := range c.nodes {
				chainLengths[n.hash%SegmentBuckets]++
			}
			for i, length := range chainLengths {
				stats.Add(t.rule, length, adapt.PackedCounters(s.monitors[i].load()).Monitor())
			}
		})
	}
	return stats
}
