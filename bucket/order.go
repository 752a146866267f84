package bucket

import (
	"sort"

	"github.com/selforg-go/selforg/internal/relaxed"
)

// A serialRun gives consecutive serials to the slots from its own up to that of the next run.
// The last run extends over future insertions.
type serialRun struct {
	serial uint64
	slot   int
}

var identityRuns = []serialRun{{}}

func (x *Index) getSerialRuns() []serialRun {
	if x.extension == nil || len(x.extension.serialRuns) == 0 {
		return identityRuns
	}
	return x.extension.serialRuns
}

// getEndSerial returns the serial of the next insertion.
func (x *Index) getEndSerial() uint64 {
	runs := x.getSerialRuns()
	last := runs[len(runs)-1]
	return last.serial + uint64(int(x.slotCount)-last.slot)
}

// A Cursor is the state of an iteration in insertion order, apart from the slot that it has
// reached. A forward iteration starts with the zero Cursor, or [Index.NewBoundedCursor], at slot 0.
type Cursor struct {
	base     uint64 // the serial of the slot reached, less that slot
	limit    uint64 // 1 + the serial at which the iteration ends, or 0
	runIndex int    // the serialRun last used, which saves a search for the next
}

// markIterated makes compaction and Clear preserve serials from now on.
func (x *Index) markIterated() {
	if relaxed.LoadByte(&x.isIterated) == 0 && !x.IsFrozen() {
		relaxed.StoreByte(&x.isIterated, 1)
	}
}

// NewBoundedCursor returns a Cursor that does not reach entries inserted from now on.
func (x *Index) NewBoundedCursor() Cursor { return Cursor{limit: x.getEndSerial() + 1} }

// NewBackwardCursor returns the Cursor that is past the last entry when it is at slot 0.
func (x *Index) NewBackwardCursor() Cursor { return Cursor{base: x.getEndSerial()} }

// FindSpan returns the next live slots of an iteration, from start up to end, or start == end
// if there are none. slot is the successor of the last slot visited; x may have changed since.
// The span is valid while [Index.Version] stays the same.
func (x *Index) FindSpan(cursor *Cursor, slot int) (start, end int) {
	x.markIterated()
	start, end = slot, int(x.slotCount)
	base := cursor.base
	if x.extension != nil {
		runs := x.getSerialRuns()
		if start = x.extension.deleted.findAbsent(x.findSerial(cursor, slot)); start >= end {
			return slot, slot
		}
		base = cursor.getRunBase(runs, start)
		if next := cursor.runIndex + 1; next < len(runs) {
			end = runs[next].slot
		}
		end = start + min(end-start, x.extension.deleted.countAbsent(start))
	}
	if cursor.limit != 0 {
		if base+uint64(start) >= cursor.limit-1 {
			return slot, slot
		}
		end = int(min(uint64(end), cursor.limit-1-base))
	}
	cursor.base = base
	return start, end
}

// FindPrevious returns the live slot before slot in a backward iteration, or [NoSlot]. slot
// is the last one visited; x may have changed since.
func (x *Index) FindPrevious(cursor *Cursor, slot int) int {
	x.markIterated()
	slot = x.findSerial(cursor, slot) - 1
	if x.extension != nil {
		slot = x.extension.deleted.findAbsentBackward(slot)
	}
	if slot != NoSlot {
		cursor.base = cursor.getRunBase(x.getSerialRuns(), slot)
	}
	return slot
}

// findLive returns the first live slot at or after start, or [NoSlot].
func (x *Index) findLive(start int) int {
	if x.extension != nil {
		start = x.extension.deleted.findAbsent(start)
	}
	if start >= int(x.slotCount) {
		return NoSlot
	}
	return start
}

// VisitSlots calls visit with each live slot in order, until it returns false, and reports whether
// it never did. x may be nil, and must not change meanwhile.
func (x *Index) VisitSlots(visit func(slot int) bool) bool {
	if x == nil {
		return true
	}
	slot := x.findLive(0)
	for slot != NoSlot && visit(slot) {
		slot = x.findLive(slot + 1)
	}
	return slot == NoSlot
}

func (x *Index) iterateSlots(yield func(int) bool) { x.VisitSlots(yield) }

// findSerial returns the first slot, live or not, whose serial is at least that which slot
// had when cursor was last updated.
func (x *Index) findSerial(cursor *Cursor, slot int) int {
	runs, serial := x.getSerialRuns(), cursor.base+uint64(slot)
	i := cursor.runIndex
	if i >= len(runs) || runs[i].serial > serial || i+1 < len(runs) && runs[i+1].serial <= serial {
		if i = sort.Search(len(runs), func(i int) bool { return runs[i].serial > serial }) - 1; i < 0 {
			return 0
		}
		cursor.runIndex = i
	}
	end := int(x.slotCount)
	if i+1 < len(runs) {
		end = runs[i+1].slot
	}
	return runs[i].slot + int(min(serial-runs[i].serial, uint64(end-runs[i].slot)))
}

// getRunBase selects the run that contains slot, and returns its serials less its slots.
func (c *Cursor) getRunBase(runs []serialRun, slot int) uint64 {
	contains := func(i int) bool {
		return uint(i) < uint(len(runs)) && runs[i].slot <= slot && (i+1 == len(runs) || slot < runs[i+1].slot)
	}
	switch {
	case contains(c.runIndex):
	case contains(c.runIndex + 1):
		c.runIndex++
	case contains(c.runIndex - 1):
		c.runIndex--
	default:
		c.runIndex = sort.Search(len(runs), func(i int) bool { return runs[i].slot > slot }) - 1
	}
	return runs[c.runIndex].serial - uint64(runs[c.runIndex].slot)
}

// getSerial returns a number that identifies the entry in a live slot across compaction.
func (x *Index) getSerial(slot int) uint64 {
	return new(Cursor).getRunBase(x.getSerialRuns(), slot) + uint64(slot)
}

// findEntry returns the slot of the entry with serial, or [NoSlot] if it has been deleted.
func (x *Index) findEntry(serial uint64) int {
	if slot := x.findSerial(&Cursor{base: serial}, 0); x.IsLive(slot) && x.getSerial(slot) == serial {
		return slot
	}
	return NoSlot
}

// iterateChain yields the slots of the entries that are now in bucket 0, head first, except
// those that are deleted before their turn.
func (x *Index) iterateChain(yield func(slot int) bool) {
	x.markIterated()
	serials := make([]uint64, 0, x.Len())
	for _, slot := range x.GetChain(0) {
		serials = append(serials, x.getSerial(slot))
	}
	for _, serial := range serials {
		if slot := x.findEntry(serial); slot != NoSlot && !yield(slot) {
			return
		}
	}
}

// SelectSlots calls isSelected with each live slot, as a [Cursor] reaches them. If that returns
// true and has not deleted the entry itself, SelectSlots calls apply with a hit on that entry.
func (x *Index) SelectSlots(isSelected func(slot int) bool, apply func(SearchResult)) {
	x.CheckResizable()
	var cursor Cursor
	for slot, end := x.FindSpan(&cursor, 0); slot < end; slot, end = x.FindSpan(&cursor, slot+1) {
		if !isSelected(slot) {
			continue
		}
		if current := x.findEntry(cursor.base + uint64(slot)); current != NoSlot {
			apply(x.findSlot(current))
		}
	}
}
