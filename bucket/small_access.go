package bucket

import (
	"math/bits"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/inline"
	"github.com/selforg-go/selforg/internal/nodes"
)

// CanAccessSmall reports whether the path is the given one of the small form, and the counters
// can take an access. The functions below that count require it.
func (x *Index) CanAccessSmall(path Path) bool { return x.path == path && x.hasSmallCounterRoom() }

func (x *Index) hasSmallCounterRoom() bool { return x.counters < adapt.CountersFull }

// AccessSmall returns the slot of a key, or [NoSlot]. It is inlined together with isMatch,
// which reports whether a slot has the key. If isAccess is true, a hit is counted and applies the rule.
func (x *Index) AccessSmall(hash uint32, isAccess bool, isMatch func(slot int) bool) int {
	return inline.Value(func() int {
		list := x.loadList()
		for lanes := list.matchTag(hash); lanes != 0; lanes = lanes.removeFirst() {
			if entry := list.getFirstByte(lanes); isMatch(int(entry & 7)) {
				if isAccess {
					x.recordSmallHit(list, lanes, entry)
				}
				return int(entry & 7)
			}
		}
		return NoSlot
	})
}

// recordSmallHit counts a hit on the first of lanes, whose byte is entry, and applies the rule.
func (x *Index) recordSmallHit(list smallList, lanes laneSet, entry smallList) {
	inline.Do2(func() {
		if x.flags&flagFrozen != 0 {
			return
		}
		x.counters += adapt.AccessIncrement
		if x.flags < flagMTF && x.counters.IsTransposingByDefault() || x.flags >= flagTranspose {
			list = list.transpose(lanes.getFirst())
		} else {
			list = list.moveToFront(lanes.getFirst(), entry)
		}
		x.storeList(list)
	})
}

// CountSmallAccess counts an access that moves nothing, unless x is frozen.
func (x *Index) CountSmallAccess() {
	if x.flags&flagFrozen == 0 {
		x.counters += adapt.AccessIncrement
	}
}

// describeSmall returns the SearchResult for a result of [Index.AccessSmall].
func (x *Index) describeSmall(slot int, hash uint32) SearchResult {
	return inline.Value4(func() SearchResult {
		list := x.loadList()
		position := list.getLength()
		if slot != NoSlot {
			position = list.matchSlot(slot).getFirst().getPosition()
		}
		return SearchResult{slot, chainPosition{position: uint32(position)}, hash, x.loadVersion()}
	})
}

// tryAppendSmall is tryPut for a miss, if the small form has room for the key. Otherwise it returns [NoSlot].
func (x *Index) tryAppendSmall(hash uint32, allocator nodes.Allocator) int {
	return inline.Value2(func() int {
		if (x.flags&insertionFlags != 0 || x.slotCount >= uint32(x.smallCapacity)) && !x.tryReserveSmall(allocator) {
			return NoSlot
		}
		x.beginWrite(x.version &^ (versionStep - 1))
		x.counters += adapt.EntryIncrement
		return x.appendSmall(hash)
	})
}

// tryReserveSmall makes a slot available, unless that needs the chained form.
func (x *Index) tryReserveSmall(allocator nodes.Allocator) bool {
	liveCount := x.Len()
	if x.CheckResizable(); liveCount >= SmallCapacity {
		return false
	}
	x.beginWrite(x.version &^ (versionStep - 1))
	if x.dropTombstones(allocator); liveCount == int(x.smallCapacity) {
		x.growSmall(allocator)
	} else if x.slotCount >= uint32(x.smallCapacity) {
		x.compactSmall(allocator)
	}
	x.EndWrite()
	return true
}

func (x *Index) appendSmall(hash uint32) int {
	return inline.Value4(func() int {
		slot := x.slotCount
		if slot >= uint32(x.smallCapacity) {
			panic(ConcurrentWritesMessage)
		}
		x.list, x.slotCount, x.getHeader(slot).Tag = uint64(smallList(x.list).appendSlot(hash, int(slot))), slot+1, hash
		return int(slot)
	})
}

func (x *Index) growSmall(allocator nodes.Allocator) {
	array, _ := allocator.Allocate(SmallCapacity, false)
	allocator.MoveSmall(array, x.nodes, InitialCapacity, false)
	x.nodes, x.smallCapacity = array, SmallCapacity
}

// compactSmall is compact for the small form, whose gaps it closes one at a time.
func (x *Index) compactSmall(allocator nodes.Allocator) {
	if x.isIterated != 0 {
		x.compactSerials()
	}
	e, list, end := x.extension, x.loadList(), int(x.slotCount)
	for mask := e.deleted.words[0]; mask != 0; end-- {
		slot := bits.Len64(mask) - 1
		list, mask = list.closeGap(slot), mask&^(1<<(slot&7))
		x.copyNodes(x.nodes, slot, slot+1, end-slot-1, allocator)
	}
	x.clearNodes(end, int(x.slotCount), allocator)
	x.list, x.slotCount, e.deleted.words[0], e.deletedCount = uint64(list), uint32(end), 0, 0
}
