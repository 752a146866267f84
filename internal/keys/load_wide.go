//go:build (amd64 || arm64) && !android && !purego && !race && !asan && !msan

package keys

import "unsafe"

// This file reads past the end of a string, which is outside the rules of package unsafe.
// It is sound on these processors because memory is protected per page, the read stays
// within the string's page, and the extra bytes are masked off. Android is excluded because
// its memory tagging protects smaller units. The wide load avoids a branch on the length,
// which is unpredictable for real identifiers.

// minPageSize divides the page size of every supported system.
const minPageSize = 4096

// Loadable reports whether [Load] accepts s. It implies [IsShort].
func Loadable(s string) bool {
	return uint(len(s)-1) < MaxShort && (uint32(uintptr(unsafe.Pointer(unsafe.StringData(s))))+MaxShort)&(minPageSize-MaxShort) != 0
}

// Load returns the Words of a string that is [Loadable].
//
//go:nocheckptr
func Load(s string) Words {
	wide, masks := (*Words)(unsafe.Pointer(unsafe.StringData(s))), (*[lengthCount + 1]uint64)(unsafe.Add(unsafe.Pointer(&lengthTable), len(s)*8))
	return Words{wide.Low & masks[0], wide.High & masks[lengthCount]}
}
