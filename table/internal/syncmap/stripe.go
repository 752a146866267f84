package syncmap

import (
	"math"
	"sync/atomic"
	"unsafe"
)

const (
	cacheLineSize = 64

	// GoldenRatio is 2^32/φ. Its multiples are evenly distributed and have no short cycle.
	GoldenRatio = 0x9e3779b9
)

// getStripe returns a number whose low bits differ between goroutines, from the address
// of the stack. Any number is correct, so it is harmless that stacks move.
func getStripe() uintptr {
	var local byte
	const minStackSize = 2048
	return uintptr(unsafe.Pointer(&local)) / minStackSize
}

// A lossyWord is a statistic that goroutines update without synchronization, in every
// build. No result depends on its value or on the order of its accesses, and Go's memory
// model guarantees that a racing load of one word returns a value that was stored.
// With sync/atomic here, the concurrent-reads benchmark takes 10% longer on go/types.
type lossyWord struct{ value uint32 }

//go:norace
func (w *lossyWord) load() uint32 { return w.value }

//go:norace
func (w *lossyWord) store(value uint32) { w.value = value }

// samplerStates are pseudorandom sequences that goroutines seldom share. Go has no
// goroutine-local state, and math/rand would take a third of a hit's time.
var samplerStates [1 << 10]struct {
	state lossyWord
	_     [cacheLineSize - 4]byte
}

// isSampled returns true for one call in period, which is a power of two.
func isSampled(period uint32) bool {
	state := &samplerStates[getStripe()%uintptr(len(samplerStates))].state
	next := state.load() + GoldenRatio
	state.store(next)
	return next <= math.MaxUint32/period
}

const counterStripeBits = 4

// A Counter is a sum to which goroutines add without sharing a cache line.
type Counter struct {
	stripes [1 << counterStripeBits]struct {
		_   [cacheLineSize - 8]byte
		sum atomic.Int64
	}
}

// Add adds delta.
func (c *Counter) Add(delta int64) { c.AddMasked(delta, math.MaxUint32) }

// AddMasked adds delta, and returns the new sum of the stripe that it used. With a stripeMask
// of 0 every goroutine uses one stripe, so the result does not depend on stack addresses.
func (c *Counter) AddMasked(delta int64, stripeMask uint32) int64 {
	return c.stripes[(uint32(getStripe())*GoldenRatio&stripeMask)>>(32-counterStripeBits)].sum.Add(delta)
}

// Sum returns the total, which may or may not include a concurrent Add.
func (c *Counter) Sum() (sum int64) {
	for i := range c.stripes {
		sum += c.stripes[i].sum.Load()
	}
	return sum
}
