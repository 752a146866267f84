// Package simon models key usage: the Simon-Yule process of Kim's
// dissertation (1990), the urn and Markov models that it is compared with, and the
// expected cost of a list under the process.
//
// A [Generator], an [Urn] and a [Markov] chain are each a [Source] of keys. Each
// takes constant time per access, and the same seed gives the same keys.
package simon

import (
	"fmt"
	"iter"
	"math/bits"
	"math/rand/v2"
)

// A Source is an infinite stream of accesses to keys numbered from 0. The sources
// of this package are not safe for concurrent use.
type Source interface {
	// Next returns the key of the next access.
	Next() int
}

// Take yields the next n keys of source.
func Take(source Source, n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for range n {
			if !yield(source.Next()) {
				return
			}
		}
	}
}

func isProbability(x float64) bool { return x >= 0 && x <= 1 }

func checkProbability(name string, x float64) error {
	if !isProbability(x) {
		return fmt.Errorf("%s must be a number from 0 to 1, not %v", name, x)
	}
	return nil
}

func checkInteger(name string, n, minimum, maximum int) error {
	if n < minimum || n > maximum {
		return fmt.Errorf("%s must be an integer from %d to %d, not %d", name, minimum, maximum, n)
	}
	return nil
}

// randomSource is a PCG without rand.Rand, whose interface call is slow and whose IntN
// returns other values on 32-bit platforms.
type randomSource struct{ rand.PCG }

// newRandomSource mixes seed and stream, since PCG's first outputs are correlated for small
// seeds.
func newRandomSource(seed, stream uint64) (r randomSource) {
	r.Seed((seed+1)*0x9e3779b97f4a7c15, (stream+1)*0xd1342543de82ef95^seed)
	return r
}

// drawBernoulli returns true with probability p.
func (r *randomSource) drawBernoulli(p float64) bool {
	return float64(int64(r.Uint64()>>11))*0x1p-53 < p
}

// drawIndex returns a number from 0 to n-1, with a bias of at most n/2^64.
func (r *randomSource) drawIndex(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}
