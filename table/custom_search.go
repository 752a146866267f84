package table

import (
	"hash/maphash"

	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
)

// The operations of a Custom. Each takes a query, so that one implementation serves the table's
// own functions and those that the caller passes.

// A query is a custom key with its hash and its equality: the first of the two functions that is
// not nil, or else that of the zero H.
type query[K any, H maphash.Hasher[K]] struct {
	key           K
	hash          uint64
	equal         func(a, b K) bool
	fallibleEqual func(a, b K) (bool, error)
	err           error // once it is set, the query matches nothing
}

// initQuery hashes key with the table's own function, and returns q. A nil table has no function,
// and no entries. It fills the caller's query, because copying a new one would stall the processor.
func initQuery[K, V any, H maphash.Hasher[K]](q *query[K, H], t *CustomOf[K, V, H], key K) *query[K, H] {
	if q.key = key; t != nil && t.hash != nil {
		q.hash, q.equal = t.hash(key), t.equal
	} else if t != nil {
		q.hash = hashWithZero[K, H](key)
	}
	return q
}

func matchesKey[K any, H maphash.Hasher[K]](q *query[K, H], stored K) (isEqual bool) {
	switch {
	case q.equal != nil:
		return q.equal(stored, q.key)
	case q.fallibleEqual == nil:
		return compareWithZero[K, H](stored, q.key)
	case q.err == nil:
		isEqual, q.err = q.fallibleEqual(stored, q.key)
	}
	return isEqual && q.err == nil
}

// findCustom searches for q. s may be nil.
func findCustom[K, V any, H maphash.Hasher[K]](s *store[K, V], q *query[K, H]) bucket.SearchResult {
	if s == nil {
		return bucket.SearchResult{Slot: bucket.NoSlot}
	}
	hash := keys.MixHash(q.hash)
	r := s.index.FindTag(hash)
	if r.Slot == bucket.NoSlot || matchesKey(q, getNode(s, r.Slot).Key) {
		return r
	}
	return s.index.FindHashed(hash, func(slot int) bool { return slot != r.Slot && matchesKey(q, getNode(s, slot).Key) })
}

// lookUpCustom is one access, unless the equality fails. s may be nil.
func lookUpCustom[K, V any, H maphash.Hasher[K]](s *store[K, V], q *query[K, H]) (pointer *V) {
	if s == nil {
		return nil
	}
	x, hash := &s.index, keys.MixHash(q.hash)
	isDone := x.Path() == bucket.PathHash
	if isDone {
		x.TestFilter(hash, nodes.GetStride[K, V](), true,
			func(_ uint32, header *nodes.Header) bool {
				return header.Tag == hash && matchesKey(q, nodes.FromHeader[K, V](header).Key)
			},
			func(_ int, header *nodes.Header) { pointer = &nodes.FromHeader[K, V](header).Value },
			func() { isDone = false })
	} else if x.CanAccessSmall(bucket.PathSmallHash) {
		slot := x.AccessSmall(hash, true, func(slot int) bool { return getNode(s, slot).Tag == hash && matchesKey(q, getNode(s, slot).Key) })
		if slot == bucket.NoSlot && q.err == nil {
			x.CountSmallAccess()
		}
		return getValue(s, slot)
	}
	if isDone {
		return pointer
	}
	r := findCustom(s, q)
	if q.err != nil {
		return nil
	}
	if x.RecordAccess(r); x.IsObserved() {
		reportOperation(s, getLookupOp(r.Slot != bucket.NoSlot), q.key)
	}
	return getValue(s, r.Slot)
}

// putCustom is as putKey, after the search r for q. It returns [bucket.NoSlot] if the equality has failed.
func putCustom[K, V any, H maphash.Hasher[K]](s *store[K, V], q *query[K, H], r bucket.SearchResult, value V, overwrites bool) (slot int, found bool) {
	if q.err != nil {
		return bucket.NoSlot, false
	}
	slot, found = s.index.Put(r, nodes.GetAllocator[K, V]()), r.Slot != bucket.NoSlot
	if node := getNode(s, slot); !found {
		node.Key, node.Value = q.key, value
	} else if overwrites {
		node.Value = value
	}
	if s.index.EndWrite(); s.index.IsObserved() {
		reportPut(s, q.key, found, overwrites)
	}
	return slot, found
}

// deleteCustom accepts a nil s.
func deleteCustom[K, V any, H maphash.Hasher[K]](s *store[K, V], q *query[K, H]) (value V, found bool) {
	r := findCustom(s, q)
	if s == nil || q.err != nil {
		return value, false
	}
	if value, found = clearEntry(s, s.index.Delete(r, r.GetCustomDigest())); s.index.IsObserved() {
		reportOperation(s, OpDelete, q.key)
	}
	return value, found
}

// findNextCustom accepts a nil s.
func findNextCustom[K, V any, H maphash.Hasher[K]](s *store[K, V], q *query[K, H]) (next K, value V, status NextStatus) {
	r := findCustom(s, q)
	if s != nil && r.Slot == bucket.NoSlot {
		r.Slot = s.index.FindTombstone(r.GetCustomDigest(), func(slot int) bool { return matchesKey(q, getNode(s, slot).Key) })
	}
	return findNextEntry(s, r.Slot)
}
