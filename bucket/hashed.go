package bucket

import (
	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/inline"
	"github.com/selforg-go/selforg/internal/nodes"
	"github.com/selforg-go/selforg/internal/relaxed"
)

// The searches for keys that the container hashes and compares. The tag of a node is the hash.

// FindHashed searches for a key. isMatch reports whether a slot with that hash has the key.
func (x *Index) FindHashed(hash uint32, isMatch func(slot int) bool) SearchResult {
	if x.chains != nil {
		return x.findInChain(hash, hash, isMatch)
	}
	return x.describeSmall(x.AccessSmall(hash, false, func(slot int) bool {
		return x.getHeader(uint32(slot)).Tag == hash && isMatch(slot)
	}), hash)
}

// FindTag is [Index.FindHashed] that accepts the first node with the hash, for the container to compare.
func (x *Index) FindTag(hash uint32) (result SearchResult) {
	if x.chains == nil {
		return x.describeSmall(x.AccessSmall(hash, false, func(slot int) bool { return x.getHeader(uint32(slot)).Tag == hash }), hash)
	}
	x.walkChain(x.chains.getBucket(hash), hash, x.stride,
		func(_ uint32, header *nodes.Header) bool { return header.Tag == hash },
		func(r SearchResult) { result = r },
		func(r SearchResult) {
			if result = r; !x.isUnchanged(r.version) {
				result = x.findLocked(hash, hash, func(int) bool { return true })
			}
		})
	return result
}

// AccessHashedBehindHead is [Index.FindHashed] and then [Index.RecordAccess], after [Index.TestFilter].
func (x *Index) AccessHashedBehindHead(hash uint32, isMatch func(slot int) bool) (slot int) {
	x.testSecond(hash, true,
		func(slot uint32, header *nodes.Header) bool { return header.Tag == hash && isMatch(int(slot)) },
		func(result int) { slot = result },
		func() { slot = x.RecordAccess(x.findInChain(hash, hash, isMatch)) })
	return slot
}

// FindEnd is [Index.FindHashed] for a key that is known to be absent.
func (x *Index) FindEnd(hash uint32) SearchResult {
	return x.FindHashed(hash, func(int) bool { return false })
}

// TestFilter is the inlined start of a lookup on a path of the chained form. It calls onHit if isMatch
// accepts the head of the chain, nothing if the filter proves a miss, or else otherwise. The hit has then
// been counted, and so has the miss if countsMiss is true. stride is that of the nodes, best as a constant.
func (x *Index) TestFilter(hash, stride uint32, countsMiss bool, isMatch func(slot uint32, header *nodes.Header) bool, onHit func(slot int, header *nodes.Header), otherwise func()) {
	inline.Do2(func() {
		c := x.chains
		b := c.getMaskedBucket(hash)
		if head := relaxed.Load(&b.head); head&c.getFilterBit(hash) == 0 {
			if !countsMiss {
				return
			} else if b.counters < c.counterLimit {
				b.counters += adapt.AccessIncrement
				return
			}
		} else if header := x.nodes.GetHeader(head&c.slotMask, stride); isMatch(head&c.slotMask, header) {
			if b.counters < c.headLimit {
				b.counters += adapt.AccessIncrement
				onHit(int(head&c.slotMask), header)
				return
			} else if c.counterLimit != 0 {
				x.recordHeadHit(hash & c.bucketMask)
			}
			onHit(int(head&c.slotMask), header)
			return
		}
		otherwise()
	})
}
