package bucket

import (
	"math"
	"slices"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/arrays"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
)

// collectChainOrder returns the slots of every chain, head first, if a rehash must preserve
// that order. It returns nil under the default rule, which restarts in move-to-front and soon
// learns the order again.
func (x *Index) collectChainOrder() []int {
	if !x.config.countsExactly() {
		return nil
	}
	order := make([]int, 0, x.Len())
	if x.chains == nil {
		return x.loadList().appendSlots(order)
	}
	for i := range x.chains.buckets {
		order = x.appendChain(order, &x.chains.buckets[i], x.Len())
	}
	return order
}

// resetBuckets gives x count empty buckets.
func (x *Index) resetBuckets(count int) {
	c := x.chains
	c.cancelRehash()
	x.setBuckets(arrays.Reset(c.buckets, count))
	if x.config.countsExactly() {
		x.ensureRuleState().overflowCounts.Store(nil)
	}
}

func (x *Index) setBuckets(buckets []bucket) {
	c, count := x.chains, len(buckets)
	c.buckets, c.maxEntries = buckets, uint32(x.getMaxEntries(count))
	if c.bucketMask, c.modulus = uint32(count-1), 0; count&(count-1) != 0 {
		c.bucketMask, c.modulus = math.MaxUint32, uint32(count)
	}
}

// rebuildBuckets distributes the live slots over count new buckets, as if they had just been
// inserted in the given order, or in insertion order if that is nil.
func (x *Index) rebuildBuckets(count int, order []int) {
	x.resetBuckets(count)
	c := x.chains
	if order == nil && !c.usesMaphash && x.kind != keys.KindCustom && x.config.MaxLoad == 0 && x.Len() == int(x.slotCount) {
		x.prependNodes(c.buckets, x.nodes, x.stride, 0, x.slotCount)
		return
	}
	if order == nil {
		order = slices.AppendSeq(make([]int, 0, x.Len()), x.iterateSlots)
	}
	for _, slot := range slices.Backward(order) {
		header := x.getHeader(uint32(slot))
		hash := x.getNodeHash(header)
		x.incrementCounters(hash, adapt.EntryIncrement)
		header.Link = c.prependSlot(c.getBucket(hash), uint32(slot), hash)
	}
}

// prependNodes puts the slots from start up to end, in that order, at the front of their chains in
// buckets. It stores their links in the headers of links. The slots are live, their chains are too
// short to fill the counters, and x does not use maphash.
func (x *Index) prependNodes(buckets []bucket, links nodes.Array, linkStride, start, end uint32) {
	c, bucketMask := x.chains, uint32(len(buckets)-1)
	for slot := end; slot > start; {
		slot--
		header := x.getHeader(slot)
		hash := header.Tag
		if x.kind == keys.KindString {
			hash = keys.HashSalted(*nodes.GetWords(header), uint64(hash))
		}
		b := arrays.GetUnchecked(buckets, hash&bucketMask)
		b.counters, links.GetHeader(slot, linkStride).Link = b.counters+adapt.EntryIncrement, c.prependSlot(b, slot, hash)
	}
}

// prependSlot makes slot the head of b, and returns the link for its node.
func (c *chains) prependSlot(b *bucket, slot, hash uint32) (link uint32) {
	head := b.head
	b.head = head&^c.slotMask | c.getFilterBit(hash) | slot
	return c.getHeadSlot(head)
}
