package table_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table"
)

// The sizes in this file are such that a quadratic implementation would take minutes.

func TestNextIsExactAfterMassDeletion(t *testing.T) {
	const count = 200_000
	for _, format := range []string{"%d", "%020d", "%070d"} {
		var subject stringTable
		getKey := func(i int) string { return fmt.Sprintf(format, i) }
		for i := range count {
			subject.Set(getKey(i), i)
		}
		for key, i, ok := subject.First(); ok; key, i, ok = subject.Next(key) {
			if i%10 != 9 {
				subject.Delete(key)
			}
		}
		for i := 0; i < count; i += 2 {
			requireEqual(t, newEntry(getKey(i/10*10+9), i/10*10+9, true), newEntry(subject.Next(getKey(i))))
			_, _, status := subject.FindNext(getKey(count + i))
			requireEqual(t, table.NextUnknownKey, status)
		}
		if testing.Short() {
			break
		}
	}
}

func TestNextDistinguishesDeletedKeysThatCollideUnderXXH64(t *testing.T) {
	forEachForm(t, func(t *testing.T, options ...table.Option) {
		subject := table.New[string, int](options...)
		for k := range 4 {
			subject.Set(getCollidingKey(k), k)
		}
		subject.Delete(getCollidingKey(0))
		subject.Delete(getCollidingKey(2))
		assert.Equal(t, newEntry(getCollidingKey(1), 1, true), newEntry(subject.Next(getCollidingKey(0))))
		assert.Equal(t, newEntry(getCollidingKey(3), 3, true), newEntry(subject.Next(getCollidingKey(2))))
		assert.Equal(t, testEntry[string]{}, newEntry(subject.Next(getCollidingKey(4))))
	})
}

func TestNestedWalksSkipNothing(t *testing.T) {
	forEachContainer(t, func(t *testing.T, subject container[string]) {
		keys := fillKeys(subject, 8)[:8]
		var visited []string
		for outer, i, ok := subject.First(); ok; outer, i, ok = subject.Next(outer) {
			visited = append(visited, outer)
			subject.Delete(outer)
			for inner, j, ok := subject.First(); ok; inner, j, ok = subject.Next(inner) {
				if i == 0 && j == 6 {
					subject.Delete(inner)
				}
			}
		}
		assert.Equal(t, slices.Delete(keys, 6, 7), visited)
	})
}

func TestDeletingBehindALiveEntryIsNotQuadratic(t *testing.T) {
	const count = 400_000
	var forward, backward table.Table[int, int]
	for i := range count {
		forward.Set(i, i)
		backward.Set(count-1-i, i)
	}
	for i := 1; i < count; i++ {
		for key := range forward.Keys() {
			if key != 0 {
				requireEqual(t, i, key)
				break
			}
		}
		for key := range backward.Backward() {
			if key != 0 {
				requireEqual(t, i, key)
				break
			}
		}
		requireEqual(t, newEntry(i, i, true), newEntry(forward.Next(0)))
		forward.Delete(i)
		backward.Delete(i)
	}
}

func TestClearCostFollowsTheInsertionsSinceTheLastClear(t *testing.T) {
	for _, rule := range []string{"hybrid", "count"} {
		subject := table.New[int, int](withRule(rule))
		for i := range 200_000 {
			subject.Set(i, i)
		}
		for i := range 200_000 {
			subject.Clear()
			subject.Set(i, i)
		}
		assert.LessOrEqual(t, subject.Buckets(), 64, "Clear visits every bucket")
		assert.NoError(t, subject.CheckInvariants())
	}
}

func TestIterateExistingEndsAlthoughEachStepInserts(t *testing.T) {
	forEachContainer(t, func(t *testing.T, subject container[string]) {
		keys := fillKeys(subject, 5)[:5]
		var visited []string
		for key := range subject.IterateExisting() {
			visited = append(visited, key)
			subject.GetOrInsert(key+strings.Repeat("+", subject.Len()), 0)
		}
		assert.Equal(t, keys, visited)
	})
}

func TestCursorSeesTheFirstInsertion(t *testing.T) {
	var subject stringTable
	cursor := subject.Cursor()
	assert.Equal(t, testEntry[string]{}, newEntry(cursor.Next()))
	subject.Set("a", 1)
	assert.Equal(t, newEntry("a", 1, true), newEntry(cursor.Next()))
}

func TestLinksSurviveTheNarrowingOfTheFilter(t *testing.T) {
	for _, options := range [][]table.Option{nil, {table.WithBuckets(30_000)}} {
		subject := table.New[int, int](options...)
		for i := range 70_000 { // past 65,535 slots, a link takes 8 bits of the filter
			subject.Set(i, i)
		}
		require.NoError(t, subject.CheckInvariants())
		subject.DeleteFunc(func(key, _ int) bool { return key%2 == 0 })
		subject.Shrink()
		assert.NoError(t, subject.CheckInvariants())
	}
}

func TestOperationsDuringAnIncrementalRehash(t *testing.T) {
	const rehashStart = 327_680 // the maximum for 2¹⁹ buckets
	base := table.New[int, int]()
	for i := range rehashStart - 10 {
		base.Set(i, i)
	}
	for name, interrupt := range map[string]func(*table.Table[int, int]) *table.Table[int, int]{
		"Get":    func(s *table.Table[int, int]) *table.Table[int, int] { s.Get(s.Len() - 1); return s },
		"Delete": func(s *table.Table[int, int]) *table.Table[int, int] { s.Delete(rehashStart - 1); return s },
		"Shrink": func(s *table.Table[int, int]) *table.Table[int, int] { s.Delete(rehashStart - 1); s.Shrink(); return s },
		"Grow":   func(s *table.Table[int, int]) *table.Table[int, int] { s.Grow(200_000); return s },
		"Clone":  (*table.Table[int, int]).Clone,
	} {
		subject := base.Clone()
		for i := subject.Len(); i < rehashStart+3_000; i++ {
			if subject.Set(i, i); i == rehashStart+300 {
				assert.Equal(t, 1<<19, subject.Buckets(), "the rehash is in progress")
				subject = interrupt(subject)
			}
		}
		assert.Equal(t, 1<<20, subject.Buckets(), name)
		assert.NoError(t, subject.CheckInvariants(), name)
	}
}

func TestCursorStaysWithItsEntriesWhenTheTableIsReassigned(t *testing.T) {
	subject, keys := newFilledTable(30)
	cursor := subject.Cursor()
	for range 20 {
		cursor.Next()
	}
	*subject = stringTable{}
	fillKeys(subject, 10)
	assert.Equal(t, newEntry(keys[20], 20, true), newEntry(cursor.Next()))
}
