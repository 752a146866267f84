package bucket

import (
	"github.com/selforg-go/selforg/internal/inline"
	"github.com/selforg-go/selforg/internal/nodes"
	"github.com/selforg-go/selforg/internal/relaxed"
)

// NoSlot is the slot of a key that is absent.
const NoSlot = -1

// A SearchResult is the slot of a key, or the end of its chain. It is valid until the next change
// to its Index. A search counts nothing and moves nothing.
type SearchResult struct {
	Slot int // NoSlot at the end of the chain

	chainPosition        // nested, because the compiler keeps at most four fields in registers
	hash          uint32 // in the small form, only its fingerprint need be that of the key
	version       uint32 // that of the Index before the search
}

type chainPosition struct {
	previous uint32 // the slot before Slot, or noLink; not set in the small form
	position uint32 // the number of nodes compared
}

// Position returns the position of the key in its chain, or the length of the chain if the key is
// absent. The head is at position 1.
func (r SearchResult) Position() int { return int(r.position) }

// walkChain calls onHit with the first node of b that isMatch accepts, or else onMiss. A miss is
// conclusive only if the version is unchanged. The bounds on the slot and the position end a
// walk that racing writes have misdirected.
//
// It is inlined together with its arguments, and so are the functions that call it.
func (x *Index) walkChain(b *bucket, hash, stride uint32, isMatch func(slot uint32, header *nodes.Header) bool, onHit, onMiss func(SearchResult)) {
	inline.Do3(func() {
		array, version, slotCount, at := x.nodes, x.loadVersion(), x.slotCount, chainPosition{previous: noLink}
		for slot := x.chains.loadHead(b); slot < slotCount && at.position < slotCount; {
			header := array.GetHeader(slot, stride)
			if at.position++; isMatch(slot, header) {
				onHit(SearchResult{int(slot), at, hash, version})
				return
			}
			at.previous, slot = slot, relaxed.Load(&header.Link)
		}
		onMiss(SearchResult{NoSlot, at, hash, version})
	})
}

// findInChain is the search of the chained form that is correct for every key and in every race.
// It calls isMatch for each node that has tag.
func (x *Index) findInChain(hash, tag uint32, isMatch func(slot int) bool) (result SearchResult) {
	x.walkChain(x.chains.getBucket(hash), hash, x.stride,
		func(slot uint32, header *nodes.Header) bool { return header.Tag == tag && isMatch(int(slot)) },
		func(r SearchResult) { result = r },
		func(r SearchResult) {
			if result = r; !x.isUnchanged(r.version) {
				result = x.findLocked(hash, tag, isMatch)
			}
		})
	return result
}

// findLocked repeats a search that a relink may have made skip a node. It copies the chain under
// the lock, and calls isMatch outside it, because that can be the user's code.
func (x *Index) findLocked(hash, tag uint32, isMatch func(slot int) bool) SearchResult {
	var chain []int
	r := SearchResult{Slot: NoSlot, chainPosition: chainPosition{previous: noLink}, hash: hash}
	r.version = x.withRelinkLock(func() { chain = x.appendChain(nil, x.chains.getBucket(hash), x.Len()) })
	for _, slot := range chain {
		if r.position++; x.getHeader(uint32(slot)).Tag == tag && isMatch(slot) {
			r.Slot = slot
			break
		}
		r.previous = uint32(slot)
	}
	return r
}

// findSlot returns the result of a search that hits a live slot.
func (x *Index) findSlot(slot int) SearchResult {
	header := x.getHeader(uint32(slot))
	if x.chains == nil {
		return x.describeSmall(slot, header.Tag)
	}
	return x.findInChain(x.getNodeHash(header), header.Tag, func(candidate int) bool { return candidate == slot })
}
