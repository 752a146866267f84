// Package keys classifies, packs and hashes the keys of every container in this module.
// It holds the unsafe code that lets a generic container treat strings and integers
// as such.
package keys

import "reflect"

// A Kind selects how the keys of a type are hashed and compared.
type Kind uint8

// The kinds.
const (
	KindOther       Kind = iota // hashed by hash/maphash
	KindString                  // a string type
	KindWord                    // 1, 2, 4 or 8 bytes that are equal exactly when their bits are
	KindCustom                  // hashed and compared by the caller; never returned by KindOf
	kindBytes                   // as KindWord, with any other size
	kindFloat64                 // hashed by its bits, apart from ±0 and NaN
	kindInterface               // hashed by its dynamic type and value
	kindFirstLayout             // this kind and all above: a struct or array listed in layouts
)

// Ambiguous reports whether equal keys of this kind can be distinguished, as +0 and -0 can.
func (k Kind) Ambiguous() bool { return k == KindOther || k == kindFloat64 || k == kindInterface }

// IsString reports whether K is string itself, without a call.
func IsString[K any]() bool {
	_, isString := any((*K)(nil)).(*string)
	return isString
}

// KindOf returns the fastest Kind that is correct for K.
func KindOf[K comparable]() Kind {
	if IsString[K]() {
		return KindString // avoids the call for the most common key type
	}
	return classifyType(reflect.TypeFor[K]())
}

func classifyType(t reflect.Type) Kind {
	switch t.Kind() {
	case reflect.String:
		return KindString
	case reflect.Struct, reflect.Array:
		return classifyComposite(t)
	case reflect.Interface:
		return kindInterface
	case reflect.Float64:
		return kindFloat64
	case reflect.Float32, reflect.Complex64, reflect.Complex128:
		return KindOther
	default:
		return KindWord
	}
}
