package table

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"reflect"

	"github.com/selforg-go/selforg/table/internal/mapvalue"
)

// Format is as [Table.Format].
func (t CustomOf[K, V, H]) Format(state fmt.State, verb rune) {
	mapvalue.Format(state, verb, t, t.store)
}

// MarshalJSONTo is as [Table.MarshalJSONTo].
func (t CustomOf[K, V, H]) MarshalJSONTo(encoder *jsontext.Encoder) error {
	return mapvalue.Encode(encoder, reflect.TypeFor[K](), t.store)
}

// MarshalJSON is as [Table.MarshalJSON].
func (t CustomOf[K, V, H]) MarshalJSON() ([]byte, error) { return mapvalue.Marshal(t) }

// UnmarshalJSONFrom is as [Table.UnmarshalJSONFrom]. It returns an error if the table has no
// hash and equality.
func (t *CustomOf[K, V, H]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if t.Frozen() {
		return mapvalue.ErrFrozen
	} else if t.hash == nil && !hasUsableZero(reflect.TypeFor[H]()) {
		return errors.New(uninitializedMessage)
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

// UnmarshalJSON is as [Table.UnmarshalJSON].
func (t *CustomOf[K, V, H]) UnmarshalJSON(data []byte) error { return mapvalue.Unmarshal(data, t) }
