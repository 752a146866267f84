package keys

import (
	"encoding/binary"
	"runtime"
	"unsafe"
)

// The functions in this file reinterpret memory. Each states the condition under which
// that is sound. The Maybe functions are constant in each instantiation, so the compiler
// removes the paths that a key type cannot take.

// MaybeString reports whether K has the size of a string, which is also that of an interface.
func MaybeString[K any]() bool { return unsafe.Sizeof(*(*K)(nil)) == unsafe.Sizeof("") }

// MaybeInterface reports whether K is large enough to contain an interface.
func MaybeInterface[K any]() bool { return unsafe.Sizeof(*(*K)(nil)) >= unsafe.Sizeof(any(nil)) }

// MaybeWord reports whether K has the size of an integer type.
func MaybeWord[K any]() bool { return isWordSize(unsafe.Sizeof(*(*K)(nil))) }

func isWordSize(size uintptr) bool { return uint(1<<1|1<<2|1<<4|1<<8)>>size&1 != 0 }

// AsString converts a key of [KindString] to a string.
func AsString[K any](key K) string { return *(*string)(unsafe.Pointer(&key)) }

// FromString converts s to K, which is of [KindString].
func FromString[K any](s string) K { return *(*K)(unsafe.Pointer(&s)) }

const isBigEndian = runtime.GOARCH == "mips" || runtime.GOARCH == "mips64" || runtime.GOARCH == "ppc64" || runtime.GOARCH == "s390x"

// AsWord returns the bits of a key of [KindWord]. It reads bytes, because a struct or an
// array need not be aligned as an integer is.
func AsWord[K any](key K) uint64 {
	switch p := unsafe.Pointer(&key); unsafe.Sizeof(key) {
	case 8:
		if isBigEndian {
			return ReadWord(p, 8)
		} else if unsafe.Alignof(key) < 8 {
			return readHalf(p, 0) ^ readHalf(p, 4)<<32
		}
		return *(*uint64)(p)
	case 4:
		return readHalf(p, 0)
	case 2:
		return uint64(binary.NativeEndian.Uint16((*[2]byte)(p)[:]))
	default:
		return uint64(*(*byte)(p))
	}
}

// ReadWord returns [AsWord] of the key at p, which has size bytes.
func ReadWord(p unsafe.Pointer, size uint8) uint64 {
	switch size {
	case 8:
		return binary.NativeEndian.Uint64((*[8]byte)(p)[:])
	case 4:
		return uint64(*(*uint32)(p)) // a node aligns its key to 4 bytes
	case 2:
		return uint64(*(*uint16)(p))
	}
	return uint64(*(*byte)(p))
}

// GetSize returns the size of a key of [KindWord].
func GetSize[K any]() uint8 { return uint8(unsafe.Sizeof(*(*K)(nil)) & 15) }

func readHalf(p unsafe.Pointer, offset int) uint64 {
	return uint64(binary.NativeEndian.Uint32((*[4]byte)(unsafe.Add(p, offset))[:]))
}

// readHalves reads the 12 or 16 bytes of memory four at a time. A key has usually just been
// written field by field, and a load that spans two stores stalls until both are committed.
func readHalves(memory string) Words {
	p := unsafe.Pointer(unsafe.StringData(memory))
	return Words{readHalf(p, 0) ^ readHalf(p, 4)<<32, readHalf(p, 8) ^ readHalf(p, len(memory)-4)<<32}
}

// readWord returns s[offset:offset+8], which the caller knows to be in range.
func readWord(s string, offset int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), offset))[:])
}

func readWords(s string, offset int) Words { return Words{readWord(s, offset), readWord(s, offset+8)} }

// viewBlock returns s[offset:offset+16], which the caller knows to be in range and must not write.
func viewBlock(s string, offset int) *[16]byte {
	return (*[16]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), offset))
}

// readByte returns s[offset], which the caller knows to be in range.
func readByte(s string, offset int) uint64 {
	return uint64(*(*byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), offset)))
}

// readString returns the string whose header is at the start of memory.
func readString(memory string) string { return *(*string)(unsafe.Pointer(unsafe.StringData(memory))) }

// viewMemory returns the bytes of *key, which must not change while the result is in use.
func viewMemory[K any](key *K) string {
	return unsafe.String((*byte)(unsafe.Pointer(key)), unsafe.Sizeof(*key))
}

// viewBytes returns the bytes of s, which the caller must not write.
func viewBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// View returns b as a string without copying it. b must not change while the string is in use.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// A StringPointer is the address of a string's bytes. [reflect.DeepEqual] compares it by
// address, where it would compare only the first byte through a *byte.
type StringPointer struct{ data unsafe.Pointer }

// GetPointer returns the address of the bytes of s.
func GetPointer(s string) StringPointer { return StringPointer{unsafe.Pointer(unsafe.StringData(s))} }

// GetString returns the string of which p and length were taken. It omits the checks of
// unsafe.String, which would be a fifth of a step of iteration.
func (p StringPointer) GetString(length int) string {
	header := struct {
		data   unsafe.Pointer
		length int
	}{p.data, length}
	return *(*string)(unsafe.Pointer(&header))
}

// An interface value is two words: the type, and the data. The data word of a pointer is
// the pointer itself.
func getTypeWord(value any) uint64 { return uint64((*[2]uintptr)(unsafe.Pointer(&value))[0]) }
func getDataWord(value any) uint64 { return uint64((*[2]uintptr)(unsafe.Pointer(&value))[1]) }

// readBoxed returns the dynamic value of an interface. That value is not a pointer, and its
// underlying type is T.
func readBoxed[T any](value any) T { return *(*[2]*T)(unsafe.Pointer(&value))[1] }

// IsSameString reports whether a and b have the same address and length.
func IsSameString(a, b string) bool {
	return unsafe.StringData(a) == unsafe.StringData(b) && len(a) == len(b)
}
