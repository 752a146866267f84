package table

import (
	"iter"

	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/internal/keys"
)

// All yields the entries in insertion order. The loop may change the table: an entry that is
// deleted before its turn is not yielded, none is yielded twice, and one that is inserted during
// the loop is yielded. A key that is deleted and set again is a new entry.
func (t *Table[K, V]) All() iter.Seq2[K, V] { return iterateForward(getReference(t), false) }

// IterateExisting is [Table.All] without the entries that are inserted after the loop began.
func (t *Table[K, V]) IterateExisting() iter.Seq2[K, V] { return iterateExisting(getReference(t)) }

// Backward yields the entries of [Table.IterateExisting] in reverse order.
func (t *Table[K, V]) Backward() iter.Seq2[K, V] { return iterateBackward(getReference(t)) }

// Keys yields the keys as [Table.All] does.
func (t *Table[K, V]) Keys() iter.Seq[K] { return iterateKeys(getReference(t)) }

// Values yields the values as [Table.All] does.
func (t *Table[K, V]) Values() iter.Seq[V] { return iterateValues(getReference(t)) }

// Cursor returns a Cursor that is before the first entry.
func (t *Table[K, V]) Cursor() Cursor[K, V] { return Cursor[K, V]{reference: getReference(t)} }

// getReference returns the address of t's store, which may be created after the iterator is.
func getReference[K comparable, V any](t *Table[K, V]) **store[K, V] {
	if t == nil {
		return nil
	}
	return &t.store
}

func iterateForward[K, V any](reference **store[K, V], isBounded bool) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		if reference == nil || *reference == nil {
			return
		}
		var cursor bucket.Cursor
		s := *reference
		if isBounded {
			cursor = s.index.NewBoundedCursor()
		}
		for slot, end := s.index.FindSpan(&cursor, 0); slot < end; slot, end = s.index.FindSpan(&cursor, slot) {
			for version := s.index.Version(); slot < end && s.index.Version() == version; slot++ {
				var key K
				node := getNode(s, slot)
				if keys.MaybeString[K]() && s.index.HoldsStrings() {
					key = keys.FromString[K](s.index.GetNodeString(slot, &node.Header))
				} else {
					key = node.Key
				}
				if !yield(key, node.Value) {
					return
				}
			}
		}
	}
}

// visitForward is iterateForward as a call. Only All is inlined into the caller's loop, because
// each inlined copy adds to the compile time of every pair of types.
//
//go:noinline
func visitForward[K, V any](reference **store[K, V], isBounded bool, yield func(K, V) bool) {
	iterateForward(reference, isBounded)(yield)
}

func iterateExisting[K, V any](reference **store[K, V]) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) { visitForward(reference, true, yield) }
}

func iterateKeys[K, V any](reference **store[K, V]) iter.Seq[K] {
	return func(yield func(K) bool) { visitKeys(reference, yield) }
}

//go:noinline
func visitKeys[K, V any](reference **store[K, V], yield func(K) bool) {
	visitForward(reference, false, func(key K, _ V) bool { return yield(key) })
}

func iterateValues[K, V any](reference **store[K, V]) iter.Seq[V] {
	return func(yield func(V) bool) { visitValues(reference, yield) }
}

//go:noinline
func visitValues[K, V any](reference **store[K, V], yield func(V) bool) {
	visitForward(reference, false, func(_ K, value V) bool { return yield(value) })
}

func iterateBackward[K, V any](reference **store[K, V]) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) { visitBackward(reference, yield) }
}

func visitBackward[K, V any](reference **store[K, V], yield func(K, V) bool) {
	if reference == nil || *reference == nil {
		return
	}
	s := *reference
	cursor := s.index.NewBackwardCursor()
	for slot := s.index.FindPrevious(&cursor, 0); slot != bucket.NoSlot; slot = s.index.FindPrevious(&cursor, slot) {
		if key, value, _ := getEntry(s, slot); !yield(key, value) {
			return
		}
	}
}

// A Cursor steps through a table in insertion order, under the rules of All. It survives any
// change to the table and needs no closing. A copy of a Cursor continues independently.
type Cursor[K, V any] struct {
	reference **store[K, V] // that of the table, until it has a store
	store     *store[K, V]
	cursor    bucket.Cursor
	slot      int
}

// Next returns the next entry, or false if there is currently none.
func (c *Cursor[K, V]) Next() (key K, value V, ok bool) {
	if c.store == nil {
		if c.reference == nil || *c.reference == nil {
			return key, value, false
		}
		c.store, c.reference = *c.reference, nil
	}
	slot, end := c.store.index.FindSpan(&c.cursor, c.slot)
	if slot >= end {
		return key, value, false
	}
	c.slot = slot + 1
	return getEntry(c.store, slot)
}
