package bucket

import (
	"slices"

	"github.com/selforg-go/selforg/internal/nodes"
)

// compact moves the live slots down over the deleted ones. Entries keep their serials, and
// chains keep their order and their monitors. Tombstones must have been dropped.
func (x *Index) compact(allocator nodes.Allocator) {
	if x.chains == nil {
		x.compactSmall(allocator)
		return
	}
	if x.isIterated != 0 {
		x.compactSerials()
	}
	x.chains.cancelRehash()
	deleted, end := &x.extension.deleted, int(x.slotCount)
	target := 0
	for start := deleted.findAbsent(0); start < end; {
		count := min(deleted.countAbsent(start), end-start)
		if target != start {
			x.moveSlots(target, start, count, allocator)
		}
		target, start = target+count, deleted.findAbsent(start+count)
	}
	x.renumberLinks(target)
	x.truncateSlots(target, allocator)
}

// compactSerials replaces the serial runs with those that will hold after compaction.
func (x *Index) compactSerials() {
	// The new runs are built behind the old ones, which FindSpan still reads.
	runs, oldRunCount := x.extension.serialRuns, len(x.extension.serialRuns)
	target := 0
	appendRun := func(serial uint64) {
		if last := len(runs) - 1; last < oldRunCount || runs[last].serial+uint64(target-runs[last].slot) != serial {
			runs = append(runs, serialRun{serial, target})
		}
	}
	var cursor Cursor
	for start, end := x.FindSpan(&cursor, 0); start < end; start, end = x.FindSpan(&cursor, end) {
		appendRun(cursor.base + uint64(start))
		target += end - start
	}
	appendRun(x.getEndSerial())
	x.extension.serialRuns = runs[:copy(runs, runs[oldRunCount:])]
}

func (x *Index) moveSlots(target, source, count int, allocator nodes.Allocator) {
	x.copyNodes(x.nodes, target, source, count, allocator)
	if c := x.chains; c.keyPointers != nil {
		copy(c.keyPointers[target:], c.keyPointers[source:source+count])
	}
	if records := x.getRecords(); records != nil {
		copy(records[target+1:], records[source+1:source+1+count])
	}
}

// renumberLinks subtracts from each link the number of deleted slots below it.
func (x *Index) renumberLinks(liveCount int) {
	c, e, oldCount := x.chains, x.extension, x.slotCount
	e.tombstones.slots = slices.Grow(e.tombstones.slots, int(oldCount)+1) // it is empty, and serves as scratch space
	newSlots := e.tombstones.slots[:oldCount+1]
	for slot, newSlot := 0, uint32(0); slot < len(newSlots); slot++ {
		newSlots[slot] = newSlot
		newSlot += uint32(^e.deleted.getWord(slot>>6) >> (slot & 63) & 1)
	}
	newSlots[oldCount] = noLink
	for slot := range uint32(liveCount) {
		header := x.getHeader(slot)
		header.Link = newSlots[min(header.Link, oldCount)]
	}
	buckets, slotMask := c.buckets, c.slotMask
	for i, b := range buckets {
		buckets[i].head = b.head&^slotMask | newSlots[b.head&slotMask]
	}
}

// truncateSlots releases the slots from count up, which leaves no deleted slot.
func (x *Index) truncateSlots(count int, allocator nodes.Allocator) {
	end := int(x.slotCount)
	x.clearNodes(count, end, allocator)
	if c := x.chains; c != nil && c.keyPointers != nil {
		clear(c.keyPointers[count:end])
	}
	if records := x.getRecords(); records != nil {
		clear(records[count+1 : end+1])
	}
	if x.slotCount = uint32(count); x.extension != nil {
		x.extension.deleted.reset()
		x.extension.deletedCount = 0
	}
}
