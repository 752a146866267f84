package bucket

import (
	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/inline"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
)

// Put is one access that begins a write to the key of r, which is from a search of hashed.go. It returns
// the slot, which is new if r is a miss. The container then fills the node and calls [Index.EndWrite].
func (x *Index) Put(r SearchResult, allocator nodes.Allocator) (slot int) {
	for slot = x.tryPut(r, r.hash, allocator); slot == NoSlot; slot = x.tryPut(r, r.hash, allocator) {
		r = x.FindEnd(r.hash)
	}
	if r.Slot == NoSlot {
		x.isWalking = 0
	}
	return slot
}

// tryPut is [Index.Put] for any kind of key and on every path. tag is that of a new node. It returns
// [NoSlot] if it has instead made room for the key, so that the search must be repeated.
func (x *Index) tryPut(r SearchResult, tag uint32, allocator nodes.Allocator) int {
	slot := NoSlot
	switch {
	case r.Slot != NoSlot:
		slot = x.RecordAccess(r)
		x.BeginOverwrite()
	case x.HasSmallPath() && x.hasSmallCounterRoom():
		slot = x.tryAppendSmall(r.hash, allocator)
	case x.path >= PathString:
		slot = x.tryAppend(x.chains.getMaskedBucket(r.hash), r, tag)
	}
	if slot == NoSlot {
		return x.tryInsert(r, tag, allocator)
	}
	return slot
}

// tryInsert is tryPut for a miss, with no fast path.
func (x *Index) tryInsert(r SearchResult, tag uint32, allocator nodes.Allocator) int {
	if !x.prepareInsert(r, allocator) {
		return NoSlot
	}
	entered := SearchResult{int(x.slotCount), chainPosition{r.previous, r.position + 1}, r.hash, r.version}
	move := adapt.Move{To: entered.Position()}
	if x.config.MoveNew || x.config.Rule.Stateful() {
		move = x.applyRuleToNewEntry(entered)
	}
	x.incrementCounters(r.hash, adapt.EntryIncrement)
	if x.beginWrite(r.version); x.chains == nil {
		x.appendSmall(r.hash)
		x.storeList(x.loadList().movePosition(entered.Position(), move.To))
	} else {
		b := x.chains.getBucket(r.hash)
		if x.appendNode(b, r, tag); x.config.MoveNew {
			x.moveNode(b, entered, x.findTarget(b, entered, move))
		}
	}
	return entered.Slot
}

// applyRuleToNewEntry returns the move of the entry that r will be. It precedes the insertion, so
// that a rule that panics leaves no node without its key.
func (x *Index) applyRuleToNewEntry(r SearchResult) (move adapt.Move) {
	access, rule := x.describeAccess(r), &x.config.Rule
	if access.Monitor = access.Plus(adapt.EntryIncrement.Monitor()); !x.config.MoveNew {
		rule.Entered(access, x.getState())
		return adapt.Move{To: access.Position}
	}
	defer func() {
		if records := x.getRecords(); move.To == 0 && records != nil { // Decide has panicked
			records[access.Index] = adapt.Record{}
		}
	}()
	return rule.Decide(access, x.getState())
}

// prepareInsert reports whether a node can be appended at r. If not, it has changed x towards that.
func (x *Index) prepareInsert(r SearchResult, allocator nodes.Allocator) bool {
	x.CheckResizable()
	x.dropTombstones(allocator)
	switch c := x.chains; {
	case c == nil && x.slotCount == uint32(x.smallCapacity), c != nil && x.isFull():
		x.growForInsert(r.version, allocator)
	case r.position >= floodMargin && x.isFlooded(r.Position()+1):
		x.switchToMaphash(r.version)
	default:
		return true
	}
	return false
}

// isFull reports whether the chained form needs more slots or buckets for an insertion.
func (x *Index) isFull() bool {
	return x.slotCount >= x.chains.slotLimit || x.slotCount-x.getDeletedCount() >= x.chains.maxEntries
}

// tryAppend is the common case of tryPut for a miss in b. If it returns [NoSlot], nothing has changed.
func (x *Index) tryAppend(b *bucket, r SearchResult, tag uint32) int {
	return inline.Value(func() int {
		if x.isFull() || b.counters >= x.chains.headLimit || x.config.MoveNew || r.position >= floodMargin {
			return NoSlot
		} else if x.flags&insertionFlags != 0 {
			if x.flags&insertionFlags != flagTombstones || x.kind == keys.KindCustom {
				return NoSlot
			}
			x.forgetTombstones()
		}
		x.beginWrite(r.version)
		b.counters += adapt.EntryIncrement
		return x.appendNode(b, r, tag)
	})
}

// appendNode links the next slot at r, the end of b's chain, and returns that slot.
func (x *Index) appendNode(b *bucket, r SearchResult, tag uint32) int {
	return inline.Value2(func() int {
		slot, filterBit := x.slotCount, x.chains.getFilterBit(r.hash)
		*x.getHeader(slot), x.slotCount = nodes.Header{Link: noLink, Tag: tag}, slot+1
		if r.position == 0 {
			b.head = filterBit | slot
		} else {
			b.head |= filterBit
			x.getHeader(r.previous).Link = slot
		}
		return int(slot)
	})
}
