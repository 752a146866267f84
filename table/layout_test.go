package table_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table"
)

// checkLayout compares a Table[K, V] with a map, through growth, compaction and Shrink.
func checkLayout[K, V comparable](t *testing.T, getKey func(int) K, getValue func(int) V) {
	random := rand.New(rand.NewPCG(1, 2))
	subject, expected := new(table.Table[K, V]), map[K]V{}
	for _, keyCount := range []int{2, 8, 200} {
		for step := range 8 * keyCount {
			key := getKey(random.IntN(keyCount))
			expectedValue, isPresent := expected[key]
			value, found := subject.Get(key)
			requireEqual(t, isPresent, found)
			requireEqual(t, expectedValue, value)
			var hint table.Hint
			requireEqual(t, isPresent, subject.GetWithHint(key, &hint) != nil)
			requireEqual(t, subject.PeekPointer(key), subject.GetWithHint(key, &hint))
			if random.IntN(3) > 0 {
				expected[key] = getValue(step)
				subject.Set(key, expected[key])
			} else if delete(expected, key); subject.Delete(key) {
				_, _, status := subject.FindNext(key)
				requireEqual(t, true, status != table.NextUnknownKey)
			}
		}
		subject = subject.Clone()
		subject.Shrink()
		require.NoError(t, subject.CheckInvariants())
		require.True(t, maps.Equal(expected, maps.Collect(subject.All())))
	}
}

func checkKeyLayout[K comparable](t *testing.T, getKey func(int) K) {
	t.Run(fmt.Sprintf("%T", *new(K)), func(t *testing.T) {
		checkLayout(t, getKey, func(int) struct{} { return struct{}{} })
		checkLayout(t, getKey, func(i int) [5]byte { return [5]byte{0: 0xff, 4: byte(i)} })
		checkLayout(t, getKey, func(i int) *int { return &i })
	})
}

func TestNodesOfEverySizeAndAlignment(t *testing.T) {
	type name string
	checkKeyLayout(t, func(int) struct{} { return struct{}{} })
	checkKeyLayout(t, func(i int) int8 { return int8(-i) })
	checkKeyLayout(t, func(i int) [2]byte { return [2]byte{byte(i % 16), byte(i / 16)} })
	checkKeyLayout(t, func(i int) [3]byte { return [3]byte{0: byte(i % 16), 2: byte(i / 16)} })
	checkKeyLayout(t, func(i int) int32 { return int32(-i) << 12 })
	checkKeyLayout(t, func(i int) [8]byte { return [8]byte{0: byte(i % 16), 7: byte(i / 16)} })
	checkKeyLayout(t, func(i int) name { return name(strings.Repeat("x", i)) })
}
