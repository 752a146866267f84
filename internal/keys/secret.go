package keys

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"github.com/cespare/xxhash/v2"
)

// A Secret keys the hash functions of this package.
type Secret struct{ low, high uint64 }

// The secrets are drawn once per process. Containers can share them because most iterate in
// insertion order, and the concurrent ones split segments wherever keys accumulate, so
// copying one container into another in iteration order stays linear.
var (
	processSecret = Secret{rand.Uint64(), rand.Uint64()}
	maphashSeed   = maphash.MakeSeed()
)

// Odd constants with evenly distributed bits: the golden ratio and the two of SplitMix64.
const (
	goldenRatio = 0x9e3779b97f4a7c15
	splitMixA   = 0xbf58476d1ce4e5b9
	splitMixB   = 0x94d049bb133111eb
)

// NewSecret returns the Secret that is a function of seed alone if isSeeded is true, and
// otherwise the random Secret of the process.
func NewSecret(seed uint64, isSeeded bool) Secret {
	if !isSeeded {
		return processSecret
	}
	low := foldProduct(seed^goldenRatio, splitMixA)
	return Secret{low, foldProduct(low^splitMixA, splitMixB)}
}

func foldProduct(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

// finalizer spreads a folded product over its high bits. Without it, keys such as "key1"
// and "key2" are distributed badly under about one secret in twenty.
const finalizer = 0x7fb5d329

// Salt mixes s into w, or removes it again. It is the first step of hashing a string, so a node
// holds the salted form, and a lookup needs no other.
func (s *Secret) Salt(w Words) Words { return Words{w.Low ^ s.low, w.High ^ s.high} }

// Reduce returns the 32 bits of a result of [Hash64] that select a bucket. The key is not of [KindWord].
func Reduce(hash uint64) uint32 { return uint32(hash * finalizer >> 32) }

// HashSalted returns the hash that selects the bucket of a string, from its length and its salted Words.
func HashSalted(w Words, length uint64) uint32 {
	return uint32(foldProduct(w.Low+length, w.High) * finalizer >> 32)
}

// HashWord returns the hash that selects the bucket of an integer, or of a 64-bit hash.
func (s *Secret) HashWord(word uint64) uint32 {
	return uint32(foldProduct(word^s.low, goldenRatio) * finalizer >> 32)
}

// MixHash returns the hash that selects the bucket of a custom key, from the result of the user's function.
func MixHash(hash uint64) uint32 { return processSecret.HashWord(hash) }

// MaphashWords replaces [HashSalted] and [Secret.HashWord] in a container that has been flooded.
//
//go:noinline
func MaphashWords(w Words) uint32 { return uint32(maphash.Comparable(maphashSeed, w)) }

// MaphashString replaces [Secret.HashLong] in a container that has been flooded.
func MaphashString(text string) uint64 { return maphash.String(maphashSeed, text) }

// hashBlock hashes 16 bytes. The salt keeps equal blocks from cancelling out.
func (s *Secret) hashBlock(w Words, salt uint64) uint64 {
	return foldProduct(w.Low^s.low, w.High^(s.high+salt))
}

func (s *Secret) hashShort(w Words, length int) uint64 {
	return s.hashBlock(w, uint64(length)*goldenRatio)
}

// maxMedium is the maximum length of a string that is hashed by multiplication.
const maxMedium = 64

// HashLong hashes a string of at least 16 bytes. It uses XXH64 above 64 bytes, whose
// collisions can be computed, so the container needs a fallback against flooding.
func (s *Secret) HashLong(text string) uint64 {
	n := len(text)
	if uint(n-MaxShort) > maxMedium-MaxShort {
		return xxhash.Sum64String(text)
	}
	// The blocks may overlap.
	hash := s.hashBlock(readWords(text, 0), uint64(n)*goldenRatio) ^ s.hashBlock(readWords(text, n-16), splitMixA)
	if n > 32 {
		hash ^= s.hashBlock(readWords(text, 16), splitMixB) ^ s.hashBlock(readWords(text, n-32), 0)
	}
	return hash
}

// hashString hashes a string of any length. Its collisions depend on the secrets.
func (s *Secret) hashString(text string) uint64 {
	switch n := len(text); {
	case Loadable(text):
		return s.hashShort(Load(text), n)
	case n <= MaxShort:
		return s.hashShort(loadPortably(text), n)
	case n <= maxMedium:
		return s.HashLong(text)
	}
	return MaphashString(text)
}
