package table

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"reflect"

	"github.com/selforg-go/selforg/table/internal/mapvalue"
)

// The methods in this file make a Concurrent behave as a Go value. Those that read work on a map
// of the entries that All yields. A value receiver copies the Concurrent, so a call of such a
// method must not overlap the first write to a zero Concurrent.

func collectEntries[K comparable, V any](c *Concurrent[K, V]) map[K]V { return maps.Collect(c.All()) }

// Equal is as [Table.Equal].
func (c Concurrent[K, V]) Equal(other Concurrent[K, V]) bool {
	isEqual, _ := c.compareTo(other, new(comparison))
	return isEqual
}

func (c Concurrent[K, V]) compareTo(other any, state *comparison) (isEqual, isCompared bool) {
	o, ok := other.(Concurrent[K, V])
	return ok && (!state.visit(c.nodes.GetTable(), o.nodes.GetTable()) ||
		maps.EqualFunc(collectEntries(&c), collectEntries(&o), func(a, b V) bool { return state.compareValues(&a, &b) })), ok
}

// Format prints the table as fmt prints a map, sorted by key.
func (c Concurrent[K, V]) Format(state fmt.State, verb rune) {
	_, _ = fmt.Fprintf(state, fmt.FormatString(state, verb), collectEntries(&c)) // fmt's own buffer does not fail
}

// MarshalJSONTo encodes the table as encoding/json encodes a map.
func (c *Concurrent[K, V]) MarshalJSONTo(encoder *jsontext.Encoder) error {
	return json.MarshalEncode(encoder, collectEntries(c))
}

// MarshalJSON serves the encoders that know only this method, and a Concurrent that is passed by value.
func (c Concurrent[K, V]) MarshalJSON() ([]byte, error) { return mapvalue.Marshal(&c) }

// UnmarshalJSONFrom is as [Table.UnmarshalJSONFrom].
func (c *Concurrent[K, V]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	return mapvalue.Decode(decoder, c, reflect.TypeFor[K](), reflect.TypeFor[V](), func(key, value any, isStore bool) (found bool) {
		if isStore {
			c.Store(*key.(*K), *value.(*V))
		} else {
			*value.(*V), found = c.Load(*key.(*K))
		}
		return found
	})
}

// UnmarshalJSON is as [Table.UnmarshalJSON].
func (c *Concurrent[K, V]) UnmarshalJSON(data []byte) error { return mapvalue.Unmarshal(data, c) }
