package table_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/selforg-go/selforg/table"
)

// deleteEvenKeys deletes the keys with an even index from start up to end, during a walk.
func deleteEvenKeys(subject container[string], keys []string, start, end int) {
	subject.First()
	for i := start; i < end; i += 2 {
		subject.Delete(keys[i])
	}
}

func TestReadersShareTheIndexOfOlderTombstones(t *testing.T) {
	const entryCount = 200
	forEachContainer(t, func(t *testing.T, subject container[string]) {
		keys := fillKeys(subject, entryCount)
		for _, end := range []int{entryCount / 2, entryCount} {
			if deleteEvenKeys(subject, keys, end-entryCount/2, end); end == entryCount {
				subject.Freeze()
			}
			runConcurrently(4, func(random *rand.Rand, _ int) {
				for _, half := range random.Perm(end / 2) {
					assert.Equal(t, newEntry(keys[2*half+1], 2*half+1, true), newEntry(subject.Next(keys[2*half])))
				}
				_, _, status := subject.FindNext(keys[entryCount])
				assert.Equal(t, table.NextUnknownKey, status)
			})
		}
	})
}

func TestInsertionDropsTheIndexOfOlderTombstones(t *testing.T) {
	forEachContainer(t, func(t *testing.T, subject container[string]) {
		keys := fillKeys(subject, 200)
		deleteEvenKeys(subject, keys, 0, 100)
		subject.Next(keys[0])
		subject.Set(keys[200], 200)
		deleteEvenKeys(subject, keys, 100, 200)
		_, _, status := subject.FindNext(keys[0])
		assert.Equal(t, table.NextUnknownKey, status)
		assert.Equal(t, newEntry(keys[101], 101, true), newEntry(subject.Next(keys[100])))
	})
}
