package table

import (
	"hash/maphash"
	"iter"

	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/internal/keys"
)

// The methods of a Custom that take a key.

// Get is as [Table.Get].
func (t *CustomOf[K, V, H]) Get(key K) (V, bool) {
	return loadValue(lookUpCustom(getCustomStore(t), initQuery(new(query[K, H]), t, key)))
}

// GetPointer is as [Table.GetPointer].
func (t *CustomOf[K, V, H]) GetPointer(key K) *V {
	return lookUpCustom(getCustomStore(t), initQuery(new(query[K, H]), t, key))
}

// Peek is as [Table.Peek].
func (t *CustomOf[K, V, H]) Peek(key K) (V, bool) { return loadValue(t.PeekPointer(key)) }

// PeekPointer is as [Table.PeekPointer].
func (t *CustomOf[K, V, H]) PeekPointer(key K) *V {
	s := getCustomStore(t)
	return getValue(s, findCustom(s, initQuery(new(query[K, H]), t, key)).Slot)
}

// Probes is as [Table.Probes].
func (t *CustomOf[K, V, H]) Probes(key K) (probes int, found bool) {
	r := findCustom(getCustomStore(t), initQuery(new(query[K, H]), t, key))
	return r.Position(), r.Slot != bucket.NoSlot
}

func putCustomKey[K, V any, H maphash.Hasher[K]](t *CustomOf[K, V, H], key K, value V, overwrites bool) (slot int, found bool) {
	q, s := initQuery(new(query[K, H]), t, key), ensureCustomStore(t)
	return putCustom(s, q, findCustom(s, q), value, overwrites)
}

// Set is as [Table.Set], but keeps the key of an existing entry.
func (t *CustomOf[K, V, H]) Set(key K, value V) { putCustomKey(t, key, value, true) }

// GetOrInsert is as [Table.GetOrInsert].
func (t *CustomOf[K, V, H]) GetOrInsert(key K, value V) (V, bool) {
	slot, found := putCustomKey(t, key, value, false)
	return getNode(t.store, slot).Value, found
}

// GetOrInsertPointer is as [Table.GetOrInsertPointer].
func (t *CustomOf[K, V, H]) GetOrInsertPointer(key K) (pointer *V, found bool) {
	slot, found := putCustomKey(t, key, *new(V), false)
	return &getNode(t.store, slot).Value, found
}

// Update is as [Table.Update].
func (t *CustomOf[K, V, H]) Update(key K, f func(old V, found bool) V) V {
	q, s := initQuery(new(query[K, H]), t, key), ensureCustomStore(t)
	if r := findCustom(s, q); r.Slot != bucket.NoSlot {
		return updateEntry(s, s.index.RecordAccess(r), key, f)
	}
	value := callUpdate(&s.index, f, *new(V), false)
	putCustom(s, q, s.index.FindEnd(keys.MixHash(q.hash)), value, false)
	return value
}

// Insert is as [Table.Insert].
func (t *CustomOf[K, V, H]) Insert(entries iter.Seq2[K, V]) {
	entries(func(key K, value V) bool {
		putCustomKey(t, key, value, true)
		return true
	})
}

// Delete is as [Table.Delete].
func (t *CustomOf[K, V, H]) Delete(key K) bool {
	_, found := t.GetAndDelete(key)
	return found
}

// GetAndDelete is as [Table.GetAndDelete].
func (t *CustomOf[K, V, H]) GetAndDelete(key K) (V, bool) {
	return deleteCustom(getCustomStore(t), initQuery(new(query[K, H]), t, key))
}

// holdsCustomKey reports whether slot is live and has key. It does not hash key.
func holdsCustomKey[K, V any, H maphash.Hasher[K]](t *CustomOf[K, V, H], slot int, key K) bool {
	s := getCustomStore(t)
	if s == nil || !s.index.IsLive(slot) {
		return false
	} else if t.equal != nil {
		return t.equal(getNode(s, slot).Key, key)
	}
	return compareWithZero[K, H](getNode(s, slot).Key, key)
}

// GetWithHint is as [Table.GetWithHint]. A hit on the hinted slot calls only the equality.
func (t *CustomOf[K, V, H]) GetWithHint(key K, hint *Hint) *V {
	slot := hint.getSlot()
	if !holdsCustomKey(t, slot, key) {
		return updateHint(getCustomStore(t), hint, t.GetPointer(key))
	} else if t.store.index.IsObserved() {
		reportOperation(t.store, OpHit, key)
	}
	return &getNode(t.store, slot).Value
}

// SetWithHint is as [Table.SetWithHint].
func (t *CustomOf[K, V, H]) SetWithHint(key K, value V, hint *Hint) {
	if slot := hint.getSlot(); holdsCustomKey(t, slot, key) {
		overwriteEntry(t.store, slot, key, value)
	} else {
		slot, _ = putCustomKey(t, key, value, true)
		hint.setSlot(slot)
	}
}

// Next is as [Table.Next], except that a deleted key stays known only if First, Next or FindNext
// was called between the last insertion and its deletion. The table then keeps that key alive.
func (t *CustomOf[K, V, H]) Next(key K) (next K, value V, ok bool) {
	next, value, status := t.FindNext(key)
	return next, value, status == NextFound
}

// FindNext is as [Table.FindNext], with the exception of [CustomOf.Next].
func (t *CustomOf[K, V, H]) FindNext(key K) (next K, value V, status NextStatus) {
	return findNextCustom(getCustomStore(t), initQuery(new(query[K, H]), t, key))
}

// Prefetch is as [Table.Prefetch].
func (t *CustomOf[K, V, H]) Prefetch(batch []K) {
	if x := getIndex(getCustomStore(t)); x != nil && x.HasChains() {
		var p bucket.Prefetcher
		for _, key := range batch {
			p.AddHash(x, keys.MixHash(initQuery(new(query[K, H]), t, key).hash))
		}
		p.Flush(x)
	}
}

// GetWithHash is [CustomOf.GetPointer] with the hash of key, and an equality that can fail. If it
// does, its error is returned and the table is unchanged.
//
// The methods that end in WithHash never call the table's own functions, so they work on a zero
// Custom. On a table that has such functions, hash and equal must agree with them.
func (t *CustomOf[K, V, H]) GetWithHash(key K, hash uint64, equal func(a, b K) (bool, error)) (*V, error) {
	q := &query[K, H]{key: key, hash: hash, fallibleEqual: equal}
	pointer := lookUpCustom(getCustomStore(t), q)
	return pointer, q.err
}

// SetWithHash is [CustomOf.Set] with the arguments of [CustomOf.GetWithHash].
func (t *CustomOf[K, V, H]) SetWithHash(key K, value V, hash uint64, equal func(a, b K) (bool, error)) error {
	q, s := &query[K, H]{key: key, hash: hash, fallibleEqual: equal}, ensureCustomStore(t)
	putCustom(s, q, findCustom(s, q), value, true)
	return q.err
}

// GetOrInsertWithHash is [CustomOf.GetOrInsertPointer] with the arguments of [CustomOf.GetWithHash].
func (t *CustomOf[K, V, H]) GetOrInsertWithHash(key K, hash uint64, equal func(a, b K) (bool, error)) (pointer *V, found bool, err error) {
	q, s := &query[K, H]{key: key, hash: hash, fallibleEqual: equal}, ensureCustomStore(t)
	slot, found := putCustom(s, q, findCustom(s, q), *new(V), false)
	return getValue(s, slot), found, q.err
}

// DeleteWithHash is [CustomOf.GetAndDelete] with the arguments of [CustomOf.GetWithHash].
func (t *CustomOf[K, V, H]) DeleteWithHash(key K, hash uint64, equal func(a, b K) (bool, error)) (value V, found bool, err error) {
	q := &query[K, H]{key: key, hash: hash, fallibleEqual: equal}
	value, found = deleteCustom(getCustomStore(t), q)
	return value, found, q.err
}

// FindNextWithHash is [CustomOf.FindNext] with the arguments of [CustomOf.GetWithHash].
func (t *CustomOf[K, V, H]) FindNextWithHash(key K, hash uint64, equal func(a, b K) (bool, error)) (next K, value V, status NextStatus, err error) {
	q := &query[K, H]{key: key, hash: hash, fallibleEqual: equal}
	next, value, status = findNextCustom(getCustomStore(t), q)
	return next, value, status, q.err
}
