package keys

import (
	"math"
	"reflect"
	"sync"
)

// A field is a part of a composite key: a string, or bytes that are compared bitwise.
type field struct {
	offset, size int
	isString     bool
}

// maxFields is the count above which maphash, which merges adjacent fields, is faster.
const maxFields = 8

var (
	compositeKinds sync.Map   // caches the Kind of each struct or array type
	layoutMutex    sync.Mutex // guards additions to compositeKinds and layouts, and lastKind
	lastKind       = kindFirstLayout - 1

	// layouts holds the fields of each kind from kindFirstLayout up. Once it is full,
	// further types get KindOther.
	layouts [math.MaxUint8 + 1][]field
)

func classifyComposite(t reflect.Type) Kind {
	if kind, found := compositeKinds.Load(t); found {
		return kind.(Kind)
	}
	layoutMutex.Lock()
	defer layoutMutex.Unlock()
	if kind, found := compositeKinds.Load(t); found {
		return kind.(Kind)
	}
	kind := KindOther
	if isBitwise(t) {
		if kind = kindBytes; isWordSize(t.Size()) {
			kind = KindWord
		}
	} else if fields, ok := appendFields(nil, t, 0); ok && lastKind < math.MaxUint8 {
		lastKind++
		kind, layouts[lastKind] = lastKind, fields
	}
	compositeKinds.Store(t, kind)
	return kind
}

// isBitwise reports whether two values of t are equal exactly when their bytes are.
func isBitwise(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.String, reflect.Interface,
		reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		return false
	case reflect.Array:
		return isBitwise(t.Elem())
	case reflect.Struct:
		var coveredSize uintptr
		for f := range t.Fields() {
			if f.Name == "_" || !isBitwise(f.Type) {
				return false
			}
			coveredSize += f.Type.Size()
		}
		return coveredSize == t.Size() // no padding
	default:
		return true
	}
}

// appendFields appends the fields of a value of type t at offset. ok is false if the
// total exceeds maxFields, or if t contains a float or an interface.
func appendFields(fields []field, t reflect.Type, offset uintptr) (_ []field, ok bool) {
	ok = true
	switch kind := t.Kind(); {
	case kind == reflect.String || isBitwise(t):
		fields = append(fields, field{int(offset), int(t.Size()), kind == reflect.String})
	case kind == reflect.Array && t.Len() <= maxFields:
		for i := uintptr(0); ok && i < uintptr(t.Len()); i++ {
			fields, ok = appendFields(fields, t.Elem(), offset+i*t.Elem().Size())
		}
	case kind == reflect.Struct:
		for f := range t.Fields() {
			if ok && f.Name != "_" {
				fields, ok = appendFields(fields, f.Type, offset+f.Offset)
			}
		}
	default:
		return nil, false
	}
	return fields, ok && len(fields) <= maxFields
}

// hashMemory hashes the bytes of a key of kindBytes or of a kind with a layout. Each
// field is salted with the hash of the fields before it.
func (s *Secret) hashMemory(kind Kind, memory string) (hash uint64) {
	if kind == kindBytes {
		if len(memory) == 12 || len(memory) == 16 {
			return s.hashBlock(readHalves(memory), 0)
		}
		return s.hashString(memory)
	}
	for _, f := range layouts[kind] {
		var words Words
		switch bytes := memory[f.offset:][:f.size]; {
		case f.isString:
			text := readString(bytes)
			if hash += uint64(len(text)) * goldenRatio; Loadable(text) {
				words = Load(text)
			} else if len(text) <= MaxShort {
				words = loadPortably(text)
			} else {
				words.Low = s.hashString(text)
			}
		case f.size == 8:
			words.Low = readWord(bytes, 0)
		default:
			words.Low = s.hashString(bytes)
		}
		hash += s.hashBlock(words, hash)
	}
	return hash
}
