package input

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// NewRandom returns a seeded source, so that every run has the same input.
func NewRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x5e1f)) }

// mixBits is a bijection that makes counters look random (SplitMix64's finalizer).
func mixBits(i int) uint64 {
	x := uint64(i) + 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// The Make functions return distinct keys for distinct i.

// MakeName returns 6 to 16 letters.
func MakeName(i int) string {
	var b [16]byte
	randomBits := mixBits(i)
	for j, rest := 0, i*7_654_321%308_915_776; j < 6; j, rest = j+1, rest/26 {
		b[j] = 'a' + byte(rest%26)
	}
	for j := 6; j < len(b); j, randomBits = j+1, randomBits/26 {
		b[j] = 'a' + byte(randomBits%26)
	}
	return string(b[:6+randomBits%11])
}

// MakeURL returns an address of 50 to 85 bytes.
func MakeURL(i int) string {
	return fmt.Sprintf("https://%s.example.org/%s/items/%d?page=%d", MakeName(i%997), MakeName(i%89), i, i%7)
}

// MakeUUID returns 36 bytes of hexadecimal digits and dashes.
func MakeUUID(i int) string {
	a, b := mixBits(i), mixBits(^i)
	return fmt.Sprintf("%08x-%04x-%04x-%04x-%012x", a>>32, a>>16&0xffff, a&0xffff, b>>48, b&(1<<48-1))
}

// MakePrefixedKey returns a number after 100 bytes that all keys share.
func MakePrefixedKey(i int) string { return fmt.Sprint(strings.Repeat("/srv/data0", 10), i) }

// MakeScatteredInteger returns an integer that looks random.
func MakeScatteredInteger(i int) uint64 { return mixBits(i) }

// MakeSequentialInteger returns i.
func MakeSequentialInteger(i int) int { return i }

// MakeStridedInteger returns a multiple of 4,096.
func MakeStridedInteger(i int) uint64 { return uint64(i) << 12 }

// A Point is a struct key of plain memory.
type Point struct{ X, Y, Z int32 }

// MakePoint returns a Point.
func MakePoint(i int) Point { return Point{int32(i % 100), int32(i / 100 % 100), int32(i / 10_000)} }

// A Member is a struct key that holds a string.
type Member struct {
	Name  string
	Arity int
}

// MakeMember returns a Member.
func MakeMember(i int) Member { return Member{MakeName(i / 3), i % 3} }

// MakeBoxedKey returns an interface key that holds an integer or a string.
func MakeBoxedKey(i int) any {
	if i%2 == 0 {
		return i
	}
	return MakeName(i)
}

// A LuaValue is an interface with a method, as the values of a Lua interpreter are.
type LuaValue interface{ getTypeName() string }

type (
	luaNumber float64
	luaObject struct{ id int }
)

func (luaNumber) getTypeName() string  { return "number" }
func (*luaObject) getTypeName() string { return "table" }

// MakeLuaNumber returns a multiple of 1.5, so that half of the keys are integral.
func MakeLuaNumber(i int) LuaValue { return luaNumber(i) * 1.5 }

// MakeLuaObject returns a pointer to a new object, which differs from every other key.
func MakeLuaObject(i int) LuaValue { return &luaObject{i} }

// GenerateSlice returns makeElement(i) for i in from..to-1.
func GenerateSlice[E any](makeElement func(int) E, from, to int) []E {
	elements := make([]E, 0, to-from)
	for i := from; i < to; i++ {
		elements = append(elements, makeElement(i))
	}
	return elements
}

// SampleUniform draws n of the keys with equal probability.
func SampleUniform[K any](keys []K, n int) []K {
	r := NewRandom(1)
	return GenerateSlice(func(int) K { return keys[r.IntN(len(keys))] }, 0, n)
}

// SampleZipf draws n of the keys with probabilities proportional to rank^-1.01. Ranks are shuffled,
// so that they do not follow insertion order.
func SampleZipf[K any](keys []K, n int) []K {
	r := NewRandom(2)
	ranked, zipf := ShuffleKeys(keys), rand.NewZipf(r, 1.01, 1, uint64(len(keys)-1))
	return GenerateSlice(func(int) K { return ranked[zipf.Uint64()] }, 0, n)
}

// ShuffleKeys returns the keys in a random order.
func ShuffleKeys[K any](keys []K) []K {
	order := NewRandom(3).Perm(len(keys))
	return GenerateSlice(func(i int) K { return keys[order[i]] }, 0, len(keys))
}

// CopyStrings returns equal strings that are contiguous in a new buffer.
func CopyStrings(accesses []string) []string {
	return strings.Split(strings.Join(accesses, " "), " ")
}
