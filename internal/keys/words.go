package keys

import (
	"encoding/binary"

	"github.com/selforg-go/selforg/internal/inline"
)

// MaxShort is the maximum length of a short string, which is one that fits in [Words].
const MaxShort = 16

// Words holds 16 bytes, little-endian. A short string is padded with zeros.
type Words struct{ Low, High uint64 }

// IsShort reports whether s is short and not empty.
func IsShort(s string) bool { return uint(len(s)-1) < MaxShort }

// WordsOf returns the Words of a short string.
func WordsOf(s string) Words {
	if Loadable(s) {
		return Load(s)
	}
	return loadPortably(s)
}

// loadPortably returns the Words of a short string, and reads no byte outside it.
func loadPortably(s string) Words {
	b, n := viewBytes(s), uint(len(s))
	switch {
	case n >= 8:
		return Words{binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[n-8:]) >> (8 * (MaxShort - n))}
	case n >= 4:
		last := uint64(binary.LittleEndian.Uint32(b[n-4:]))
		return Words{Low: uint64(binary.LittleEndian.Uint32(b)) | last<<(8*(n-4)&63)}
	case n > 0:
		return Words{Low: uint64(b[0]) | uint64(b[n/2])<<(8*(n/2)&63) | uint64(b[n-1])<<(8*(n-1)&63)}
	}
	return Words{}
}

// lengthTable has two rows, indexed by the length of a short string: the masks that select its
// bytes in Low and in High. One table needs one address register.
var lengthTable = func() (table [2 * lengthCount]uint64) {
	const ones = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"
	for n := range lengthCount {
		mask := loadPortably(ones[:n])
		table[n], table[lengthCount+n] = mask.Low, mask.High
	}
	return table
}()

const lengthCount = MaxShort + 1

// EqualLong reports whether a and b, which have the same length of at least 16 bytes, are equal.
func EqualLong(a, b string) bool {
	return inline.Value4(func() bool {
		n := len(b)
		if GetPointer(a) == GetPointer(b) {
			return true
		} else if uint(n-MaxShort) > maxMedium-MaxShort {
			return a == b
		}
		difference := compareBlocks(a, b, 0) | compareBlocks(a, b, n-16) // the blocks may overlap
		if n > 32 {
			difference |= compareBlocks(a, b, 16) | compareBlocks(a, b, n-32)
		}
		return difference == 0
	})
}

// compareBlocks returns 0 if a and b have the same 16 bytes at offset.
func compareBlocks(a, b string, offset int) uint64 {
	x, y := viewBlock(a, offset), viewBlock(b, offset)
	return (binary.NativeEndian.Uint64(x[:]) ^ binary.NativeEndian.Uint64(y[:])) | (binary.NativeEndian.Uint64(x[8:]) ^ binary.NativeEndian.Uint64(y[8:]))
}

// SampleString combines the length and three bytes of s. Samples distinguish most
// strings more cheaply than hashes, but are easy to make collide, so they suit only
// filters and lists of bounded length.
func SampleString(s string) uint64 {
	n := len(s)
	if n == 0 {
		return 0
	}
	return uint64(n) + 8*readByte(s, 0) + (readByte(s, n>>1)+8*readByte(s, n-1))<<8
}

// Spread moves the differences between samples or words into the high bits of the result.
func Spread(word uint64) uint32 { return uint32(word * goldenRatio >> 32) }

// Fingerprint reduces a result of [Spread], or a hash, to 6 bits.
func Fingerprint(hash uint32) uint32 { return hash >> 26 }
