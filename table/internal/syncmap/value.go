package syncmap

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/selforg-go/selforg/internal/keys"
)

// A valueAccess says how the value in a published node is read and written. The casts in
// this file are sound because selectValueAccess has checked the value's kind and size.
type valueAccess uint8

const (
	immutableValue valueAccess = iota // an overwrite allocates a new node
	numberValue                       // 4 or 8 aligned bytes with no pointer, overwritten atomically
	pointerValue                      // one pointer, overwritten atomically
)

// selectValueAccess returns how values can be overwritten. An overwrite also replaces the
// key, so it is done in place only if equal keys are identical or are strings.
func selectValueAccess(keyKind keys.Kind, keyType, valueType reflect.Type) valueAccess {
	if keyKind.Ambiguous() || keyKind != keys.KindString && containsString(keyType) {
		return immutableValue
	}
	switch valueType.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func:
		return pointerValue
	case reflect.Struct, reflect.Array:
		return immutableValue
	default:
		if size := valueType.Size(); size >= 4 && size == uintptr(valueType.Align()) {
			return numberValue
		}
		return immutableValue
	}
}

func containsString(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return containsString(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if containsString(field.Type) {
				return true
			}
		}
		return false
	default:
		return t.Kind() == reflect.String
	}
}

// loadValue reads a node's value. The size tests are constant in each instantiation.
func loadValue[V any](access valueAccess, source *V) (value V) {
	from, to := unsafe.Pointer(source), unsafe.Pointer(&value)
	switch {
	case unsafe.Sizeof(value) == 8 && access == numberValue:
		*(*uint64)(to) = atomic.LoadUint64((*uint64)(from))
	case unsafe.Sizeof(value) == 4 && access == numberValue:
		*(*uint32)(to) = atomic.LoadUint32((*uint32)(from))
	case unsafe.Sizeof(value) == unsafe.Sizeof(from) && access == pointerValue:
		*(*unsafe.Pointer)(to) = atomic.LoadPointer((*unsafe.Pointer)(from))
	default:
		value = *source
	}
	return value
}

// storeValue overwrites a node's value. access is not immutableValue.
func storeValue[V any](access valueAccess, destination *V, value V) {
	from, to := unsafe.Pointer(&value), unsafe.Pointer(destination)
	switch {
	case unsafe.Sizeof(value) == unsafe.Sizeof(from) && access == pointerValue:
		atomic.StorePointer((*unsafe.Pointer)(to), *(*unsafe.Pointer)(from))
	case unsafe.Sizeof(value) == 8:
		atomic.StoreUint64((*uint64)(to), *(*uint64)(from))
	case unsafe.Sizeof(value) == 4:
		atomic.StoreUint32((*uint32)(to), *(*uint32)(from))
	}
}
