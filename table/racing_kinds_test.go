//go:build !race

package table_test

import (
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/selforg-go/selforg/table"
)

func checkRacingGets[K comparable](t *testing.T, getKey func(int) K) {
	const entryCount = 16
	subject := table.New[K, int](table.WithBuckets(1), withRule("mtf"))
	for i := range entryCount {
		subject.Set(getKey(i), i)
	}
	var errorCount atomic.Int64
	runConcurrently(4, func(random *rand.Rand, _ int) {
		for range 200_000 {
			i := random.IntN(entryCount)
			if value, found := subject.Get(getKey(i)); !found || value != i {
				errorCount.Add(1)
			}
		}
	})
	assert.Zero(t, errorCount.Load())
	assert.NoError(t, subject.CheckInvariants())
}

func TestRacingGetsFindWordsAndHashedKeys(t *testing.T) {
	t.Run("word", func(t *testing.T) { checkRacingGets(t, func(i int) int { return i }) })
	t.Run("hashed", func(t *testing.T) { checkRacingGets(t, func(i int) [2]int64 { return [2]int64{1, int64(i)} }) })
}
