package table

import (
	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
)

// The writes that Table and Custom share.

// reportPut reports what putKey has done. s is observed.
//
//go:noinline
func reportPut[K, V any](s *store[K, V], key K, found, overwrites bool) {
	if !overwrites {
		reportOperation(s, getLookupOp(found), key)
	}
	if overwrites || !found {
		reportOperation(s, OpSet, key)
	}
}

// overwriteEntry replaces the key too, as a map does, which releases the memory of the old
// key. A Custom keeps its key.
func overwriteEntry[K, V any](s *store[K, V], slot int, key K, value V) {
	s.index.BeginOverwrite()
	node := getNode(s, slot)
	if node.Value = value; keys.MaybeString[K]() && s.index.Kind() == keys.KindString {
		s.index.ReplaceString(slot, keys.AsString(key))
	} else if s.index.Kind() != keys.KindCustom {
		node.Key = key
	}
	if s.index.EndWrite(); s.index.IsObserved() {
		reportOperation(s, OpSet, key)
	}
}

// updateEntry is Update after a hit on slot.
func updateEntry[K, V any](s *store[K, V], slot int, key K, f func(V, bool) V) V {
	s.index.CheckMutable()
	value := callUpdate(&s.index, f, getNode(s, slot).Value, true)
	if s.index.IsObserved() {
		reportOperation(s, OpHit, key)
	}
	overwriteEntry(s, slot, key, value)
	return value
}

func callUpdate[V any](index *bucket.Index, f func(V, bool) V, old V, found bool) V {
	if !found {
		index.CheckResizable()
	}
	defer index.EndCallback(index.BeginCallback())
	return f(old, found)
}

// clearEntry zeroes the result of [bucket.Index.Delete], and returns the value that it had.
func clearEntry[K, V any](s *store[K, V], slot int) (value V, found bool) {
	if slot == bucket.NoSlot {
		return value, false
	}
	node := getNode(s, slot)
	if value, node.Value = node.Value, value; !s.index.RetainsKeys() && (!keys.MaybeString[K]() || !s.index.HoldsStrings()) {
		node.Key = *new(K)
	}
	return value, true
}

// deleteMatching takes computeDigest, or nil for custom keys.
func deleteMatching[K, V any](s *store[K, V], shouldDelete func(K, V) bool, getDigest func(keys.Kind, K) uint64) {
	if s == nil {
		return
	}
	s.index.SelectSlots(func(slot int) bool { return shouldDelete(getKey(s, slot), getNode(s, slot).Value) }, func(r bucket.SearchResult) {
		key, digest := getKey(s, r.Slot), r.GetCustomDigest()
		if getDigest != nil {
			digest = getDigest(s.index.Kind(), key)
		}
		if clearEntry(s, s.index.Delete(r, digest)); s.index.IsObserved() {
			reportOperation(s, OpDelete, key)
		}
	})
}

func clearStore[K, V any](s *store[K, V]) {
	if s == nil {
		return
	}
	if s.index.Clear(nodes.GetAllocator[K, V]()); s.index.IsObserved() {
		reportOperation(s, OpClear, *new(K))
	}
}
