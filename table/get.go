package table

import (
	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/internal/inline"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
)

// Get returns the value of key and whether it is present. It is one access, hit or miss, and
// a hit applies the rule to key's chain.
func (t *Table[K, V]) Get(key K) (value V, found bool) {
	inline.Do(func() {
		if t != nil {
			if s := t.store; s != nil {
				switch x := &s.index; {
				case keys.MaybeString[K]() && x.Path() == bucket.PathString:
					x.TestHead(keys.AsString(key), nodes.GetStride[keys.Words, V](),
						func(_ int, header *nodes.Header) { value, found = nodes.FromHeader[K, V](header).Value, true },
						func(packed keys.Words) {
							value, found = loadSlot(t.store, x.AccessBehindHead(packed, len(keys.AsString(key)), true))
						},
						func() { value, found = loadSlot(t.store, x.AccessLongString(keys.AsString(key), true)) })
				case keys.MaybeWord[K]() && x.Path() == bucket.PathWord:
					hash := x.HashWord(keys.AsWord(key))
					x.TestFilter(hash, nodes.GetStride[K, V](), true,
						func(_ uint32, header *nodes.Header) bool { return nodes.FromHeader[K, V](header).Key == key },
						func(_ int, header *nodes.Header) { value, found = nodes.FromHeader[K, V](header).Value, true },
						func() { value, found = loadSlot(t.store, x.AccessWordBehindHead(keys.AsWord(key), hash)) })
				case x.Path() != bucket.PathNone:
					value, found = loadSlot(t.store, accessOnOtherPath(s, key))
				default:
					value, found = loadValue(lookUpKey(t, key))
				}
				return
			}
		}
		if keys.MaybeInterface[K]() && !keys.IsString[K]() { // otherwise no key is unhashable
			lookUpKey(t, key)
		}
	})
	return value, found
}

// accessOnOtherPath is one access on a path of the small form, or on [bucket.PathHash].
func accessOnOtherPath[K comparable, V any](s *store[K, V], key K) int {
	return inline.Value(func() int {
		if keys.MaybeString[K]() && s.index.Path() == bucket.PathSmallString {
			return s.index.AccessSmallString(keys.AsString(key))
		} else if keys.MaybeWord[K]() && s.index.Path() == bucket.PathSmallWord {
			return s.index.AccessWord(keys.AsWord(key))
		}
		return accessHashed(s, key)
	})
}

// accessHashed is one access to a key that is neither a string nor a word.
func accessHashed[K comparable, V any](s *store[K, V], key K) int {
	x, hash, slot := &s.index, keys.Hash32(s.index.Kind(), key), bucket.NoSlot
	switch {
	case x.Path() == bucket.PathHash:
		isMatch := func(slot int) bool { return getNode(s, slot).Key == key }
		x.TestFilter(hash, nodes.GetStride[K, V](), true,
			func(_ uint32, header *nodes.Header) bool {
				return header.Tag == hash && nodes.FromHeader[K, V](header).Key == key
			},
			func(hit int, _ *nodes.Header) { slot = hit },
			func() { slot = x.AccessHashedBehindHead(hash, isMatch) })
	case x.CanAccessSmall(bucket.PathSmallHash):
		if slot = x.AccessSmall(hash, true, func(slot int) bool { return getNode(s, slot).Tag == hash && getNode(s, slot).Key == key }); slot == bucket.NoSlot {
			x.CountSmallAccess()
		}
	default:
		slot = x.RecordAccess(findHashed(s, key, hash))
	}
	return slot
}

// GetBytes is t.Get(string(key)) without the allocation.
func GetBytes[V any](t *Table[string, V], key []byte) (V, bool) { return t.Get(keys.View(key)) }

// GetPointer is [Table.Get] that returns the address of the value, or nil for a miss.
//
// The pointer is valid until the next insertion, deletion, Grow, Shrink or Clear. After that it
// is still safe to use, but may refer to another entry or to none. The pointer from a frozen
// table stays valid, and must not be written through.
func (t *Table[K, V]) GetPointer(key K) *V { return lookUpKey(t, key) }

// lookUpKey is a lookup that is not inlined.
func lookUpKey[K comparable, V any](t *Table[K, V], key K) (pointer *V) {
	s := getStore(t)
	if s == nil {
		keys.CheckHashable(key)
		return nil
	}
	var slot int
	switch x := &s.index; {
	case keys.MaybeString[K]() && x.Path() == bucket.PathString:
		x.TestHead(keys.AsString(key), nodes.GetStride[keys.Words, V](),
			func(_ int, header *nodes.Header) { pointer = &nodes.FromHeader[K, V](header).Value },
			func(packed keys.Words) {
				pointer = getValue(s, x.AccessBehindHead(packed, len(keys.AsString(key)), true))
			},
			func() { pointer = getValue(s, x.AccessLongString(keys.AsString(key), true)) })
		return pointer
	case keys.MaybeString[K]() && x.Path() == bucket.PathSmallString:
		slot = x.AccessSmallString(keys.AsString(key))
	case keys.MaybeString[K]() && x.Kind() == keys.KindString:
		slot = x.AccessString(keys.AsString(key), true)
	case keys.MaybeWord[K]() && x.Kind() == keys.KindWord:
		slot = x.AccessWord(keys.AsWord(key))
	default:
		slot = accessHashed(s, key)
	}
	if s.index.IsObserved() {
		notifyObserver(s, getLookupOp(slot != bucket.NoSlot), key)
	}
	return getValue(s, slot)
}

// Peek returns the value of key, as Get does, but counts nothing and moves nothing.
func (t *Table[K, V]) Peek(key K) (V, bool) {
	s := getStore(t)
	return loadSlot(s, peekSlot(s, key))
}

// PeekPointer is [Table.Peek] that returns what [Table.GetPointer] does.
func (t *Table[K, V]) PeekPointer(key K) *V {
	s := getStore(t)
	return getValue(s, peekSlot(s, key))
}

// peekSlot is the slot of findKey. It is inlined, which saves a string one call.
func peekSlot[K comparable, V any](s *store[K, V], key K) int {
	return inline.Value(func() int {
		if keys.MaybeString[K]() && s != nil && s.index.Kind() == keys.KindString {
			return s.index.FindString(keys.AsString(key)).Slot
		}
		return findKey(s, key).Slot
	})
}
