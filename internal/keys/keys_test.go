package keys

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
)

func padWords(s string) Words {
	var b [MaxShort]byte
	copy(b[:], s)
	return Words{binary.LittleEndian.Uint64(b[:]), binary.LittleEndian.Uint64(b[8:])}
}

func hashKey[K comparable](key K) uint64 { return Hash64(KindOf[K](), key) }

func TestEveryLoadGivesTheSameWords(t *testing.T) {
	text := strings.Repeat("\xffThe quick brown\x80 fox\x00", 500) // spans page boundaries
	for start := range len(text) - MaxShort {
		for n := range MaxShort + 1 {
			if s := text[start : start+n]; loadPortably(s) != padWords(s) || WordsOf(s) != padWords(s) {
				t.Fatalf("%q at offset %d", s, start)
			}
		}
	}
}

func TestKindOf(t *testing.T) {
	type name string
	assert.Equal(t, KindString, KindOf[name]())
	assert.Equal(t, KindWord, KindOf[uint32]())
	assert.Equal(t, KindWord, KindOf[*string]())
	assert.Equal(t, KindWord, KindOf[struct{ a, b int16 }]())
	assert.Equal(t, kindBytes, KindOf[[16]byte]())
	assert.Equal(t, kindBytes, KindOf[struct{}]())
	assert.Equal(t, kindFloat64, KindOf[float64]())
	assert.Equal(t, KindOther, KindOf[struct{ boxed any }]())
	assert.Equal(t, KindOther, KindOf[[maxFields + 1]string]())
	assert.Equal(t, kindInterface, KindOf[any]())
	assert.LessOrEqual(t, kindFirstLayout, KindOf[struct{ s string }]())
	assert.LessOrEqual(t, kindFirstLayout, KindOf[struct{ a, _ int32 }]())
	assert.LessOrEqual(t, kindFirstLayout, KindOf[struct {
		a int8
		b int16
	}](), "padding may hold anything")
}

func TestEveryByteAndTheLengthAffectTheHash(t *testing.T) {
	hashes, count := map[uint64]bool{}, 0
	for n := range 150 {
		b := make([]byte, n)
		hashes[hashKey(string(b))] = true
		for i := range b {
			b[i] = 1
			hashes[hashKey(string(b))] = true
			b[i] = 0
		}
		count += n + 1
	}
	assert.Len(t, hashes, count)
}

// measureOccupancy returns the share of n buckets that n keys occupy. Chance gives 63%.
func measureOccupancy(hash func(i int) uint32) float64 {
	const n = 1 << 13
	buckets := map[uint32]bool{}
	for i := range n {
		buckets[hash(i)%n] = true
	}
	return float64(len(buckets)) / n
}

func TestRegularKeysAreDistributedEvenly(t *testing.T) {
	type member struct {
		name  string
		arity int
	}
	for seed := range uint64(8) {
		secret, text := NewSecret(seed, true), NewHasher[string](seed, true)
		for shift := range 51 {
			assert.Greater(t, measureOccupancy(func(i int) uint32 { return secret.HashWord(uint64(i) << shift) }), 0.6, "shift %d", shift)
		}
		for _, format := range []string{"%d", "key%d", "%016d", "%d_suffix", "/usr/lib/module/%d.so", "%048d", "%080d"} {
			assert.Greater(t, measureOccupancy(func(i int) uint32 { return Hash(&text, fmt.Sprintf(format, i)) }), 0.6, format)
		}
		for name, hash := range map[string]func(int) uint64{
			"pair":   func(i int) uint64 { return hashKey([2]int32{int32(i % 90), int32(i / 90)}) },
			"triple": func(i int) uint64 { return hashKey([3]int32{int32(i % 20), int32(i / 20 % 20), int32(i / 400)}) },
			"member": func(i int) uint64 { return hashKey(member{fmt.Sprint("f", i/50), i % 50}) },
			"float":  func(i int) uint64 { return hashKey(float64(i)) },
		} {
			assert.Greater(t, measureOccupancy(func(i int) uint32 { return secret.HashWord(hash(i)) }), 0.6, name)
		}
	}
}

func TestCloneKeyCopiesStrings(t *testing.T) {
	type key struct {
		n     int
		names [2]string
	}
	b := []byte("abc")
	clone := CloneKey(key{1, [2]string{View(b), View(b[1:])}})
	clear(b)
	assert.Equal(t, key{1, [2]string{"abc", "bc"}}, clone)
}

func digestKey[K comparable](key K) uint64 { return Digest(KindOf[K](), key, hashKey(key)) }

func TestDigestsAreEqualExactlyWhenKeysAre(t *testing.T) {
	type key struct {
		boxed any
		float float32
	}
	type first struct{}
	type second struct{}
	values := []any{
		nil, true, 7, int64(7), uint64(7), uint(7), 7.0, 2i, "s", new(int), first{}, second{},
		key{}, key{boxed: first{}}, key{boxed: second{}}, [2]any{nil, first{}}, [2]any{first{}, nil},
	}
	direct, nested := map[uint64]bool{}, map[uint64]bool{}
	for _, boxed := range values {
		a, b := key{boxed, 0}, key{boxed, float32(math.Copysign(0, -1))}
		assert.Equal(t, digestKey(a), digestKey(b))
		direct[digestKey(boxed)], nested[digestKey(a)] = true, true
	}
	assert.Len(t, direct, len(values))
	assert.Len(t, nested, len(values))
	assert.Equal(t, hashKey[any](0.0), hashKey[any](math.Copysign(0, -1)))
	assert.Panics(t, func() { hashKey(key{boxed: []int{}}) })
}

func TestHashesDoNotDependOnTheAddressOfAString(t *testing.T) {
	type member struct {
		name  string
		arity int
	}
	text := strings.Repeat("a", 10_000) // spans page boundaries
	getHashes := func(s string) [3]uint64 { return [3]uint64{hashKey(s), hashKey(member{s, 1}), hashKey[any](s)} }
	for n := range 2 * MaxShort {
		expected := getHashes(text[:n])
		for start := range len(text) - n {
			if getHashes(text[start:start+n]) != expected {
				t.Fatalf("length %d at offset %d", n, start)
			}
		}
	}
}

func TestReadWordAgreesWithAsWord(t *testing.T) {
	memory := [2]uint32{0x04030201, 0x08070605}
	p := unsafe.Pointer(&memory)
	assert.Equal(t, AsWord(memory), ReadWord(p, 8))
	assert.Equal(t, AsWord(*(*[4]byte)(p)), ReadWord(p, 4))
	assert.Equal(t, AsWord(*(*[2]byte)(p)), ReadWord(p, 2))
	assert.Equal(t, AsWord(*(*byte)(p)), ReadWord(p, 1))
}

func TestEveryByteOfALongStringIsCompared(t *testing.T) {
	for n := MaxShort; n < 80; n++ {
		s := strings.Repeat("a", n)
		assert.True(t, EqualLong(s, strings.Clone(s)))
		for i := range n {
			assert.False(t, EqualLong(s, s[:i]+"b"+s[i+1:]), "byte %d of %d", i, n)
		}
	}
}

func TestLayoutHashesEveryFieldAndNoPadding(t *testing.T) {
	type key struct {
		small int8
		wide  int64
		_     int32
		names [2]string
		id    [20]byte
	}
	variants := []key{
		{}, {small: 1}, {wide: 1}, {names: [2]string{"a", ""}}, {names: [2]string{"", "a"}}, {names: [2]string{"a\x00", ""}},
		{names: [2]string{strings.Repeat("a", 40), ""}}, {id: [20]byte{19: 1}},
	}
	hashes := map[uint64]bool{}
	for _, variant := range variants {
		hashes[hashKey(variant)] = true
	}
	assert.Len(t, hashes, len(variants))

	var dirty key
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&dirty)), 4)[1:], "\xff\xff\xff")
	assert.Equal(t, hashKey(key{}), processSecret.hashMemory(KindOf[key](), viewMemory(&dirty)))
}
