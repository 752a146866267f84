package bucket

import (
	"slices"
	"sync"

	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
	"github.com/selforg-go/selforg/internal/relaxed"
)

// tombstones lists the slots that were deleted since the last insertion, Grow, Shrink or Clear. The
// node of each holds the digest of its key: in its Words if it has them, and otherwise in its header.
//
// A deletion only appends to the list. A walk usually continues from the key that it has just
// deleted, so the older tombstones are indexed only once a search needs them.
type tombstones struct {
	slots      []uint32 // oldest first
	firstSlots [SmallCapacity]uint32

	mutex sync.Mutex      // guards older among readers
	older *tombstoneIndex // nil until a search needs it
}

// scannedTombstoneCount is the number of the newest tombstones that a search compares one by one.
const scannedTombstoneCount = 16

// A tombstoneIndex chains the first len(previous) tombstones by digest. It refers to each by
// its index plus 1, so that 0 ends a chain.
type tombstoneIndex struct {
	newest   map[uint64]uint32
	previous []uint32
}

func splitDigest(digest uint64) nodes.Header {
	return nodes.Header{Link: uint32(digest), Tag: uint32(digest >> 32)}
}

func (x *Index) getDigest(slot uint32) uint64 {
	header := x.getHeader(slot)
	if x.HoldsStrings() {
		return nodes.GetWords(header).Low
	}
	return uint64(header.Tag)<<32 | uint64(header.Link)
}

// FindTombstone returns the slot of a tombstone that has digest, or [NoSlot]. isMatch, unless it is
// nil, must accept the slot too. Readers may call it concurrently.
func (x *Index) FindTombstone(digest uint64, isMatch func(slot int) bool) int {
	if x.flags&flagTombstones == 0 {
		return NoSlot
	}
	slots := x.extension.tombstones.slots
	olderCount := max(len(slots)-scannedTombstoneCount, 0)
	for _, slot := range slices.Backward(slots[olderCount:]) {
		if x.getDigest(slot) == digest && (isMatch == nil || isMatch(int(slot))) {
			return int(slot)
		}
	}
	if olderCount > 0 {
		older := x.indexTombstones(olderCount)
		for number := older.newest[digest]; number != 0; number = older.previous[number-1] {
			if slot := int(slots[number-1]); isMatch == nil || isMatch(slot) {
				return slot
			}
		}
	}
	return NoSlot
}

// indexTombstones returns the index of the first count tombstones. Concurrent readers pass the same
// count, so none of them changes the index after another has received it.
func (x *Index) indexTombstones(count int) *tombstoneIndex {
	t := &x.extension.tombstones
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.older == nil {
		t.older = &tombstoneIndex{newest: make(map[uint64]uint32, count)}
	}
	for _, slot := range t.slots[len(t.older.previous):count] {
		digest := x.getDigest(slot)
		t.older.previous = append(t.older.previous, t.older.newest[digest])
		t.older.newest[digest] = uint32(len(t.older.previous))
	}
	return t.older
}

// dropTombstones forgets every deleted key, and releases the custom keys that were retained.
func (x *Index) dropTombstones(allocator nodes.Allocator) {
	if x.flags&flagTombstones == 0 {
		return
	}
	if x.kind == keys.KindCustom {
		for _, slot := range x.extension.tombstones.slots {
			x.clearNodes(int(slot), int(slot)+1, allocator)
		}
	}
	x.forgetTombstones()
}

func (x *Index) forgetTombstones() {
	x.flags &^= flagTombstones
	t := &x.extension.tombstones
	if t.slots = t.slots[:0]; t.older != nil {
		t.older = nil
	}
}

// StepWalk returns the first live slot at or after start, or [NoSlot]. It records that a walk
// is in progress until the next insertion. Readers may call it concurrently.
func (x *Index) StepWalk(start int) int {
	if x.kind == keys.KindCustom && !x.IsFrozen() && relaxed.LoadByte(&x.isWalking) == 0 {
		relaxed.StoreByte(&x.isWalking, 1)
	}
	return x.findLive(start)
}

// RetainsKeys reports whether the container must leave a deleted key in its node. A custom key has
// no digest, so it gets a tombstone only during a walk, and stays for the container to compare.
func (x *Index) RetainsKeys() bool { return x.isWalking != 0 }

// GetCustomDigest returns what stands for the digest of the custom key that r was searched for.
func (r SearchResult) GetCustomDigest() uint64 { return uint64(r.hash) }
