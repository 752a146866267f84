package bucket

import (
	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/inline"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
)

// Delete removes the slot of r, if there is one, and returns it. It is not an access. digest
// identifies the key to [Index.FindTombstone]. The container then zeroes the value, and the
// key unless [Index.HoldsStrings] or [Index.RetainsKeys].
func (x *Index) Delete(r SearchResult, digest uint64) int {
	if x.CheckResizable(); x.chains == nil {
		return x.deleteSmall(r.Slot, digest, r.version)
	} else if r.Slot == NoSlot {
		return NoSlot
	}
	return x.deleteNode(x.chains.getBucket(r.hash), r, digest)
}

// deleteNode is [Index.Delete] for a hit in b.
func (x *Index) deleteNode(b *bucket, r SearchResult, digest uint64) int {
	return inline.Value(func() int {
		x.beginWrite(r.version)
		c, header := x.chains, x.getHeader(uint32(r.Slot))
		if next := header.Link; r.position > 1 {
			x.getHeader(r.previous).Link = next
		} else {
			// A filter keeps the bits of deleted nodes until its chain is empty. Only noLink is
			// negative, and a branch on it would be mispredicted.
			b.head = (b.head&^c.slotMask | next) &^ uint32(int32(next)>>31)
		}
		if x.kind == keys.KindString {
			header.Tag, nodes.GetWords(header).Low, c.keyPointers[r.Slot] = 0, digest, keys.StringPointer{}
		} else {
			*header = splitDigest(digest)
		}
		if e := x.markDeleted(r.Slot); e.rules != nil && e.rules.state.Records != nil {
			e.rules.state.Records[r.Slot+1] = adapt.Record{}
		}
		x.EndWrite()
		return r.Slot
	})
}

// deleteSmall is [Index.Delete] in the small form. version is from before the search.
func (x *Index) deleteSmall(slot int, digest uint64, version uint32) int {
	if slot != NoSlot {
		x.beginWrite(version)
		list := x.loadList()
		x.list, *x.getHeader(uint32(slot)) = uint64(list.removeLane(list.matchSlot(slot).getFirst())), splitDigest(digest)
		x.markDeleted(slot)
		x.EndWrite()
	}
	return slot
}

func (x *Index) markDeleted(slot int) *extension {
	return inline.Value2(func() *extension {
		e := x.ensureExtension()
		e.deleted.add(slot)
		if e.deletedCount++; x.kind != keys.KindCustom || x.RetainsKeys() {
			x.flags |= flagTombstones
			e.tombstones.slots = append(e.tombstones.slots, uint32(slot))
		}
		return e
	})
}

// Clear deletes every entry and resets the monitors and the rule's state. It keeps the arrays,
// and takes amortized time in proportion to the insertions since the last Clear, unless the
// bucket count is fixed.
func (x *Index) Clear(allocator nodes.Allocator) {
	x.beginResize(x.loadVersion())
	x.dropTombstones(allocator)
	usedCount := int(x.slotCount)
	if usedCount > 0 {
		if x.isIterated != 0 {
			e := x.ensureExtension()
			e.serialRuns = append(e.serialRuns[:0], serialRun{serial: x.getEndSerial()})
		}
		x.truncateSlots(0, allocator)
	}
	x.list, x.counters = 0, 0
	if state := x.getState(); state != nil {
		records := state.Records
		*state = x.config.Rule.NewState()
		state.Records = records
	}
	if x.extension != nil {
		x.extension.smallOverflow = adapt.Monitor{}
	}
	if c := x.chains; c != nil {
		// Buckets far beyond what this cycle needed are set aside, and reused on growth.
		const maxExcess = 4
		x.resetBuckets(min(len(c.buckets), x.getBucketCount(min(max(usedCount, SmallCapacity), MaxLen/maxExcess)*maxExcess)))
	}
	x.endResize()
}
