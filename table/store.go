package table

import (
	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
	"github.com/selforg-go/selforg/table/internal/config"
)

// A store is the state of a Table or a Custom: a key index over nodes of the type [nodes.Node]. It
// is never replaced, so copies of a table share it.
//
// Each program compiles the generic code of this package again for each pair of types. That
// code therefore only compares keys and moves entries, and is made of functions where it can
// be, because a method is compiled twice.
type store[K, V any] struct{ index bucket.Index }

// A storeAllocation is a new store and its first nodes.
type storeAllocation[K, V any] struct {
	store store[K, V]
	nodes [bucket.InitialCapacity]nodes.Node[K, V]
}

func initStore[K, V any](a *storeAllocation[K, V], kind keys.Kind) *store[K, V] {
	a.store.index.Init(kind, keys.GetSize[K](), nodes.NewArray(&a.nodes[0]), nodes.GetStride[K, V]())
	return &a.store
}

// createStore gives a zero table its store.
func createStore[K, V any](reference **store[K, V], kind keys.Kind) {
	s := initStore(new(storeAllocation[K, V]), kind)
	if *reference != nil {
		panic(bucket.ConcurrentWritesMessage)
	}
	*reference = s
}

// configureIndex applies options to an empty table.
func configureIndex(index *bucket.Index, allocator nodes.Allocator, options []Option) {
	applied := config.Apply(options)
	index.SetConfig(applied.Config, allocator)
	if applied.Capacity > 0 {
		index.Grow(applied.Capacity, allocator)
	}
}

func growIndex(index *bucket.Index, allocator nodes.Allocator, count int) {
	checkRange("Grow", count, 0, bucket.MaxLen-index.Len())
	index.Grow(count, allocator)
}

// getIndex returns nil for a nil store.
func getIndex[K, V any](s *store[K, V]) *bucket.Index {
	if s == nil {
		return nil
	}
	return &s.index
}

func getNode[K, V any](s *store[K, V], slot int) *nodes.Node[K, V] {
	array, stride := s.index.GetNodes(slot)
	return nodes.Get[K, V](array, slot, stride)
}

func getKey[K, V any](s *store[K, V], slot int) K {
	node := getNode(s, slot)
	if keys.MaybeString[K]() && s.index.HoldsStrings() {
		return keys.FromString[K](s.index.GetNodeString(slot, &node.Header))
	}
	return node.Key
}

// getValue returns nil for [bucket.NoSlot].
func getValue[K, V any](s *store[K, V], slot int) *V {
	if slot == bucket.NoSlot {
		return nil
	}
	return &getNode(s, slot).Value
}

// getEntry returns false for [bucket.NoSlot].
func getEntry[K, V any](s *store[K, V], slot int) (key K, value V, ok bool) {
	if slot == bucket.NoSlot {
		return key, value, false
	}
	return getKey(s, slot), getNode(s, slot).Value, true
}

// loadSlot returns false for [bucket.NoSlot].
func loadSlot[K, V any](s *store[K, V], slot int) (value V, found bool) {
	if slot == bucket.NoSlot {
		return value, false
	}
	return getNode(s, slot).Value, true
}

func loadValue[V any](pointer *V) (value V, found bool) {
	if pointer == nil {
		return value, false
	}
	return *pointer, true
}

func cloneStore[K, V any](s *store[K, V]) *store[K, V] {
	if s == nil {
		return nil
	}
	clone := new(store[K, V])
	clone.index.CopyFrom(&s.index, nodes.GetAllocator[K, V]())
	return clone
}
