package table

import (
	"fmt"
	"iter"

	"github.com/selforg-go/selforg/table/internal/config"
	"github.com/selforg-go/selforg/table/internal/syncmap"
)

// A Concurrent is a self-organizing hash table that goroutines may share. It has
// the methods of [sync.Map], typed, and is linearizable for each key. The zero
// Concurrent is empty and ready to use. Once it has been written, a copy refers to
// the same entries.
//
// Load takes no lock and never waits for a callback. Monitors and rules see a
// sample of the accesses, so readers of a hot key do not contend. The table grows
// and shrinks a few hundred entries at a time.
type Concurrent[K comparable, V any] struct {
	nodes syncmap.Map[K, V]
}

// NewConcurrent returns an empty table. Its rule is hybrid, mtf, transpose or
// static. Any other rule, [WithBuckets] and [WithMoveNew] are errors.
func NewConcurrent[K comparable, V any](options ...Option) (*Concurrent[K, V], error) {
	c := new(Concurrent[K, V])
	if err := c.nodes.Configure(config.Apply(options)); err != nil {
		return nil, fmt.Errorf("table: %w", err)
	}
	return c, nil
}

// Load returns the value of key and whether it is present.
func (c *Concurrent[K, V]) Load(key K) (value V, ok bool) { return c.nodes.Load(key) }

// Store sets the value of key.
func (c *Concurrent[K, V]) Store(key K, value V) { c.Swap(key, value) }

// Swap sets the value of key, and returns the previous one if there was one.
func (c *Concurrent[K, V]) Swap(key K, value V) (previous V, loaded bool) {
	var slot syncmap.Slot
	previous, loaded = c.nodes.Lock(&slot, key)
	c.nodes.Set(&slot, key, value)
	slot.Unlock()
	return previous, loaded
}

// LoadOrStore returns the value of key and true, or stores value and returns that
// and false.
func (c *Concurrent[K, V]) LoadOrStore(key K, value V) (actual V, loaded bool) {
	return c.LoadOrCompute(key, func() V { return value })
}

// LoadOrCompute returns the value of key and true, or stores the result of compute
// and returns that and false. compute runs as the callback of [Concurrent.Compute]
// does, so only one of several concurrent callers computes.
func (c *Concurrent[K, V]) LoadOrCompute(key K, compute func() V) (actual V, loaded bool) {
	actual, loaded, _ = c.LoadOrTryCompute(key, func() (V, error) { return compute(), nil })
	return actual, loaded
}

// LoadOrTryCompute is like [Concurrent.LoadOrCompute], but compute may fail. Then it
// stores nothing, and returns the zero value and compute's error.
func (c *Concurrent[K, V]) LoadOrTryCompute(key K, compute func() (V, error)) (actual V, loaded bool, err error) {
	if actual, loaded = c.nodes.Load(key); loaded {
		return actual, true, nil
	}
	var slot syncmap.Slot
	actual, loaded = c.nodes.Lock(&slot, key)
	defer slot.Unlock()
	if loaded {
		return actual, true, nil
	}
	computed, err := compute()
	if err != nil {
		return actual, false, err
	}
	c.nodes.Set(&slot, key, computed)
	return computed, false, nil
}

// Delete removes key.
func (c *Concurrent[K, V]) Delete(key K) { c.LoadAndDelete(key) }

// LoadAndDelete removes key, and returns its value if it was present.
func (c *Concurrent[K, V]) LoadAndDelete(key K) (value V, loaded bool) {
	var slot syncmap.Slot
	value, loaded = c.nodes.Lock(&slot, key)
	slot.Remove()
	slot.Unlock()
	return value, loaded
}

// DeleteFunc removes the entries for which shouldDelete returns true, and returns their
// number. It visits entries as [Concurrent.All] does. Each test and removal is one atomic
// step, and shouldDelete runs as the callback of [Concurrent.Compute] does.
func (c *Concurrent[K, V]) DeleteFunc(shouldDelete func(key K, value V) bool) (deletedCount int) {
	return c.nodes.GetTable().DeleteFunc(func(header *syncmap.Header) bool {
		n := syncmap.AsNode[K, V](header)
		return shouldDelete(n.Key, n.Value)
	})
}

// CompareAndSwap sets the value of key if it equals old, and reports whether it
// did. It panics if the two values cannot be compared.
func (c *Concurrent[K, V]) CompareAndSwap(key K, old, value V) (swapped bool) {
	return c.compareAndApply(Replace, key, old, value)
}

// CompareAndDelete removes key if its value equals old, and reports whether it did.
// It panics if the two values cannot be compared.
func (c *Concurrent[K, V]) CompareAndDelete(key K, old V) (deleted bool) {
	return c.compareAndApply(Remove, key, old, old)
}

func (c *Concurrent[K, V]) compareAndApply(action Action, key K, old, value V) (equal bool) {
	c.Compute(key, func(current V, found bool) (V, Action) {
		if equal = found && any(current) == any(old); equal {
			return value, action
		}
		return current, Keep
	})
	return equal
}

// An Action is what the callback of [Concurrent.Compute] requests.
type Action uint8

// The actions.
const (
	Replace Action = iota // store the value that the callback returned
	Remove                // delete the key
	Keep                  // change nothing
)

// Compute calls f with the value of key and applies the Action that f returns, as one
// atomic step. It returns the value that key then has, and whether it has one.
//
// f runs once, under a lock that also blocks the writers of some other keys. It should
// be short, and may call only Load and Len on this table. If f panics, the table is
// unchanged. An invalid Action panics likewise.
func (c *Concurrent[K, V]) Compute(key K, f func(old V, found bool) (V, Action)) (value V, present bool) {
	var slot syncmap.Slot
	old, found := c.nodes.Lock(&slot, key)
	defer slot.Unlock()
	switch computed, action := f(old, found); action {
	case Replace:
		c.nodes.Set(&slot, key, computed)
		return computed, true
	case Remove:
		slot.Remove()
		return value, false
	case Keep:
		return old, found
	default:
		panic(formatInvalidAction(action))
	}
}

//go:noinline
func formatInvalidAction(action Action) string {
	return fmt.Sprintf("table: Concurrent.Compute: invalid Action %d; return Replace, Remove or Keep", action)
}

// Len returns the number of entries. It is exact when no write is in progress.
func (c *Concurrent[K, V]) Len() int { return c.nodes.GetTable().Len() }

// Clear deletes every entry atomically, and releases the memory.
func (c *Concurrent[K, V]) Clear() { c.nodes.GetTable().Clear() }

// All yields the entries in no particular order, and the loop may call any method of
// the table. It is not a snapshot: no key is yielded twice, and a key that is present
// throughout is yielded, with a value that it had during the iteration.
func (c *Concurrent[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) { c.Range(yield) }
}

// Range calls f for the entries that [Concurrent.All] yields, until f returns false.
func (c *Concurrent[K, V]) Range(f func(key K, value V) bool) {
	c.nodes.GetTable().All(func(n *syncmap.Header) bool { return f(c.nodes.GetKey(n), c.nodes.GetValue(n)) })
}

// Stats describes the buckets. Access counts are estimated from samples.
func (c *Concurrent[K, V]) Stats() Stats { return c.nodes.GetTable().Stats() }
