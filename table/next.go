package table

import "github.com/selforg-go/selforg/bucket"

// A NextStatus is the outcome of FindNext.
type NextStatus uint8

// The outcomes.
const (
	NextFound      NextStatus = iota // the next entry was returned
	NextEnd                          // the key is known, and no entry follows it
	NextUnknownKey                   // the key is not in the table, and is not a known deleted key
)

// First returns the oldest entry, or false if the table is empty. With Next, it walks a table
// without an iterator, as Lua's next does.
func (t *Table[K, V]) First() (key K, value V, ok bool) { return findFirstEntry(getStore(t)) }

// Next returns the entry that was inserted after that of key, or false if there is none or key
// is unknown. A deleted key stays known until the next insertion, Grow, Shrink or Clear, so a
// walk may delete entries. NaN is never known.
func (t *Table[K, V]) Next(key K) (next K, value V, ok bool) {
	next, value, status := t.FindNext(key)
	return next, value, status == NextFound
}

// FindNext is [Table.Next] that distinguishes the end of the table from an unknown key.
func (t *Table[K, V]) FindNext(key K) (next K, value V, status NextStatus) {
	s := getStore(t)
	slot := findKey(s, key).Slot
	if s != nil && slot == bucket.NoSlot {
		slot = s.index.FindTombstone(computeDigest(s.index.Kind(), key), nil)
	}
	return findNextEntry(s, slot)
}

func findFirstEntry[K, V any](s *store[K, V]) (key K, value V, ok bool) {
	if s == nil {
		return key, value, false
	}
	return getEntry(s, s.index.StepWalk(0))
}

// findNextEntry returns the first live entry after slot, which is NoSlot for an unknown key.
func findNextEntry[K, V any](s *store[K, V], slot int) (key K, value V, status NextStatus) {
	if slot == bucket.NoSlot {
		return key, value, NextUnknownKey
	}
	key, value, ok := getEntry(s, s.index.StepWalk(slot+1))
	if !ok {
		status = NextEnd
	}
	return key, value, status
}
