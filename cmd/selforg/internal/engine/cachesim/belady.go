// Package cachesim counts the hits of caches on a trace of dense IDs, from a cold
// start, with entries of one size and an insertion after each miss.
package cachesim

import (
	"context"
	"math/bits"
)

// cancelCheckInterval is the number of accesses between two checks of the context.
const cancelCheckInterval = 1 << 14

// NextAccesses holds, for each access of a trace, the index of the next access to the
// same key, or 0 if there is none.
type NextAccesses []uint32

// FindNextAccesses returns the NextAccesses of a trace whose ids are below distinct.
func FindNextAccesses(ids []uint32, distinct int) NextAccesses {
	future, next := make(NextAccesses, len(ids)), make([]uint32, distinct)
	for i := len(ids) - 1; i >= 0; i-- {
		future[i], next[ids[i]] = next[ids[i]], uint32(i)
	}
	return future
}

// CountBeladyHits returns the hits of the cache that evicts the key whose next access is
// farthest in the future. No cache that admits every key has more.
func (f NextAccesses) CountBeladyHits(ctx context.Context, capacity int) (hits int64, err error) {
	// A cached key is known only by the index of its next access. A key that has
	// none is evicted first, so its entry counts as free.
	cached, free := newBitTree(len(f)), capacity
	for now, next := range f {
		if now%cancelCheckInterval == 0 && ctx.Err() != nil {
			return 0, ctx.Err()
		}
		switch {
		case cached.remove(uint32(now)):
			hits++
		case free > 0:
			free--
		default:
			cached.remove(cached.findMax())
		}
		if next == 0 {
			free++
		} else {
			cached.add(next)
		}
	}
	return hits, nil
}

// A bitTree is a set of numbers. Level 0 has a bit for each, every other level has
// a bit for each word below it that is not zero, and the last level is one word.
type bitTree [][]uint64

func newBitTree(size int) (t bitTree) {
	for {
		size = size/64 + 1
		if t = append(t, make([]uint64, size)); size == 1 {
			return t
		}
	}
}

func (t bitTree) add(n uint32) {
	for _, level := range t {
		level[n/64] |= 1 << (n % 64)
		n /= 64
	}
}

// remove reports whether n was in the set.
func (t bitTree) remove(n uint32) bool {
	if t[0][n/64]&(1<<(n%64)) == 0 {
		return false
	}
	for _, level := range t {
		if level[n/64] &^= 1 << (n % 64); level[n/64] != 0 {
			break
		}
		n /= 64
	}
	return true
}

// findMax returns the largest number. The set must not be empty.
func (t bitTree) findMax() (n uint32) {
	for i := len(t) - 1; i >= 0; i-- {
		n = n*64 + uint32(bits.Len64(t[i][n])-1)
	}
	return n
}
