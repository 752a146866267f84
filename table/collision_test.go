package table_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table"
)

// A boxedKey has the same hash for int64(n) and uint64(n), because hash/maphash omits dynamic types.
type boxedKey struct{ content any }

// checkHitMovesItsOwnKey requires that first and second have the same hash.
func checkHitMovesItsOwnKey[K comparable](t *testing.T, first, second K, options ...table.Option) {
	subject := table.New[K, int](append(options, withRule("mtf"))...)
	subject.Set(first, 1)
	subject.Set(second, 2)
	require.Equal(t, result{2, true}, newResult(subject.Probes(second)))
	require.Equal(t, result{2, true}, newResult(subject.Get(second)))
	assert.Equal(t, result{1, true}, newResult(subject.Probes(second)), "position after a hit under mtf")
	assert.EqualValues(t, 3, subject.Stats().Accesses)
}

func TestHitMovesItsOwnKeyAmongEqualHashes(t *testing.T) {
	forEachForm(t, func(t *testing.T, options ...table.Option) {
		t.Run("struct", func(t *testing.T) { checkHitMovesItsOwnKey(t, boxedKey{int64(1)}, boxedKey{uint64(1)}, options...) })
		t.Run("string", func(t *testing.T) { checkHitMovesItsOwnKey(t, getCollidingKey(0), getCollidingKey(1), options...) })
	})
}

func TestUpdateOfAnAbsentKeyWithAnEqualHashIsOneAccess(t *testing.T) {
	subject := table.New[string, int](table.WithCapacity(100))
	subject.Set(getCollidingKey(0), 0)
	subject.Update(getCollidingKey(1), func(int, bool) int { return 1 })
	assert.EqualValues(t, 2, subject.Stats().Accesses)
}
