package table

import (
	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/internal/keys"
)

// findKey searches the store of a Table, which may be nil. It is not an access.
func findKey[K comparable, V any](s *store[K, V], key K) bucket.SearchResult {
	switch {
	case s == nil:
		keys.CheckHashable(key)
		return bucket.SearchResult{Slot: bucket.NoSlot}
	case keys.MaybeString[K]() && s.index.Kind() == keys.KindString:
		return s.index.FindString(keys.AsString(key))
	case keys.MaybeWord[K]() && s.index.Kind() == keys.KindWord:
		return s.index.FindWord(keys.AsWord(key))
	}
	return findHashed(s, key, keys.Reduce(keys.Hash64(s.index.Kind(), key)))
}

// findHashed is findKey for a key that is neither a string nor a word.
func findHashed[K comparable, V any](s *store[K, V], key K, hash uint32) bucket.SearchResult {
	if r := s.index.FindTag(hash); r.Slot == bucket.NoSlot || getNode(s, r.Slot).Key == key {
		return r
	}
	return s.index.FindHashed(hash, func(slot int) bool { return getNode(s, slot).Key == key })
}

// computeDigest returns what identifies key in a tombstone.
func computeDigest[K comparable](kind keys.Kind, key K) uint64 {
	return keys.Digest(kind, key, keys.Hash64(kind, key))
}

// notifyObserver reports a key that the table does not keep. Cloning it spares the callers of
// unobserved tables from having their keys escape to the heap.
func notifyObserver[K comparable, V any](s *store[K, V], op Op, key K) {
	reportOperation(s, op, keys.CloneKey(key))
}
