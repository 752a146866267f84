// Package table holds hash tables whose collision buckets are self-organizing linked lists:
// [Table], [Custom] for the caller's own hash and equality, and [Concurrent] for many goroutines.
//
// Each bucket counts its entries and accesses. Under the default rule it moves a hit to the
// front until its entry rate α has fallen to 0.4 and it has had 180 accesses, and transposes
// from then on. In both modes the keys in use collect at the heads, which makes the test of
// the head a predictable branch.
package table

import (
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
)

// A Table is a hash table that behaves as a Go map does and iterates in insertion order. The
// zero Table is empty, ready to use, and allocates nothing until it is written. From then on,
// or if it was created by [New], a copy refers to the same entries, as a copy of a map does.
// A nil *Table can be read as a nil map can.
//
// Get writes: it counts the access and may reorder a chain. Goroutines may share a table that
// is frozen, or one on which they call only Peek, Len, Clone, Stats and the iterators. Calling
// Get from several at once is a data race on the counters, although each result is correct.
type Table[K comparable, V any] struct {
	store *store[K, V] // nil until the first write
}

// New returns an empty table with the given options.
func New[K comparable, V any](options ...Option) *Table[K, V] {
	a := new(struct {
		storeAllocation[K, V]
		table Table[K, V]
	})
	if a.table.store = initStore(&a.storeAllocation, keys.KindOf[K]()); len(options) > 0 {
		a.table.Configure(options...)
	}
	return &a.table
}

// getStore returns nil for a nil or zero Table.
func getStore[K comparable, V any](t *Table[K, V]) *store[K, V] {
	if t == nil {
		return nil
	}
	return t.store
}

func ensureStore[K comparable, V any](t *Table[K, V]) *store[K, V] {
	if t.store == nil {
		initTable(t)
	}
	return t.store
}

//go:noinline
func initTable[K comparable, V any](t *Table[K, V]) { createStore(&t.store, keys.KindOf[K]()) }

// Configure replaces the options of an empty table, such as one that is embedded by value.
// It panics if the table has entries.
func (t *Table[K, V]) Configure(options ...Option) {
	s := ensureStore(t)
	configureIndex(&s.index, nodes.GetAllocator[K, V](), options)
}

// Len returns the number of entries.
func (t *Table[K, V]) Len() int { return getIndex(getStore(t)).Len() }

// Clear deletes every entry and resets the monitors. It keeps the storage; see Shrink.
func (t *Table[K, V]) Clear() { clearStore(getStore(t)) }

// Grow allocates the storage for count more entries, so that inserting them does not pause.
func (t *Table[K, V]) Grow(count int) {
	s := ensureStore(t)
	growIndex(&s.index, nodes.GetAllocator[K, V](), count)
}

// Shrink releases the memory that the entries do not need.
func (t *Table[K, V]) Shrink() {
	if s := getStore(t); s != nil {
		s.index.Shrink(nodes.GetAllocator[K, V]())
	}
}

// Freeze makes the table permanently read-only. Get then writes nothing, so any goroutines
// may share the table, and every method that writes panics.
func (t *Table[K, V]) Freeze() { ensureStore(t).index.Freeze() }

// Frozen reports whether Freeze has been called.
func (t *Table[K, V]) Frozen() bool {
	s := getStore(t)
	return s != nil && s.index.IsFrozen()
}

// Clone returns an independent copy with the same options, order and counters. The copy is
// not frozen and has no observer.
func (t *Table[K, V]) Clone() *Table[K, V] { return &Table[K, V]{cloneStore(getStore(t))} }

// SetObserver replaces the table's observer. nil detaches it. A frozen table panics.
func (t *Table[K, V]) SetObserver(observer Observer[K]) { ensureStore(t).index.SetObserver(observer) }
