package bucket

import (
	"math"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/arrays"
	"github.com/selforg-go/selforg/internal/inline"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
	"github.com/selforg-go/selforg/internal/relaxed"
)

// TestHead is the inlined start of an access on [PathString]. Each call site then has its own branch
// to predict. stride is that of the nodes, as a constant. It calls exactly one of its arguments:
//
//   - onHit, if text is at the head of its chain. The access has been counted.
//   - onMismatch, with the arguments for [Index.AccessBehindHead].
//   - otherwise, if text is not [keys.Loadable].
//
// An empty chain makes it test slot 0, which cannot match: a deleted or unused node has the tag 0.
// An inlined call costs a no-op instruction unless its line has other code, hence the long lines.
func (x *Index) TestHead(text string, stride uint32, onHit func(slot int, header *nodes.Header), onMismatch func(key keys.Words), otherwise func()) {
	inline.Do2(func() {
		if keys.Loadable(text) {
			c, key := x.chains, x.chains.secret.Salt(keys.Load(text))
			bucketIndex := keys.HashSalted(key, uint64(len(text))) & c.bucketMask
			b, slot := arrays.GetUnchecked(c.buckets, bucketIndex), relaxed.Load(&arrays.GetUnchecked(c.buckets, bucketIndex).head)&c.slotMask
			if header := x.nodes.GetHeader(slot, stride); *nodes.GetWords(header) == key && header.Tag == uint32(len(text)) {
				if b.counters < c.headLimit {
					b.counters += adapt.AccessIncrement
					onHit(int(slot), header)
					return
				} else if c.counterLimit != 0 {
					x.recordHeadHit(bucketIndex)
				}
				onHit(int(slot), header)
				return
			}
			onMismatch(key)
			return
		}
		otherwise()
	})
}

// AccessBehindHead is [Index.AccessString] after [Index.TestHead], for a string of the given length.
func (x *Index) AccessBehindHead(key keys.Words, length int, countsMiss bool) (slot int) {
	hash := keys.HashSalted(key, uint64(length))
	x.testSecond(hash, countsMiss,
		func(_ uint32, header *nodes.Header) bool { return hasPacked(header, key, uint32(length)) },
		func(result int) { slot = result },
		func() { slot = x.accessShort(key, hash, uint32(length), countsMiss) })
	return slot
}

// accessShort is [Index.AccessString] on [PathString], for a packed short string.
func (x *Index) accessShort(key keys.Words, hash, tag uint32, countsMiss bool) (slot int) {
	b := x.chains.getMaskedBucket(hash)
	x.walkStrings(b, key, tag, hash,
		func(r SearchResult) { slot = x.recordHit(b, r) },
		func(r SearchResult) {
			if slot = NoSlot; !x.tryRecordMiss(b, r, countsMiss) {
				slot = x.recordSearch(x.findLocked(hash, tag, func(slot int) bool { return hasPacked(x.getHeader(uint32(slot)), key, tag) }), countsMiss)
			}
		})
	return slot
}

// AccessString returns the slot of text, or [NoSlot]. A hit is one access, and so is a miss if
// countsMiss is true. Otherwise it is left for an insertion to count.
func (x *Index) AccessString(text string, countsMiss bool) (slot int) {
	if x.path != PathString {
		return x.recordSearch(x.FindString(text), countsMiss)
	}
	x.TestHead(text, x.stride,
		func(hit int, _ *nodes.Header) { slot = hit },
		func(key keys.Words) { slot = x.AccessBehindHead(key, len(text), countsMiss) },
		func() { slot = x.AccessLongString(text, countsMiss) })
	return slot
}

// AccessLongString is [Index.AccessString] on [PathString], for a string that [Index.TestHead] cannot load.
func (x *Index) AccessLongString(text string, countsMiss bool) int {
	if len(text) <= keys.MaxShort || len(text) >= math.MaxInt32 {
		return x.recordSearch(x.FindString(text), countsMiss)
	}
	key, slot := x.chains.packLong(x.chains.secret.HashLong(text), text), NoSlot
	x.TestFilter(keys.HashSalted(key, uint64(len(text))), x.stride, countsMiss,
		func(slot uint32, header *nodes.Header) bool {
			return hasPacked(header, key, uint32(len(text))) && x.chains.hasLongString(int(slot), text)
		},
		func(hit int, _ *nodes.Header) { slot = hit },
		func() { slot = x.accessLongBehindHead(key, text, countsMiss) })
	return slot
}

func (x *Index) accessLongBehindHead(key keys.Words, text string, countsMiss bool) (slot int) {
	x.testSecond(keys.HashSalted(key, uint64(len(text))), countsMiss,
		func(slot uint32, header *nodes.Header) bool {
			return hasPacked(header, key, uint32(len(text))) && x.chains.hasLongString(int(slot), text)
		},
		func(result int) { slot = result },
		func() { slot = x.recordSearch(x.findPacked(key, text), countsMiss) })
	return slot
}

func (x *Index) recordSearch(r SearchResult, countsMiss bool) int {
	if r.Slot == NoSlot && !countsMiss {
		return NoSlot
	}
	return x.RecordAccess(r)
}
