package table_test

import (
	"errors"
	"hash/maphash"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table"
)

func TestCustomKeepsItsFirstKeyAndSurvivesPanics(t *testing.T) {
	forEachForm(t, func(t *testing.T, options ...table.Option) {
		subject := table.NewCustom[string, int](func(key string) uint64 { return uint64(len(key)) }, func(a, b string) bool {
			if b == "BOOM" {
				panic("from equal")
			}
			return strings.EqualFold(a, b)
		}, options...)
		subject.Set("Boom", 1)
		subject.Set("boom", 2)
		assert.Panics(t, func() { subject.Set("BOOM", 3) })
		assert.Panics(t, func() { subject.Delete("BOOM") })
		subject.Set("other", 4)
		assert.Equal(t, []string{"Boom", "other"}, slices.Collect(subject.Keys()))
		assert.Equal(t, []int{2, 4}, slices.Collect(subject.Values()))
	})
}

func TestCustomTakesAHasher(t *testing.T) {
	var zero table.CustomOf[string, int, caseInsensitive]
	var initialized table.Custom[string, int]
	initialized.Init(func(key string) uint64 { return uint64(len(key)) }, strings.EqualFold)
	for name, subject := range map[string]container[string]{
		"zero value": &zero, "Init": &initialized, "constructor": table.NewCustomWithHasher[string, int](caseInsensitive{}),
	} {
		assert.Equal(t, result{}, newResult(subject.Get("KEY1")), name)
		for i, key := range fillKeys(subject, 30)[:30] {
			assert.Equal(t, result{i, true}, newResult(subject.Get(strings.ToUpper(key))), name)
			assert.Equal(t, result{i, true}, loadResult(subject.GetWithHint(strings.ToUpper(key), table.NewHint(uint32(i)))), name)
		}
	}
}

func TestZeroCustomPanicsWithWhatToCall(t *testing.T) {
	const message = "table: this Custom has no hash and equality; call NewCustom, NewCustomWithHasher or Init"
	var subject table.Custom[string, int]
	assert.PanicsWithValue(t, message, func() { subject.Get("a") })
	assert.PanicsWithValue(t, message, func() { subject.Set("a", 1) })
	assert.Zero(t, subject.Len())
	assert.Panics(t, func() { newWeakCustom().Init(func(string) uint64 { return 0 }, strings.EqualFold) }, "a copy would keep the old functions")
	assert.PanicsWithValue(t, "table.Custom: hash and equal must be non-nil", func() { table.NewCustom[string, int](nil, nil) })
	assert.Panics(t, func() { table.NewCustomWithHasher[string, int](maphash.Hasher[string](nil)) })
}

func TestFallibleEqualityReturnsItsError(t *testing.T) {
	errIncomparable := errors.New("incomparable")
	equal := func(a, b string) (bool, error) {
		if b == "bad" {
			return false, errIncomparable
		}
		return a == b, nil
	}
	for _, count := range []int{5, 30} {
		var subject table.Custom[string, int]
		_, keys := newFilledTable(count)
		for i, key := range keys[:count] {
			require.NoError(t, subject.SetWithHash(key, i, uint64(i%2), equal))
		}
		before := subject.Stats()
		_, getErr := subject.GetWithHash("bad", 0, equal)
		_, _, insertErr := subject.GetOrInsertWithHash("bad", 0, equal)
		_, _, deleteErr := subject.DeleteWithHash("bad", 0, equal)
		_, _, _, nextErr := subject.FindNextWithHash("bad", 0, equal)
		for _, err := range []error{getErr, insertErr, deleteErr, nextErr, subject.SetWithHash("bad", 1, 0, equal)} {
			require.ErrorIs(t, err, errIncomparable)
		}
		assert.Equal(t, before, subject.Stats())

		pointer, found, err := subject.GetOrInsertWithHash(keys[3], 1, equal)
		require.NoError(t, err)
		assert.Equal(t, result{3, true}, result{*pointer, found})
		subject.First()
		for _, i := range []int{2, 0} {
			value, found, err := subject.DeleteWithHash(keys[i], 0, equal)
			require.NoError(t, err)
			assert.Equal(t, result{i, true}, result{value, found})
		}
		next, _, _, err := subject.FindNextWithHash(keys[2], 0, equal)
		require.NoError(t, err)
		assert.Equal(t, keys[3], next)
		pointer, err = subject.GetWithHash(keys[2], 0, equal)
		require.NoError(t, err)
		assert.Nil(t, pointer)
	}
}
