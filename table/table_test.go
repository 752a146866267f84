package table_test

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table"
)

func TestFloatKeysBehaveAsInAMap(t *testing.T) {
	forEachForm(t, func(t *testing.T, options ...table.Option) {
		subject := table.New[float64, int](options...)
		subject.Set(0, 1)
		subject.Set(math.Copysign(0, -1), 2)
		subject.Set(math.NaN(), 3)
		subject.Set(math.NaN(), 4)
		assert.Equal(t, result{}, newResult(subject.Get(math.NaN())))
		assert.False(t, subject.Delete(math.NaN()))
		assert.Equal(t, []int{2, 3, 4}, slices.Collect(subject.Values()))
		zero, _, _ := subject.First()
		assert.True(t, math.Signbit(zero), "Set replaces the key")

		clone := subject.Clone()
		clone.DeleteFunc(func(key float64, _ int) bool { return math.IsNaN(key) })
		assert.Equal(t, 1, clone.Len())
		_, _, status := clone.FindNext(math.NaN())
		assert.Equal(t, table.NextUnknownKey, status)
		yieldCount := 0
		for range subject.All() {
			yieldCount++
			subject.Clear()
		}
		assert.Equal(t, [2]int{1, 0}, [2]int{yieldCount, subject.Len()})
	})
}

func TestWriteReplacesAnEqualKeyInAnInterface(t *testing.T) {
	forEachForm(t, func(t *testing.T, options ...table.Option) {
		var hint table.Hint
		for name, write := range map[string]func(*table.Table[any, int], float64){
			"Set":         func(s *table.Table[any, int], key float64) { s.Set(key, 1) },
			"SetWithHint": func(s *table.Table[any, int], key float64) { s.SetWithHint(key, 1, &hint) },
			"Update":      func(s *table.Table[any, int], key float64) { s.Update(key, func(int, bool) int { return 1 }) },
		} {
			subject := table.New[any, int](options...)
			write(subject, 0)
			write(subject, math.Copysign(0, -1))
			keys := slices.Collect(subject.Keys())
			require.Len(t, keys, 1, name)
			assert.True(t, math.Signbit(keys[0].(float64)), name)
		}
	})
}

func TestUnhashableKeyPanicsAsInAMap(t *testing.T) {
	type pair struct {
		number float64
		boxed  any
	}
	filled, chained := table.New[any, int](), table.New[any, int](table.WithCapacity(100))
	filled.Set(nil, 1)
	for name, subject := range map[string]*table.Table[any, int]{"nil": nil, "zero": {}, "small": filled, "chained": chained} {
		for _, key := range []any{[]int{1}, pair{math.NaN(), []int{1}}, [2]any{math.NaN(), func() {}}} {
			for i, operation := range []func(){
				func() { subject.Get(key) }, func() { subject.Peek(key) }, func() { subject.GetWithHint(key, new(table.Hint)) },
				func() { subject.Delete(key) }, func() { subject.Next(key) }, func() { subject.Probes(key) },
			} {
				assert.Panics(t, operation, "%s table, operation %d", name, i)
			}
		}
	}
	assert.Panics(t, func() { filled.Set([]int{1}, 1) })
	filled.Set(2, 2)
	assert.Equal(t, map[any]int{nil: 1, 2: 2}, maps.Collect(filled.All()))
}

func TestPointerKeysAreComparedByAddress(t *testing.T) {
	forEachForm(t, func(t *testing.T, options ...table.Option) {
		subject, key := table.New[*int, int](options...), new(int)
		subject.Set(key, 1)
		assert.Equal(t, result{1, true}, newResult(subject.Get(key)))
		assert.Equal(t, result{}, newResult(subject.Get(new(int))))
		assert.Equal(t, result{}, newResult(subject.Get(nil)))
	})
}

func TestUpdateRefusesInsertionAndDeletion(t *testing.T) {
	forEachContainer(t, func(t *testing.T, subject container[string]) {
		subject.Set("a", 1)
		for _, key := range []string{"a", "absent"} {
			for name, misuse := range map[string]func(){
				"insert": func() { subject.Set("b", 2) }, "delete": func() { subject.Delete("a") },
				"clear": subject.Clear, "shrink": subject.Shrink, "freeze": subject.Freeze, "grow": func() { subject.Grow(500) },
				"panic": func() { panic("from the callback") },
			} {
				assert.Panics(t, func() { subject.Update(key, func(int, bool) int { misuse(); return 9 }) }, name)
				assert.Equal(t, map[string]int{"a": 1}, maps.Collect(subject.All()), name)
			}
		}
		subject.Update("b", func(int, bool) int { subject.Set("a", 3); return 2 })
		assert.Equal(t, map[string]int{"a": 3, "b": 2}, maps.Collect(subject.All()))
		assert.NoError(t, subject.CheckInvariants())
	})
}

func TestFrozenTableRefusesEveryWrite(t *testing.T) {
	forEachContainer(t, func(t *testing.T, subject container[string]) {
		keys := fillKeys(subject, 5)
		subject.Freeze()
		subject.Freeze()
		before := subject.Stats()
		for i, key := range keys {
			for j, write := range []func(){
				func() { subject.Set(key, -1) }, func() { subject.SetWithHint(key, -1, table.NewHint(uint32(i))) },
				func() { subject.GetOrInsert(key, -1) }, func() { subject.GetOrInsertPointer(key) },
				func() { subject.Update(key, func(int, bool) int { panic("the callback ran") }) },
				func() { subject.Delete(key) }, func() { subject.DeleteFunc(func(string, int) bool { return false }) },
				func() { subject.Grow(1) }, func() { subject.Configure() }, func() { subject.SetObserver(nil) },
				subject.Clear, subject.Shrink,
			} {
				assert.PanicsWithValue(t, "table: write to a frozen table", write, "key %d, write %d", i, j)
			}
			expected := result{}
			if i < 5 {
				expected = result{i, true}
			}
			assert.Equal(t, expected, newResult(subject.Get(key)))
			assert.Equal(t, expected, loadResult(subject.GetWithHint(key, new(table.Hint))))
		}
		assert.Equal(t, before, subject.Stats())
	})
}

func TestCloneOfAFrozenTableIsIndependent(t *testing.T) {
	forEachForm(t, func(t *testing.T, options ...table.Option) {
		subject, keys := newFilledTable(5, options...)
		subject.Freeze()
		clone := subject.Clone()
		clone.Set(keys[0], -1)
		clone.Get(keys[1])
		assert.Equal(t, [2]bool{true, false}, [2]bool{subject.Frozen(), clone.Frozen()})
		assert.Equal(t, result{0, true}, newResult(subject.Get(keys[0])))
		assert.Equal(t, subject.Stats().Accesses+2, clone.Stats().Accesses)
	})
}

func TestCloneHasItsOwnRuleState(t *testing.T) {
	subject := table.New[int, int](withRule("count"), table.WithBuckets(1))
	for _, key := range []int{1, 2, 3, 2, 2} {
		subject.GetOrInsert(key, 0)
	}
	clone := subject.Clone()
	for range 3 {
		clone.Get(3)
	}
	subject.Get(3)
	assert.Equal(t, []int{3, 2, 1}, clone.Chain(0))
	assert.Equal(t, []int{2, 3, 1}, subject.Chain(0))
}

func TestCopySharesTheEntries(t *testing.T) {
	for _, count := range []int{0, 1, 3, 8, 9, 100} {
		original, _ := newFilledTable(count)
		copied := *original
		keys := fillKeys(&copied, count+20)
		original.Delete(keys[0])
		assert.Equal(t, count+19, original.Len())
		assert.Equal(t, slices.Collect(original.Keys()), slices.Collect(copied.Keys()))

		custom := newWeakCustom()
		fillKeys(custom, count)
		copiedCustom := *custom
		fillKeys(&copiedCustom, count+20)
		assert.Equal(t, count+20, custom.Len())
	}
}

func TestNilTableReadsAsANilMap(t *testing.T) {
	for name, subject := range map[string]container[string]{"Table": (*stringTable)(nil), "Custom": (*table.Custom[string, int])(nil)} {
		assert.Equal(t, result{}, newResult(subject.Get("a")), name)
		assert.Equal(t, result{}, newResult(subject.Peek("a")), name)
		assert.Equal(t, result{}, newResult(subject.Probes("a")), name)
		assert.Equal(t, result{}, newResult(subject.GetAndDelete("a")), name)
		assert.Nil(t, subject.GetWithHint("a", new(table.Hint)), name)
		cursor := subject.Cursor()
		assert.Equal(t, [3]testEntry[string]{}, [3]testEntry[string]{newEntry(subject.First()), newEntry(subject.Next("a")), newEntry(cursor.Next())}, name)
		assert.Empty(t, maps.Collect(subject.All()), name)
		assert.Empty(t, maps.Collect(subject.IterateExisting()), name)
		assert.Empty(t, maps.Collect(subject.Backward()), name)
		assert.Zero(t, subject.Len()+subject.Buckets()+subject.Stats().Len, name)
		subject.Clear()
		subject.DeleteFunc(func(string, int) bool { return true })
		assert.Panics(t, func() { subject.Set("a", 1) }, name)
	}
}

func TestConfigureSetsTheOptionsOfAnEmptyTable(t *testing.T) {
	forEachContainer(t, func(t *testing.T, subject container[string]) {
		fillKeys(subject, 3)
		assert.PanicsWithValue(t, "table: Configure and Init require an empty table", func() { subject.Configure() })
		subject.DeleteFunc(func(string, int) bool { return true })
		subject.Configure(table.WithBuckets(1), withRule("count"))
		keys := fillKeys(subject, 20)
		subject.Get(keys[19])
		assert.Equal(t, append([]string{keys[19]}, keys[:19]...), subject.Chain(0))
		assert.NoError(t, subject.CheckInvariants())
	})
}

func TestObserverSeesEveryOperation(t *testing.T) {
	forEachContainer(t, func(t *testing.T, subject container[string]) {
		var (
			log  operationLog
			hint table.Hint
		)
		increment := func(n int, _ bool) int { return n + 1 }
		subject.SetObserver(&log)
		subject.SetWithHint("a", 1, &hint)
		subject.SetWithHint("a", 1, &hint)
		subject.GetWithHint("a", &hint)
		subject.GetWithHint("b", &hint)
		subject.Get("a")
		subject.Peek("a")
		subject.GetOrInsert("a", 1)
		subject.GetOrInsertPointer("b")
		subject.Update("b", increment)
		subject.Update("c", increment)
		subject.Delete("d")
		subject.DeleteFunc(func(key string, _ int) bool { return key == "b" })
		subject.Clear()
		subject.SetObserver(nil)
		subject.Set("a", 1)
		assert.Equal(t, "set a,set a,hit a,miss b,hit a,hit a,miss b,set b,hit b,set b,miss c,set c,delete d,delete b,clear", strings.Join(log, ","))
	})
}

func TestInvalidOptionPanicsWithTheRange(t *testing.T) {
	assert.PanicsWithValue(t, "table: WithBuckets(0): the value must be from 1 to 1073741824", func() { table.WithBuckets(0) })
	assert.Panics(t, func() { table.WithCapacity(-1) })
	assert.Panics(t, func() { table.WithMaxLoad(0) })
	assert.Panics(t, func() { table.WithMaxLoad(math.NaN()) })
	assert.Panics(t, func() { new(stringTable).Grow(-1) })
}

func TestHintedHitIsNotAnAccess(t *testing.T) {
	forEachForm(t, func(t *testing.T, options ...table.Option) {
		for _, create := range []func() container[string]{
			func() container[string] { return table.New[string, int](options...) },
			func() container[string] { return newWeakCustom(options...) },
		} {
			first, second, hint := create(), create(), new(table.Hint)
			keys := fillKeys(first, 6)
			fillKeys(second, 6)
			first.GetWithHint(keys[4], hint)
			assert.EqualValues(t, 7, first.Stats().Accesses, "the search that sets the hint")
			for _, subject := range []container[string]{first, second} { // only first holds the very same string
				before := subject.Stats()
				subject.SetWithHint(keys[4], 40, hint)
				*subject.GetWithHint(keys[4], hint) += 2
				assert.Equal(t, before, subject.Stats())
				assert.Equal(t, result{42, true}, newResult(subject.Peek(keys[4])))
			}
		}
	})
}

func TestConfigureKeepsTheCapacity(t *testing.T) {
	var subject stringTable
	subject.Grow(1_000)
	bucketCount := subject.Buckets()
	subject.Configure(table.WithMoveNew())
	assert.GreaterOrEqual(t, subject.Buckets(), bucketCount)
}
