package table

import (
	"iter"

	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/internal/keys"
)

// The methods in this file inspect a table. They count nothing and move nothing.

// Stats describes a table's buckets.
type Stats = bucket.Stats

// Stats describes the buckets. It takes time in proportion to the table's size.
func (t *Table[K, V]) Stats() Stats { return getIndex(getStore(t)).Stats() }

// Buckets returns Stats().Buckets in constant time.
func (t *Table[K, V]) Buckets() int { return getIndex(getStore(t)).BucketCount() }

// Chain returns the keys of a bucket, head first. bucketIndex is below Buckets.
func (t *Table[K, V]) Chain(bucketIndex int) []K { return getChain(getStore(t), bucketIndex) }

func getChain[K, V any](s *store[K, V], bucketIndex int) (chain []K) {
	for _, slot := range getChainSlots(getIndex(s), bucketIndex) {
		chain = append(chain, getKey(s, slot))
	}
	return chain
}

func getChainSlots(index *bucket.Index, bucketIndex int) []int {
	checkRange("Chain", bucketIndex, 0, index.BucketCount()-1)
	return index.GetChain(bucketIndex)
}

// Homes yields the index of each entry's bucket, in insertion order. The table must not
// change from the call until the end of the loop.
func (t *Table[K, V]) Homes() iter.Seq[int] { return getIndex(getStore(t)).IterateBucketIndexes }

// Probes returns the current cost of an access to key: its position in its chain and true,
// or the length of the chain and false.
func (t *Table[K, V]) Probes(key K) (probes int, found bool) {
	r := findKey(getStore(t), key)
	return r.Position(), r.Slot != bucket.NoSlot
}

// Prefetch starts loading what searches for the keys in batch will read. In a table that
// exceeds the processor's caches, calling it for a few dozen keys before using them lets
// their cache misses overlap.
func (t *Table[K, V]) Prefetch(batch []K) {
	if x := getIndex(getStore(t)); x != nil && x.HasChains() {
		var p bucket.Prefetcher
		for _, key := range batch {
			switch {
			case keys.MaybeString[K]() && x.Kind() == keys.KindString:
				p.AddString(x, keys.AsString(key))
			case keys.MaybeWord[K]() && x.Kind() == keys.KindWord:
				p.AddWord(x, keys.AsWord(key))
			default:
				p.AddHash(x, keys.Reduce(keys.Hash64(x.Kind(), key)))
			}
		}
		p.Flush(x)
	}
}
