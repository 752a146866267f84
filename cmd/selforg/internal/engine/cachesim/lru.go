package cachesim

import "math/bits"

// StackDistances counts the hits at each depth of a move-to-front list with move-new. That
// depth is the LRU stack distance, so one pass gives LRU at every size. Its memory
// is proportional to the distinct keys. The zero StackDistances is ready to use.
//
// Each access takes the next slot of an array and vacates its key's earlier one, so a
// key's depth is the number of occupied slots from its own on.
type StackDistances struct {
	hits     []int64  // by depth, less 1
	slots    []uint32 // by id
	nextSlot uint32   // the slot of the next access
	vacated  []uint64 // a bit for each slot
	sums     []uint32 // a Fenwick tree of the bits in each word of vacated
}

// Access counts accesses to dense ids: each new key takes the next number from 0.
func (d *StackDistances) Access(ids []uint32) {
	for _, id := range ids {
		if int(d.nextSlot/64) == len(d.vacated) {
			d.compactSlots()
		}
		if int(id) == len(d.slots) {
			d.slots, d.hits = append(d.slots, d.nextSlot), append(d.hits, 0)
		} else {
			slot := d.slots[id]
			d.hits[len(d.slots)-1-int(d.getRank(slot))]++
			d.vacateSlot(slot)
			d.slots[id] = d.nextSlot
		}
		d.nextSlot++
	}
}

// getRank returns the number of occupied slots before slot.
func (d *StackDistances) getRank(slot uint32) uint32 {
	rank := slot - uint32(bits.OnesCount64(d.vacated[slot/64]&(1<<(slot%64)-1)))
	for i := slot / 64; i > 0; i &= i - 1 {
		rank -= d.sums[i-1]
	}
	return rank
}

func (d *StackDistances) vacateSlot(slot uint32) {
	d.vacated[slot/64] |= 1 << (slot % 64)
	for i := int(slot / 64); i < len(d.sums); i |= i + 1 {
		d.sums[i]++
	}
}

// compactSlots closes the gaps of a full array, and leaves twice as many slots free as occupied.
func (d *StackDistances) compactSlots() {
	for id, slot := range d.slots {
		d.slots[id] = d.getRank(slot)
	}
	words := 16 + 3*(len(d.slots)/64)
	d.nextSlot, d.vacated, d.sums = uint32(len(d.slots)), make([]uint64, words), make([]uint32, words)
}

// CountHits returns the hits of an LRU cache.
func (d *StackDistances) CountHits(capacity int) (hits int64) {
	for _, n := range d.hits[:min(capacity, len(d.hits))] {
		hits += n
	}
	return hits
}

// FindCapacity returns the smallest capacity, at least 1, at which an LRU cache has
// minHits hits, or else the number of keys.
func (d *StackDistances) FindCapacity(minHits int64) int {
	for depth, hits := range d.hits {
		if minHits -= hits; minHits <= 0 {
			return depth + 1
		}
	}
	return len(d.hits)
}
