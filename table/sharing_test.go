package table_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/selforg-go/selforg/table"
)

// countWrongResults makes random lookups in a table that fillKeys has filled.
func countWrongResults(random *rand.Rand, keys []string, lookupCount int, lookUp func(string) (int, bool)) (wrongCount int) {
	for range lookupCount {
		i := random.IntN(len(keys) * 5 / 8)
		if value, found := lookUp(keys[i]); found != (i < len(keys)/2) || found && value != i {
			wrongCount++
		}
	}
	return wrongCount
}

func TestFrozenTableAndSharedHintsAreRaceFree(t *testing.T) {
	forEachContainer(t, func(t *testing.T, subject container[string]) {
		var hint table.Hint
		keys := fillKeys(subject, 7)
		subject.Freeze()
		runConcurrently(4, func(random *rand.Rand, _ int) {
			subject.Freeze()
			subject.Next(keys[0])
			assert.Zero(t, countWrongResults(random, keys, 2_000, subject.Get))
			own, _ := newFilledTable(7)
			assert.Zero(t, countWrongResults(random, keys, 2_000, func(key string) (int, bool) {
				own.SetWithHint(keys[3], 3, &hint)
				hinted := loadResult(subject.GetWithHint(key, &hint))
				return hinted.value, hinted.found
			}))
		})
	})
}

func TestReadersThatDoNotWriteAreRaceFree(t *testing.T) {
	forEachContainer(t, func(t *testing.T, subject container[string]) {
		keys := fillKeys(subject, 7)
		subject.Delete(keys[6])
		runConcurrently(4, func(random *rand.Rand, _ int) {
			for key, i := range subject.IterateExisting() {
				assert.Equal(t, result{i, true}, newResult(subject.Peek(keys[i])))
				subject.Next(key)
				subject.Next(keys[6])
				subject.Probes(keys[random.IntN(len(keys))])
			}
			switch subject := subject.(type) {
			case *stringTable:
				subject.Prefetch(keys)
				assert.Equal(t, 6, subject.Clone().Len())
			case *table.Custom[string, int]:
				subject.Prefetch(keys)
				assert.Equal(t, 6, subject.Clone().Len())
			}
			assert.Equal(t, 6, subject.Stats().Len)
		})
	})
}
