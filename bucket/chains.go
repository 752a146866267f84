package bucket

import (
	"math"
	"math/bits"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/arrays"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
	"github.com/selforg-go/selforg/internal/relaxed"
)

// A bucket is one self-organizing list and its monitor.
type bucket struct {
	head     uint32 // the first slot under chains.slotMask, and the filter above it; 0 if the chain is empty
	counters adapt.PackedCounters
}

// noLink is the link of the last node of a chain, and the predecessor of the first.
const noLink = math.MaxUint32

// chains is the state that only the chained form has.
type chains struct {
	buckets []bucket
	secret  keys.Secret // derived from the seed of the Config

	bucketMask   uint32               // len(buckets)-1 if that is a mask, and otherwise all ones
	slotMask     uint32               // the low filterBase bits
	filterBase   uint32               // 16, 24, 28, 30 or 31: the lowest bit of a filter
	counterLimit adapt.PackedCounters // counters below it may be incremented; 0 if frozen
	headLimit    adapt.PackedCounters // counterLimit for a hit at the head; 0 if the rule is stateful

	maxSkippedPosition uint32 // a hit up to this position does not move
	maxFrontPosition   uint32 // any other hit up to this position moves to the front

	capacity    uint32 // the number of nodes
	slotLimit   uint32 // at most capacity; an insertion into this slot must call growForInsert
	maxEntries  uint32 // an insertion at this Len must call growForInsert
	modulus     uint32 // len(buckets) if that is not a power of two, and otherwise 0
	usesMaphash bool   // set permanently once a chain has been flooded

	// keyPointers has the address of the string key of each slot. It is apart from the nodes
	// because a lookup of a short string does not need it, and so that they need no scanning.
	keyPointers []keys.StringPointer
	pending     *pendingGrowth // nil unless a large Index is preparing to grow
}

func (c *chains) getBucketIndex(hash uint32) int {
	if c.modulus != 0 {
		hash %= c.modulus
	}
	return int(hash & c.bucketMask)
}

func (c *chains) getBucket(hash uint32) *bucket { return &c.buckets[c.getBucketIndex(hash)] }

// getMaskedBucket is getBucket if c.modulus is 0, which every path but [PathNone] implies.
func (c *chains) getMaskedBucket(hash uint32) *bucket {
	return arrays.GetUnchecked(c.buckets, hash&c.bucketMask)
}

// getFilterBit selects one of the bits from filterBase up by the high bits of hash.
func (c *chains) getFilterBit(hash uint32) uint32 { return 1 << ((hash>>28 | c.filterBase) & 31) }

// loadHead returns the first slot of b, or noLink.
func (c *chains) loadHead(b *bucket) uint32 { return c.getHeadSlot(relaxed.Load(&b.head)) }

func (c *chains) getHeadSlot(head uint32) uint32 {
	return head&c.slotMask | uint32((int64(head)-1)>>63)
}

// getFilterBase returns the filterBase that leaves the most filter bits, a power of two,
// above the numbers of capacity slots.
func getFilterBase(capacity int) uint32 {
	freeBits := min(32-bits.Len(uint(capacity-1)), 16)
	return 32 - 1<<(bits.Len(uint(freeBits))-1)
}

func (x *Index) getHeader(slot uint32) *nodes.Header { return x.nodes.GetHeader(slot, x.stride) }

// getNodeHash returns the hash that selects the bucket of a live node of the chained form.
func (x *Index) getNodeHash(header *nodes.Header) uint32 {
	if x.kind != keys.KindString {
		return header.Tag
	}
	return x.chains.hashPacked(*nodes.GetWords(header), header.Tag)
}

// appendChain appends the slots of a bucket, head first. It stops at limit slots, which
// only a racing relink can make it reach.
func (x *Index) appendChain(slots []int, b *bucket, limit int) []int {
	for slot := x.chains.loadHead(b); slot < x.slotCount && len(slots) < limit; slot = relaxed.Load(&x.getHeader(slot).Link) {
		slots = append(slots, int(slot))
	}
	return slots
}
