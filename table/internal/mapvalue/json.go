package mapvalue

import (
	"cmp"
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"reflect"
)

// A Target is a container that can be decoded into.
type Target interface {
	Len() int
	Clear()
}

// An Accessor stores *value under *key if isStore is true. Otherwise it sets *value to the value
// of *key, and reports whether that is present.
type Accessor func(key, value any, isStore bool) (found bool)

// ErrFrozen is the error for decoding into a frozen table.
var ErrFrozen = errors.New("table: cannot decode JSON into a frozen table")

// keyCodec converts between keys and the names of a JSON object. To have exactly the rules of
// a map, which depend on the options, it passes each key through a map of one entry. A key type
// that is not comparable is converted in place, which only its own methods can make succeed.
type keyCodec struct {
	single  reflect.Value // a *map[K]placeholder, if K is comparable
	options json.Options
}

// A placeholder is the value in keyCodec.single. No marshaler of the caller's has its type.
type placeholder struct{}

func newKeyCodec(keyType reflect.Type, options json.Options) keyCodec {
	codec := keyCodec{options: options}
	if keyType.Comparable() {
		mapType := reflect.MapOf(keyType, reflect.TypeFor[placeholder]())
		codec.single = reflect.New(mapType)
		codec.single.Elem().Set(reflect.MakeMap(mapType))
	}
	return codec
}

// checkKeyType returns the error that encoding/json gives for a map with these keys and no entries.
func (c keyCodec) checkKeyType() error {
	if !c.single.IsValid() {
		return nil
	}
	_, err := json.Marshal(c.single.Interface(), c.options)
	return err
}

func (c keyCodec) encodeKey(encoder *jsontext.Encoder, key any) error {
	value := reflect.ValueOf(key).Elem()
	if value.Type() == reflect.TypeFor[string]() || !c.single.IsValid() || !value.Comparable() {
		return json.MarshalEncode(encoder, key)
	}
	c.single.Elem().Clear()
	c.single.Elem().SetMapIndex(value, reflect.ValueOf(placeholder{}))
	object, err := json.Marshal(c.single.Interface(), c.options, jsontext.Multiline(false), jsontext.SpaceAfterColon(false))
	if err != nil {
		return err
	}
	return encoder.WriteValue(object[len("{") : len(object)-len(":{}}")])
}

func (c keyCodec) decodeKey(decoder *jsontext.Decoder, key reflect.Value) error {
	if key.Type().Elem() == reflect.TypeFor[string]() || !c.single.IsValid() {
		return json.UnmarshalDecode(decoder, key.Interface())
	}
	name, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	c.single.Elem().Clear()
	if err := json.Unmarshal(fmt.Appendf(nil, "{%s:{}}", name), c.single.Interface(), c.options); err != nil {
		return err
	}
	for iterator := c.single.Elem().MapRange(); iterator.Next(); {
		key.Elem().SetIterKey(iterator)
	}
	return nil
}

// Encode writes entries as a JSON object, in the container's order.
func Encode(encoder *jsontext.Encoder, keyType reflect.Type, entries Entries) error {
	codec := newKeyCodec(keyType, encoder.Options())
	err := codec.checkKeyType()
	if err == nil {
		err = encoder.WriteToken(jsontext.BeginObject)
	}
	if err != nil {
		return err
	}
	entries.VisitEntries(func(key, value any) bool {
		if err = codec.encodeKey(encoder, key); err == nil {
			err = json.MarshalEncode(encoder, value)
		}
		return err == nil
	})
	if err != nil {
		return err
	}
	return encoder.WriteToken(jsontext.EndObject)
}

// Decode adds the members of a JSON object to target, in order. JSON null clears target.
func Decode(decoder *jsontext.Decoder, target Target, keyType, valueType reflect.Type, access Accessor) error {
	switch kind := decoder.PeekKind(); kind {
	case jsontext.KindBeginObject:
	case jsontext.KindNull:
		target.Clear()
		return decoder.SkipValue()
	default:
		return errors.Join(decoder.SkipValue(), fmt.Errorf("table: expected a JSON object or null, got %v", kind))
	}
	codec := newKeyCodec(keyType, decoder.Options())
	replacesValues, _ := json.GetOption(decoder.Options(), jsonv1.MergeWithLegacySemantics)
	allowsDuplicates, _ := json.GetOption(decoder.Options(), jsontext.AllowDuplicateNames)
	continuesAfterErrors, _ := json.GetOption(decoder.Options(), jsonv1.ReportErrorsWithLegacySemantics)
	var valueErr error
	wasEmpty := target.Len() == 0
	key, value := reflect.New(keyType), reflect.New(valueType)
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != jsontext.KindEndObject {
		key.Elem().SetZero()
		value.Elem().SetZero()
		if err = codec.decodeKey(decoder, key); err != nil {
			break
		}
		if !replacesValues || !allowsDuplicates { // otherwise no earlier value matters
			if found := access(key.Interface(), value.Interface(), false); found && wasEmpty && !allowsDuplicates {
				return fmt.Errorf("table: key %v: %w", key.Elem(), jsontext.ErrDuplicateName) // such as "0" and "-0"
			} else if replacesValues {
				value.Elem().SetZero()
			}
		}
		depth := decoder.StackDepth()
		if err = json.UnmarshalDecode(decoder, value.Interface()); continuesAfterErrors && isSkipped(decoder, depth) {
			valueErr, err = cmp.Or(valueErr, err), nil
		}
		if err == nil {
			access(key.Interface(), value.Interface(), true)
		}
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return cmp.Or(valueErr, err)
}

// isSkipped reports whether decoder is past the value of a member of the object at depth.
func isSkipped(decoder *jsontext.Decoder, depth int) bool {
	_, tokenCount := decoder.StackIndex(decoder.StackDepth())
	return decoder.StackDepth() == depth && tokenCount%2 == 0
}

// Marshal and Unmarshal serve the encoders that know only the methods of encoding/json v1.

// Marshal encodes a container that has the method MarshalJSONTo.
func Marshal(container json.MarshalerTo) ([]byte, error) { return jsonv1.Marshal(container) }

// Unmarshal decodes into a container that has the method UnmarshalJSONFrom.
func Unmarshal(data []byte, container json.UnmarshalerFrom) error {
	return jsonv1.Unmarshal(data, container)
}
