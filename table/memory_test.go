package table_test

import (
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"

	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/table"
)

func TestEmptyTableAllocatesNothing(t *testing.T) {
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		var empty stringTable
		empty.Get("a")
		empty.Peek("a")
		empty.Delete("a")
		empty.Next("a")
		empty.Clear()
		empty.Shrink()
		for range empty.All() {
			t.Fail()
		}
	}))
}

func TestReadsAllocateNothing(t *testing.T) {
	forEachForm(t, func(t *testing.T, options ...table.Option) {
		names, _ := newFilledTable(5, options...)
		boxes, custom := table.New[any, int](options...), newWeakCustom(options...)
		long, prefix := strings.Repeat("long", 30), strings.Repeat("key", 1)
		names.Set(long, 10)
		boxes.Set("key1", 1)
		custom.Set("key1", 1)
		var hint table.Hint
		sum := 0
		assert.Zero(t, testing.AllocsPerRun(10, func() {
			onStack := [4]byte{'k', 'e', 'y', '1'}
			a, _ := table.GetBytes(names, onStack[:])
			b, _ := names.Get(prefix + "1") // the concatenation stays on the stack too
			c, _ := names.Peek(prefix + "1")
			d, _ := names.Get(long)
			e, _ := boxes.Get("key1")
			f, _ := custom.Get("key1")
			sum = a + b + c + d + e + f + *names.GetWithHint(prefix+"1", &hint)
			names.Delete(prefix + "absent")
			for _, value := range names.IterateExisting() {
				sum += value
			}
			for _, value := range names.Backward() {
				sum -= value
			}
		}))
		assert.Equal(t, 16, sum)
	})
}

func TestGrowPreventsLaterAllocations(t *testing.T) {
	_, names := newFilledTable(5_000)
	grown := new(stringTable)
	grown.Grow(100)
	grown.Grow(len(names))
	for _, subject := range []*stringTable{grown, table.New[string, int](table.WithCapacity(len(names)))} {
		assert.Zero(t, testing.AllocsPerRun(1, func() { // two runs, of which the second counts
			for _, key := range names[subject.Len():][:len(names)/2] {
				subject.Set(key, 0)
			}
		}))
	}
}

func TestSmallTableStaysSmallWithoutAllocating(t *testing.T) {
	for _, rule := range []string{"hybrid", "mtf", "static", "jump:0.5", "every:2"} {
		for _, subject := range []container[string]{table.New[string, int](withRule(rule)), newWeakCustom(withRule(rule))} {
			names := fillKeys(subject, 8)
			increment, isOdd := func(n int, _ bool) int { return n + 1 }, func(_ string, n int) bool { return n%2 == 1 }
			subject.DeleteFunc(isOdd)
			assert.Zero(t, testing.AllocsPerRun(20, func() {
				subject.Clear()
				for i := range 100 {
					subject.Delete(names[(i+8)%16])
					subject.Update(names[i%16], increment)
				}
			}), rule)
			assert.Equal(t, [2]int{8, 1}, [2]int{subject.Len(), subject.Buckets()}, rule)
		}
	}
}

func TestDeleteReleasesReferences(t *testing.T) {
	type blob [64]byte
	for _, size := range []int{0, 5, 100} { // in the first entries, and after each growth
		var subject table.Table[*blob, *blob]
		key, value := new(blob), new(blob)
		weakKey, weakValue := weak.Make(key), weak.Make(value)
		subject.Set(key, value)
		for range size {
			subject.Set(new(blob), nil)
		}
		subject.First()
		subject.Delete(key)
		runtime.GC()
		assert.Nil(t, weakKey.Value())
		assert.Nil(t, weakValue.Value())
		assert.Equal(t, size, subject.Len())
	}
}

// setTrackedKey stores a key of zero bytes, and returns a function that tells whether its buffer is alive.
func setTrackedKey(subject container[string], length int) (isAlive func() bool) {
	buffer := new([128]byte)
	subject.Set(keys.View(buffer[:length]), 1)
	pointer := weak.Make(buffer)
	return func() bool {
		runtime.GC()
		defer runtime.KeepAlive(subject)
		return pointer.Value() != nil
	}
}

func TestWritesReleaseTheBufferOfAStringKey(t *testing.T) {
	forEachForm(t, func(t *testing.T, options ...table.Option) {
		for name, release := range map[string]func(*stringTable, string){
			"Set":         func(s *stringTable, key string) { s.Set(key, 2) },
			"SetWithHint": func(s *stringTable, key string) { s.SetWithHint(key, 2, table.NewHint(3)) },
			"Update":      func(s *stringTable, key string) { s.Update(key, func(int, bool) int { return 2 }) },
			"Delete":      func(s *stringTable, key string) { s.Delete(key) },
			"Clear":       func(s *stringTable, _ string) { s.Clear() },
			"Delete after compaction": func(s *stringTable, key string) {
				s.DeleteFunc(func(other string, _ int) bool { return other != key })
				s.Grow(7)
				s.Shrink()
				s.Delete(key)
			},
		} {
			for _, length := range []int{5, 100} {
				subject, _ := newFilledTable(3, options...)
				isAlive := setTrackedKey(subject, length)
				assert.True(t, isAlive(), name)
				release(subject, string(make([]byte, length)))
				assert.False(t, isAlive(), name)
			}
		}
	})
}

func TestCustomKeepsADeletedKeyOnlyDuringAWalk(t *testing.T) {
	forEachForm(t, func(t *testing.T, options ...table.Option) {
		for name, endWalk := range map[string]func(container[string]){
			"Set": func(s container[string]) { s.Set("new", 1) }, "Grow": func(s container[string]) { s.Grow(0) },
			"Shrink": container[string].Shrink, "Clear": container[string].Clear,
		} {
			subject, key := newWeakCustom(options...), string(make([]byte, 5))
			isAlive := setTrackedKey(subject, len(key))
			subject.Delete(key)
			assert.False(t, isAlive(), name)

			isAlive = setTrackedKey(subject, len(key))
			subject.First()
			subject.Delete(key)
			assert.True(t, isAlive(), name)
			endWalk(subject)
			assert.False(t, isAlive(), name)
		}
	})
}

func TestChurnStaysBoundedAndShrinkReleasesMemory(t *testing.T) {
	before := measureLiveHeap()
	var subject table.Table[int, int]
	subject.Set(0, 0)
	abandoned := subject.Cursor()
	abandoned.Next()
	for i := range 500_000 {
		subject.Set(i, i)
		subject.Delete(i - 100)
	}
	assert.Less(t, measureLiveHeap()-before, 100_000)
	assert.Equal(t, newEntry(499_900, 499_900, true), newEntry(abandoned.Next()))

	for i := range 200_000 {
		subject.Set(i, i)
	}
	subject.DeleteFunc(func(key, _ int) bool { return key >= 10 })
	subject.Shrink()
	assert.Less(t, measureLiveHeap()-before, 100_000)
	assert.Equal(t, 10, subject.Len())
}
