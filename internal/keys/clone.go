package keys

import (
	"reflect"
	"strings"
	"unsafe"
)

// CloneKey returns a copy of key that shares no string with it, except inside an interface.
// The copy may outlive the call, although the strings of key do not escape to the heap.
//
// The bytes are copied from one stack variable to another, which escape analysis does not
// track. That is sound because each string is then cloned, and because the caller also
// passes key to [Hash64], which makes every other pointer in it escape.
func CloneKey[K comparable](key K) K {
	var clone K
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&clone)), unsafe.Sizeof(clone)), viewMemory(&key))
	cloneStrings(reflect.TypeFor[K](), unsafe.Pointer(&clone))
	return clone
}

// cloneStrings clones each string in the value of type t at p.
func cloneStrings(t reflect.Type, p unsafe.Pointer) {
	switch t.Kind() {
	case reflect.String:
		*(*string)(p) = strings.Clone(*(*string)(p))
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			cloneStrings(t.Elem(), unsafe.Add(p, i*t.Elem().Size()))
		}
	case reflect.Struct:
		// Ranging over t.Fields() would capture p in a closure, and so make it escape.
		for i, count := 0, t.NumField(); i < count; i++ {
			field := t.Field(i)
			cloneStrings(field.Type, unsafe.Add(p, field.Offset))
		}
	default:
	}
}
