package table

import (
	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/internal/inline"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
	"github.com/selforg-go/selforg/internal/relaxed"
)

// A Hint remembers the slot in which a key was last found. Keep one per instruction or syntax
// node: it serves every table that was filled in the same order.
//
// Any Hint is safe with any table and key, and the zero Hint is ready to use. Goroutines may
// use one Hint at the same time, each with its own table or with a frozen one.
type Hint struct {
	slot uint32 // only a guess, so its accesses need no ordering
}

func (h *Hint) getSlot() int { return int(relaxed.Load(&h.slot)) }

// setSlot writes only a change, since goroutines may share the cache line.
func (h *Hint) setSlot(slot int) {
	if h.getSlot() != slot {
		relaxed.Store(&h.slot, uint32(slot))
	}
}

// updateHint makes hint refer to the result of a lookup in s, if that is a hit, and returns the result.
func updateHint[K, V any](s *store[K, V], hint *Hint, value *V) *V {
	if value != nil {
		array, stride := s.index.GetNodes(0)
		hint.setSlot(nodes.GetSlot[K](array, value, stride))
	}
	return value
}

// holdsKey reports whether slot is live and has key. s may be nil.
func holdsKey[K comparable, V any](s *store[K, V], slot int, key K) bool {
	if s == nil || !s.index.IsLive(slot) {
		return false
	} else if keys.MaybeString[K]() && s.index.Kind() == keys.KindString {
		return s.index.HasString(slot, keys.AsString(key))
	}
	return getNode(s, slot).Key == key
}

// findIdentical is the common case of holdsKey, which needs no call: the node has the same string
// address or the same integer. A deleted slot has the zero key, so that is excluded. It returns nil
// if the index has no fast path, as when it is observed. Its conditions are nested because the
// compiler turns && between inlined calls into flags and jumps.
func findIdentical[K comparable, V any](s *store[K, V], slot int, key K) *V {
	return inline.Value2(func() *V {
		if x := &s.index; x.IsUsed(slot) {
			if node := getNode(s, slot); keys.MaybeString[K]() && x.Path() == bucket.PathSmallString {
				if stored, text := keys.AsString(node.Key), keys.AsString(key); keys.GetPointer(stored) == keys.GetPointer(text) {
					if len(stored) == len(text) && len(text) > 0 {
						return &node.Value
					}
				}
			} else if keys.MaybeString[K]() && x.Path() == bucket.PathString {
				if text := keys.AsString(key); x.GetKeyPointer(slot) == keys.GetPointer(text) {
					if uint64(node.Tag) == uint64(len(text)) && len(text) > 0 {
						return &node.Value
					}
				}
			} else if keys.MaybeWord[K]() && x.HasWordPath() {
				if word := keys.AsWord(key); node.Key == key && word != 0 {
					return &node.Value
				}
			}
		}
		return nil
	})
}

// lookUpHinted is GetWithHint after findIdentical has failed.
func lookUpHinted[K comparable, V any](t *Table[K, V], key K, hint *Hint) *V {
	s, slot := getStore(t), hint.getSlot() // once, since another goroutine may change it
	switch {
	case holdsKey(s, slot, key):
		if s.index.IsObserved() {
			notifyObserver(s, OpHit, key)
		}
	case s != nil && s.index.HasSmallPath(): // saves a call
		if slot = accessOnOtherPath(s, key); slot != bucket.NoSlot {
			hint.setSlot(slot)
		}
	default:
		return updateHint(s, hint, lookUpKey(t, key))
	}
	return getValue(s, slot)
}

// GetWithHint is [Table.GetPointer] that first tests the slot in hint. A hit there is not an
// access, although an observer is notified. Otherwise it searches, and a hit updates hint.
func (t *Table[K, V]) GetWithHint(key K, hint *Hint) *V {
	return inline.Value(func() *V {
		if t != nil && t.store != nil {
			if pointer := findIdentical(t.store, hint.getSlot(), key); pointer != nil {
				return pointer
			}
		}
		return lookUpHinted(t, key, hint)
	})
}

// TryHint is the inlined part of [Table.GetWithHint], for a caller that has its own fallback.
// It writes nothing, and may return nil although the hinted slot holds key. t is not nil.
func TryHint[K comparable, V any](t *Table[K, V], key K, hint *Hint) *V {
	return inline.Value(func() *V {
		if t.store == nil {
			return nil
		}
		return findIdentical(t.store, hint.getSlot(), key)
	})
}

// SetWithHint is [Table.Set] that uses and updates hint as [Table.GetWithHint] does.
func (t *Table[K, V]) SetWithHint(key K, value V, hint *Hint) {
	inline.Do(func() {
		if s := t.store; s != nil {
			if pointer := findIdentical(s, hint.getSlot(), key); pointer != nil {
				s.index.BeginOverwrite()
				*pointer = value
				s.index.EndWrite()
				return
			}
		}
		setHinted(t, key, value, hint)
	})
}

// setHinted is SetWithHint after findIdentical has failed.
func setHinted[K comparable, V any](t *Table[K, V], key K, value V, hint *Hint) {
	if slot := hint.getSlot(); holdsKey(t.store, slot, key) {
		overwriteEntry(t.store, slot, key, value)
	} else {
		slot, _ = putKey(t, key, value, true)
		hint.setSlot(slot)
	}
}
