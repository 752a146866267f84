//go:build !amd64 || purego || race

package relaxed

import "sync/atomic"

// Load reads a word that another goroutine may be storing.
func Load(word *uint32) uint32 { return atomic.LoadUint32(word) }

// Store writes a word that another goroutine may be loading.
func Store(word *uint32, value uint32) { atomic.StoreUint32(word, value) }

// Load64 is [Load] for 64 bits, which must be aligned.
func Load64(word *uint64) uint64 { return atomic.LoadUint64(word) }

// Store64 is [Store] for 64 bits, which must be aligned.
func Store64(word *uint64, value uint64) { atomic.StoreUint64(word, value) }
