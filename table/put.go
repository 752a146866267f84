package table

import (
	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
)

// The methods of a Table that store or delete a key.

// Set stores value under key. It is one access. Like a map, it replaces the stored key too.
func (t *Table[K, V]) Set(key K, value V) { putKey(t, key, value, true) }

// putKey stores value under key if that is absent or if overwrites is true.
func putKey[K comparable, V any](t *Table[K, V], key K, value V, overwrites bool) (slot int, found bool) {
	s, allocator := ensureStore(t), nodes.GetAllocator[K, V]()
	x, storesKey := &s.index, true
	switch {
	case keys.MaybeString[K]() && x.Path() == bucket.PathSmallString:
		slot, found = x.PutSmallString(keys.AsString(key), overwrites, allocator)
		storesKey = false
	case keys.MaybeString[K]() && x.Kind() == keys.KindString:
		slot, found = x.PutString(keys.AsString(key), overwrites, allocator)
		storesKey = false
	case keys.MaybeWord[K]() && x.Kind() == keys.KindWord:
		slot, found = x.PutWord(keys.AsWord(key), allocator)
	default:
		r := findHashed(s, key, keys.Reduce(keys.Hash64(x.Kind(), key)))
		slot, found = x.Put(r, allocator), r.Slot != bucket.NoSlot
	}
	if overwrites || !found {
		node := getNode(s, slot)
		if node.Value = value; storesKey {
			node.Key = key
		}
	}
	if x.EndWrite(); x.IsObserved() {
		reportPut(s, key, found, overwrites)
	}
	return slot, found
}

// GetOrInsert returns the value of key and true, or stores value under key and returns that
// and false. It is one search and one access.
func (t *Table[K, V]) GetOrInsert(key K, value V) (V, bool) {
	slot, found := putKey(t, key, value, false)
	return getNode(t.store, slot).Value, found
}

// GetOrInsertPointer is [Table.GetOrInsert] with the zero value, and returns the address of
// the value. The pointer is valid as that of [Table.GetPointer] is.
func (t *Table[K, V]) GetOrInsertPointer(key K) (pointer *V, found bool) {
	// Most calls find their key, and a lookup is shorter than a write.
	if s := t.store; keys.MaybeString[K]() && s != nil && s.index.Path() == bucket.PathString && !s.index.IsFrozen() {
		if pointer = getValue(s, s.index.AccessString(keys.AsString(key), false)); pointer != nil {
			return pointer, true
		}
	}
	slot, found := putKey(t, key, *new(V), false)
	return &getNode(t.store, slot).Value, found
}

// Update stores under key the result of f, and returns it. It is one access.
// f may read the table; inserting or deleting inside it panics. If f panics, the entries are
// unchanged.
func (t *Table[K, V]) Update(key K, f func(old V, found bool) V) V {
	s, slot := ensureStore(t), bucket.NoSlot
	x := &s.index
	if !keys.MaybeString[K]() || x.Path() != bucket.PathString || !x.IsResizable() {
		if r := findKey(s, key); r.Slot != bucket.NoSlot {
			return updateEntry(s, x.RecordAccess(r), key, f)
		}
	} else {
		x.TestHead(keys.AsString(key), nodes.GetStride[keys.Words, V](),
			func(hit int, _ *nodes.Header) { slot = hit },
			func(packed keys.Words) {
				slot = x.AccessBehindHead(packed, len(keys.AsString(key)), false)
			},
			func() { slot = x.AccessLongString(keys.AsString(key), false) })
	}
	if slot == bucket.NoSlot {
		value := callUpdate(x, f, *new(V), false)
		putKey(t, key, value, false)
		return value
	}
	x.BeginCallback()
	defer x.EndCallback(false)
	node := getNode(s, slot)
	value := f(node.Value, true)
	x.BeginOverwrite()
	node.Value = value
	x.ReplaceString(slot, keys.AsString(key))
	x.EndWrite()
	return value
}

// Delete removes key and reports whether it was present. It is not an access.
func (t *Table[K, V]) Delete(key K) bool {
	_, found := t.GetAndDelete(key)
	return found
}

// GetAndDelete is [Table.Delete] that also returns the value.
func (t *Table[K, V]) GetAndDelete(key K) (value V, found bool) {
	s := getStore(t)
	if s == nil {
		keys.CheckHashable(key)
		return value, false
	}
	var slot int
	switch x := &s.index; {
	case keys.MaybeString[K]() && x.Kind() == keys.KindString:
		slot = x.DeleteString(keys.AsString(key))
	case keys.MaybeWord[K]() && x.Kind() == keys.KindWord:
		slot = x.DeleteWord(keys.AsWord(key))
	default:
		hash := keys.Hash64(x.Kind(), key)
		slot = x.Delete(findHashed(s, key, keys.Reduce(hash)), keys.Digest(x.Kind(), key, hash))
	}
	if value, found = clearEntry(s, slot); s.index.IsObserved() {
		notifyObserver(s, OpDelete, key)
	}
	return value, found
}

// DeleteFunc deletes the entries for which shouldDelete returns true, NaN keys included. It
// visits them as All does.
func (t *Table[K, V]) DeleteFunc(shouldDelete func(K, V) bool) {
	deleteMatching(getStore(t), shouldDelete, computeDigest[K])
}
