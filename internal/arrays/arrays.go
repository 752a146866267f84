// Package arrays reallocates the large arrays of the containers.
package arrays

import "unsafe"

// Resize returns a new array of the given length that starts with the elements of old.
func Resize[E any](old []E, length int) []E {
	const chunkLength = 1 << 11
	resized := make([]E, length)
	for start := 0; start < len(old); start += chunkLength {
		copyChunk(resized[start:], old[start:min(start+chunkLength, len(old))])
	}
	return resized
}

// copyChunk is a call, at which the goroutine can be preempted. A copy cannot be, so a
// collection would stop every other goroutine until a large one had finished.
//
//go:noinline
func copyChunk[E any](target, source []E) { copy(target, source) }

// Reset returns a zeroed array of the given length, which reuses old if that has the capacity.
func Reset[E any](old []E, length int) []E {
	if length > cap(old) {
		old = make([]E, length)
	}
	// A new array is written too: a fresh page that is first read, and then written, faults twice.
	clear(old[:length])
	return old[:length]
}

// GetUnchecked returns &array[index] without a bounds check. The caller guarantees the bound.
func GetUnchecked[E any](array []E, index uint32) *E {
	return (*E)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(array)), uintptr(index)*unsafe.Sizeof(array[0])))
}
