package main

import (
	"context"
	"time"

	"github.com/selforg-go/selforg/table/cache"
)

// maxNumber keeps trial division to a million steps.
const maxNumber uint64 = 1e12

// newSlowLoader returns a lookup of prime factors that takes as long as a remote one would.
func newSlowLoader(delay time.Duration) cache.Loader[uint64, []uint64] {
	return func(ctx context.Context, n uint64) ([]uint64, error) {
		select {
		case <-time.After(delay):
			return computeFactors(n), nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func computeFactors(n uint64) (primes []uint64) {
	for divisor := uint64(2); divisor*divisor <= n; {
		if n%divisor == 0 {
			primes, n = append(primes, divisor), n/divisor
		} else {
			divisor++
		}
	}
	return append(primes, n)
}
