package bucket

import (
	"slices"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/arrays"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
)

// growForInsert makes a slot and a bucket available. version is from before the search.
func (x *Index) growForInsert(version uint32, allocator nodes.Allocator) {
	liveCount := x.Len()
	if liveCount == MaxLen {
		panic(MaxLenMessage)
	}
	x.beginResize(version)
	if capacity := x.Capacity(); int(x.slotCount) == capacity {
		if x.needsMoreSlots(liveCount + 1) {
			capacity = x.getNextCapacity()
		}
		x.resize(capacity, 0, allocator)
		x.scheduleNodeGrowth()
	} else if x.chains != nil && x.slotCount >= x.chains.slotLimit {
		x.prepareNextNodes(allocator)
	}
	if x.chains != nil && liveCount >= int(x.chains.maxEntries) {
		x.growBuckets(liveCount + 1)
	}
	x.endResize()
}

// needsMoreSlots reports whether compaction alone is not enough for entryCount entries. In the
// chained form it must free a third of the slots, so that its cost is amortized.
func (x *Index) needsMoreSlots(entryCount int) bool {
	capacity := x.Capacity()
	return entryCount > capacity || x.chains != nil && entryCount > capacity-capacity/3
}

// Grow ensures that count more entries can be inserted without an allocation or a rehash.
func (x *Index) Grow(count int, allocator nodes.Allocator) {
	if count > MaxLen-x.Len() {
		panic(MaxLenMessage)
	}
	entryCount := x.Len() + count
	x.beginResize(x.loadVersion())
	x.dropTombstones(allocator)
	if capacity := x.Capacity(); count > capacity-int(x.slotCount) {
		// Growing by at least the usual step keeps repeated calls amortized.
		if x.needsMoreSlots(entryCount) {
			capacity = max(entryCount, x.getNextCapacity())
		}
		x.resize(capacity, entryCount, allocator)
	} else if c := x.chains; c != nil {
		if c.slotLimit = max(c.slotLimit, x.slotCount+uint32(count)); entryCount > int(c.maxEntries) {
			x.rebuildBuckets(x.getBucketCount(entryCount), x.collectChainOrder())
		}
	}
	x.endResize()
}

// Shrink releases the memory that the entries do not need. The small form keeps its slots.
func (x *Index) Shrink(allocator nodes.Allocator) {
	x.beginResize(x.loadVersion())
	x.dropTombstones(allocator)
	if c := x.chains; c != nil {
		x.resize(max(x.Len(), minChainedCapacity), x.Len(), allocator)
		if count := x.getBucketCount(x.Capacity()); count < len(c.buckets) {
			x.rebuildBuckets(count, x.collectChainOrder())
		}
		c.buckets, c.pending = slices.Clone(c.buckets), nil
		if e := x.extension; e != nil {
			e.deleted, e.serialRuns, e.tombstones.slots = bitSet{}, slices.Clone(e.serialRuns), e.tombstones.firstSlots[:0]
		}
	}
	x.endResize()
}

// resize compacts x, and gives it capacity slots and enough buckets for entryCount entries.
func (x *Index) resize(capacity, entryCount int, allocator nodes.Allocator) {
	if x.Len() < int(x.slotCount) {
		x.compact(allocator)
	}
	switch c := x.chains; {
	case c == nil && capacity > SmallCapacity:
		x.convertToChains(capacity, entryCount, allocator)
	case c == nil:
		if capacity > x.Capacity() {
			x.growSmall(allocator)
		}
	default:
		if array := x.takeNextNodes(capacity); capacity != x.Capacity() {
			if array.IsNil() {
				array, _ = allocator.Allocate(capacity, x.HoldsStrings())
			}
			x.copyNodes(array, 0, 0, int(x.slotCount), allocator)
			x.nodes = array
			x.setCapacity(capacity)
		}
		if entryCount > int(c.maxEntries) {
			x.rebuildBuckets(x.getBucketCount(entryCount), x.collectChainOrder())
		}
	}
}

// copyNodes copies count nodes from the slot source of x to the slot target of array. A copy
// cannot be preempted, so a collection would stop every other goroutine during a large one.
func (x *Index) copyNodes(array nodes.Array, target, source, count int, allocator nodes.Allocator) {
	const chunkLength = 1 << 11
	for offset := 0; offset < count; offset += chunkLength {
		allocator.Copy(array.StartAt(uint32(target+offset), x.stride), x.nodes.StartAt(uint32(source+offset), x.stride),
			min(chunkLength, count-offset), x.HoldsStrings())
	}
}

func (x *Index) clearNodes(start, end int, allocator nodes.Allocator) {
	if start < end {
		allocator.Clear(x.nodes.StartAt(uint32(start), x.stride), end-start, x.HoldsStrings())
	}
}

// convertToChains leaves the small form, which has no deleted slots.
func (x *Index) convertToChains(capacity, entryCount int, allocator nodes.Allocator) {
	order, count, isString := x.collectChainOrder(), int(x.slotCount), x.kind == keys.KindString
	var texts [SmallCapacity]string
	for slot := 0; isString && slot < count; slot++ {
		texts[slot] = x.getSmallString(slot)
	}
	array, stride := allocator.Allocate(capacity, isString)
	allocator.MoveSmall(array, x.nodes, count, isString)
	c := &chains{secret: keys.NewSecret(x.config.Seed, x.config.Seeded), counterLimit: adapt.CountersFull}
	x.nodes, x.stride, x.chains, x.list, x.counters = array, stride, c, 0, 0
	x.setCapacity(capacity)
	for slot, text := range texts[:count] {
		if header := x.getHeader(uint32(slot)); isString {
			header.Tag = getLengthTag(text)
			x.storePacked(slot, c.packString(text), text)
		} else if x.kind == keys.KindWord {
			header.Tag = c.hashWord(nodes.GetWord(header, x.wordSize))
		}
	}
	x.rebuildBuckets(x.getBucketCount(max(entryCount, minChainedCapacity)), order)
	x.selectPath()
}

// setCapacity adjusts the rest of the chained form to a new array of nodes. No slot is deleted.
func (x *Index) setCapacity(capacity int) {
	c, count := x.chains, int(min(x.slotCount, x.chains.capacity))
	c.capacity, c.slotLimit = uint32(capacity), uint32(capacity)
	if x.kind == keys.KindString {
		c.keyPointers = arrays.Resize(c.keyPointers[:count], capacity)
	}
	if x.config.Rule.Stateful() {
		state := x.getState()
		state.Records = arrays.Resize(state.Records[:min(count+1, len(state.Records))], capacity+1)
	}
	if base := getFilterBase(capacity); base != c.filterBase {
		for i := range c.buckets {
			c.buckets[i].head &= c.slotMask
		}
		c.filterBase, c.slotMask, c.pending = base, 1<<base-1, nil
		for slot := range uint32(count) {
			hash := x.getNodeHash(x.getHeader(slot))
			c.getBucket(hash).head |= c.getFilterBit(hash)
		}
	}
}
