package keys

import (
	"hash/maphash"
	"math"
	"math/rand/v2"
	"reflect"

	"github.com/selforg-go/selforg/internal/inline"
)

// Hash64 returns a key of [KindWord] itself, and a secret hash of any other key. kind is
// the Kind of K. Like a map, it panics if key contains an unhashable dynamic type.
func Hash64[K comparable](kind Kind, key K) uint64 {
	switch {
	case MaybeWord[K]() && kind == KindWord:
		return AsWord(key)
	case MaybeString[K]() && kind == KindString:
		return processSecret.hashString(AsString(key))
	case MaybeString[K]() && kind == kindInterface:
		if hash, isScalar := hashScalarInterface(key); isScalar {
			return hash
		}
		return maphash.Comparable(maphashSeed, key) ^ getTypeWord(key)
	case kind == kindFloat64:
		return processSecret.hashBlock(Words{Low: hashFloat(math.Float64frombits(AsWord(key)))}, 0)
	case kind == KindOther:
		// This call makes every pointer in key escape, except those of strings.
		return maphash.Comparable(maphashSeed, key)
	}
	return processSecret.hashMemory(kind, viewMemory(&key))
}

// Hash32 is [Reduce] of [Hash64]. It is inlined, which saves an interface key one call.
func Hash32[K comparable](kind Kind, key K) uint32 {
	return inline.Value(func() uint32 {
		if MaybeString[K]() && kind == kindInterface {
			if hash, isScalar := hashScalarInterface(key); isScalar {
				return Reduce(hash)
			}
		}
		return Reduce(Hash64(kind, key))
	})
}

// hashFloat gives -0 the hash of +0, and NaN a random one so that NaN keys share no chain.
func hashFloat(x float64) uint64 {
	if x != x { // math.IsNaN would exceed the inlining budget
		return drawRandom()
	}
	return math.Float64bits(x + 0) // -0 + 0 is +0
}

//go:noinline
func drawRandom() uint64 { return rand.Uint64() }

// hashScalarInterface hashes the common dynamic types. It includes the type, because hash/maphash
// gives int64(1) and uint64(1) the same hash under every seed.
func hashScalarInterface(key any) (hash uint64, isScalar bool) {
	switch reflect.ValueOf(key).Kind() {
	case reflect.String:
		if text := readBoxed[string](key); Loadable(text) {
			return processSecret.hashShort(Load(text), len(text)) + getTypeWord(key), true
		}
		return processSecret.hashString(readBoxed[string](key)) + getTypeWord(key), true
	case reflect.Int, reflect.Uint:
		hash = uint64(readBoxed[uint](key))
	case reflect.Int64, reflect.Uint64:
		hash = readBoxed[uint64](key)
	case reflect.Int32, reflect.Uint32:
		hash = uint64(readBoxed[uint32](key))
	case reflect.Float64:
		hash = hashFloat(readBoxed[float64](key))
	case reflect.Pointer:
		hash = getDataWord(key)
	default:
		return 0, false
	}
	return processSecret.hashBlock(Words{hash, getTypeWord(key)}, 0), true
}

// Digest returns 64 bits that identify key after it has been released. Unequal keys have
// equal digests only by chance. hash is the [Hash64] of key, which omits the types of nested interfaces.
func Digest[K comparable](kind Kind, key K, hash uint64) uint64 {
	if kind == KindOther || kind == kindInterface {
		return mixDynamicTypes(hash, reflect.ValueOf(key))
	}
	return hash
}

// DigestString is [Digest] for a string.
func DigestString(text string) uint64 { return processSecret.hashString(text) }

// DigestShort is [DigestString] for a short string with the Words w.
func DigestShort(w Words, length int) uint64 { return processSecret.hashShort(w, length) }

func mixDynamicTypes(digest uint64, value reflect.Value) uint64 {
	switch value.Kind() {
	case reflect.Interface:
		if value = value.Elem(); value.IsValid() {
			digest = processSecret.hashBlock(Words{digest, getDataWord(value.Type())}, 0)
		}
		return mixDynamicTypes(digest+1, value)
	case reflect.Array:
		for i := range value.Len() {
			digest = mixDynamicTypes(digest, value.Index(i))
		}
	case reflect.Struct:
		for i := range value.NumField() {
			digest = mixDynamicTypes(digest, value.Field(i))
		}
	default:
	}
	return digest
}

// CheckHashable panics, as a lookup in an empty map does, if key contains an unhashable
// dynamic type.
func CheckHashable[K comparable](key K) {
	// The comparison panics on such a type, unless a NaN before it ends the comparison.
	if key != key { //nolint:gocritic // see above
		maphash.Comparable(maphashSeed, key)
	}
}
