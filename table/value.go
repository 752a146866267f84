package table

import (
	"encoding/json/jsontext"
	"fmt"
	"iter"
	"reflect"

	"github.com/selforg-go/selforg/table/internal/mapvalue"
)

// The methods in this file make a Table behave as a Go value. Those that read have value
// receivers, so that they also apply to a Table inside a struct that is passed by value.

// Collect returns a new table with the given entries. Of equal keys, the last value is kept.
func Collect[K comparable, V any](entries iter.Seq2[K, V], options ...Option) *Table[K, V] {
	t := New[K, V](options...)
	t.Insert(entries)
	return t
}

// Insert calls Set for each of the entries.
func (t *Table[K, V]) Insert(entries iter.Seq2[K, V]) {
	entries(func(key K, value V) bool {
		putKey(t, key, value, true)
		return true
	})
}

// Format prints the table as fmt prints a map, in insertion order: map[pear:2 fig:1].
func (t Table[K, V]) Format(state fmt.State, verb rune) { mapvalue.Format(state, verb, t, t.store) }

// MarshalJSONTo encodes the table as encoding/json encodes a map, in insertion order.
func (t Table[K, V]) MarshalJSONTo(encoder *jsontext.Encoder) error {
	return mapvalue.Encode(encoder, reflect.TypeFor[K](), t.store)
}

// MarshalJSON is [Table.MarshalJSONTo] for the encoders that know only this method.
func (t Table[K, V]) MarshalJSON() ([]byte, error) { return mapvalue.Marshal(t) }

// UnmarshalJSONFrom adds the members of a JSON object in order, as encoding/json adds them to
// a map. JSON null clears the table.
func (t *Table[K, V]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if t.Frozen() {
		return mapvalue.ErrFrozen
	}
	return mapvalue.Decode(decoder, t, reflect.TypeFor[K](), reflect.TypeFor[V](), func(key, value any, isStore bool) (found bool) {
		if isStore {
			t.Set(*key.(*K), *value.(*V))
		} else {
			*value.(*V), found = t.Peek(*key.(*K))
		}
		return found
	})
}

// UnmarshalJSON is [Table.UnmarshalJSONFrom] for the decoders that know only this method.
func (t *Table[K, V]) UnmarshalJSON(data []byte) error { return mapvalue.Unmarshal(data, t) }

// VisitEntries implements [mapvalue.Entries]. s may be nil.
func (s *store[K, V]) VisitEntries(visit func(key, value any) bool) {
	key, value := new(K), new(V)
	getIndex(s).VisitSlots(func(slot int) bool {
		*key, *value = getKey(s, slot), getNode(s, slot).Value
		return visit(key, value)
	})
}
