package bucket

import (
	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/inline"
	"github.com/selforg-go/selforg/internal/nodes"
	"github.com/selforg-go/selforg/internal/relaxed"
)

// RecordAccess counts the search r as an access and, if it is a hit, applies the rule. It
// does nothing if x is frozen. It returns r.Slot.
func (x *Index) RecordAccess(r SearchResult) int {
	if c := x.chains; c != nil && r.Slot != NoSlot {
		return x.recordHit(c.getBucket(r.hash), r)
	} else if x.IsFrozen() {
		return r.Slot
	}
	if x.incrementCounters(r.hash, adapt.AccessIncrement); r.Slot != NoSlot && r.position > 1 {
		move := x.config.Rule.Decide(x.describeAccess(r), x.getState())
		x.storeList(x.loadList().movePosition(r.Position(), move.To))
	}
	return r.Slot
}

// tryCount counts an access that moves nothing, unless the counters are full. It also succeeds,
// without a write, if c is frozen.
func (c *chains) tryCount(b *bucket) bool {
	if b.counters < c.counterLimit {
		b.counters += adapt.AccessIncrement
		return true
	}
	return c.counterLimit == 0
}

// tryRecordMiss reports whether the miss r in b is conclusive and, if isCounted is true, has been counted.
func (x *Index) tryRecordMiss(b *bucket, r SearchResult, isCounted bool) bool {
	return x.isUnchanged(r.version) && (!isCounted || x.chains.tryCount(b))
}

// testSecond continues an access that the test of the head has not completed. It calls onResult with
// the slot if the filter proves a miss, or if the key is at position 2 and the rule
// needs no call. If not, it calls otherwise. It has no loop, so its variables stay in registers.
func (x *Index) testSecond(hash uint32, countsMiss bool, isMatch func(slot uint32, header *nodes.Header) bool, onResult func(slot int), otherwise func()) {
	inline.Do2(func() {
		c := x.chains
		b := c.getMaskedBucket(hash)
		if relaxed.Load(&b.head)&c.getFilterBit(hash) == 0 {
			if !countsMiss || c.counterLimit == 0 {
				onResult(NoSlot)
				return
			} else if b.counters < c.counterLimit {
				b.counters += adapt.AccessIncrement
				onResult(NoSlot)
				return
			}
		}
		version := x.loadVersion()
		head := relaxed.Load(&b.head)
		first := x.getHeader(head & c.slotMask)
		if slot := relaxed.Load(&first.Link); slot < x.slotCount && b.counters < c.headLimit {
			if second := x.getHeader(slot); isMatch(slot, second) && max(c.maxFrontPosition, c.maxSkippedPosition) >= 2 {
				if b.counters += adapt.AccessIncrement; c.maxFrontPosition >= 2 && x.tryLockRelinks(version) {
					relaxed.Store(&first.Link, second.Link)
					relaxed.Store(&second.Link, head&c.slotMask)
					relaxed.Store(&b.head, head&^c.slotMask|slot)
					x.unlockRelinks(version + versionStep)
				}
				onResult(int(slot))
				return
			}
		}
		otherwise()
	})
}

// recordHeadHit is recordHit for a head whose counters are not below headLimit, on a path other than [PathNone].
//
//go:noinline
func (x *Index) recordHeadHit(bucketIndex uint32) {
	c := x.chains
	b := c.getMaskedBucket(bucketIndex)
	if b.counters >= adapt.CountersFull {
		b.counters = x.flushCounters(int(bucketIndex))
	}
	if b.counters += adapt.AccessIncrement; c.headLimit == 0 {
		state, index := &x.extension.rules.state, int(relaxed.Load(&b.head)&c.slotMask)+1
		if !x.config.Rule.TryCountAtHead(state, index) {
			x.config.Rule.Decide(adapt.Access{Position: 1, Monitor: x.getMonitor(int(bucketIndex)), Index: index}, state)
		}
	}
}

// recordHit is [Index.RecordAccess] for a hit in b. It is inlined, and makes a call only if the
// move depends on more than the position.
func (x *Index) recordHit(b *bucket, r SearchResult) int {
	return inline.Value(func() int {
		if c := x.chains; b.counters < c.headLimit {
			if r.position <= c.maxSkippedPosition {
				b.counters += adapt.AccessIncrement
				return r.Slot
			} else if r.position <= c.maxFrontPosition {
				if b.counters += adapt.AccessIncrement; x.tryLockRelinks(r.version) {
					x.moveToFront(b, r)
					x.unlockRelinks(r.version + versionStep)
				}
				return r.Slot
			}
		}
		return x.applyRule(b, r)
	})
}

// recordExclusiveHit is recordHit for a [List], which has one bucket and needs no lock.
func (x *Index) recordExclusiveHit(r SearchResult) int {
	return inline.Value(func() int {
		b := x.chains.getMaskedBucket(0)
		if b.counters >= x.chains.headLimit || r.position > x.chains.maxFrontPosition {
			return x.applyRule(b, r)
		}
		if b.counters += adapt.AccessIncrement; r.position > 1 {
			x.moveToFront(b, r)
		}
		return r.Slot
	})
}

// applyRule is recordHit under every rule. It holds no lock while the rule runs, so a rule that
// panics leaves the chain intact. It gets the lock only if no link has changed since the
// search, which proves that r is still valid.
func (x *Index) applyRule(b *bucket, r SearchResult) int {
	switch c := x.chains; {
	case b.counters < c.counterLimit:
		b.counters += adapt.AccessIncrement
	case c.counterLimit == 0:
		return r.Slot
	default:
		x.incrementCounters(r.hash, adapt.AccessIncrement)
	}
	var move adapt.Move
	switch {
	case r.position <= x.chains.maxSkippedPosition:
		return r.Slot
	case x.config == &defaultConfig:
		move.To = adapt.DefaultTarget(r.Position(), b.counters.Monitor())
	case r.position == 1 && x.config.Rule.TryCountAtHead(x.getState(), r.Slot+1):
		return r.Slot
	default:
		move = x.config.Rule.Decide(x.describeAccess(r), x.getState())
	}
	if r.position > 1 && (move.Below != 0 || move.To < r.Position()) && x.tryLockRelinks(r.version) {
		if target := x.findTarget(b, r, move); target != r.previous {
			x.moveNode(b, r, target)
			r.version += versionStep
		}
		x.unlockRelinks(r.version)
	}
	return r.Slot
}

func (x *Index) describeAccess(r SearchResult) adapt.Access {
	return adapt.Access{Position: r.Position(), Monitor: x.getMonitor(x.getBucketIndex(r.hash)), Index: r.Slot + 1}
}

// findTarget returns the slot behind which move puts the node of r, or noLink for the front.
func (x *Index) findTarget(b *bucket, r SearchResult, move adapt.Move) uint32 {
	target, slot := uint32(noLink), b.head&x.chains.slotMask
	if move.Below == 0 {
		for range move.To - 1 {
			target, slot = slot, x.getHeader(slot).Link
		}
		return target
	}
	for records := x.getRecords(); int(slot) != r.Slot && records[slot+1].Count >= move.Below; {
		target, slot = slot, x.getHeader(slot).Link
	}
	return target
}

// moveNode links the node of r behind target, as findTarget returns it. The order of the stores
// does not matter: a search that misses meanwhile sees the version change.
func (x *Index) moveNode(b *bucket, r SearchResult, target uint32) {
	switch target {
	case r.previous:
	case noLink:
		x.moveToFront(b, r)
	default:
		link, targetLink := &x.getHeader(uint32(r.Slot)).Link, &x.getHeader(target).Link
		relaxed.Store(&x.getHeader(r.previous).Link, *link)
		relaxed.Store(link, *targetLink)
		relaxed.Store(targetLink, uint32(r.Slot))
	}
}

// moveToFront is moveNode for a node that is not the head.
func (x *Index) moveToFront(b *bucket, r SearchResult) {
	inline.Do4(func() {
		link, head, slotMask := &x.getHeader(uint32(r.Slot)).Link, b.head, x.chains.slotMask
		relaxed.Store(&x.getHeader(r.previous).Link, *link)
		relaxed.Store(link, head&slotMask)
		relaxed.Store(&b.head, head&^slotMask|uint32(r.Slot))
	})
}
