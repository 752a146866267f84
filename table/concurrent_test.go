package table_test

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"
	"weak"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/table"
)

func newConcurrentTable(t *testing.T, rule string, load float64) *table.Concurrent[int, int] {
	c, err := table.NewConcurrent[int, int](table.WithRule(adapt.MustParse(rule)), table.WithMaxLoad(load))
	require.NoError(t, err)
	return c
}

// A call is one operation on one key. Stored values are never 0, which stands for absent.
type concurrentCall struct{ method, key, old, value int }

// The methods of a concurrentCall. The other numbers below concurrentMethodCount are Load.
const (
	swapMethod = iota
	loadOrStoreMethod
	loadAndDeleteMethod
	compareAndSwapMethod
	compareAndDeleteMethod
	computeMethod
	failingComputeMethod
	deleteFuncMethod
	concurrentMethodCount = 12
)

func (call concurrentCall) runOn(c *table.Concurrent[int, int]) concurrentResult {
	switch call.method {
	case swapMethod:
		return newConcurrentResult(c.Swap(call.key, call.value))
	case loadOrStoreMethod:
		return newConcurrentResult(c.LoadOrStore(call.key, call.value))
	case loadAndDeleteMethod:
		return newConcurrentResult(c.LoadAndDelete(call.key))
	case compareAndSwapMethod:
		return concurrentResult{found: c.CompareAndSwap(call.key, call.old, call.value)}
	case compareAndDeleteMethod:
		return concurrentResult{found: c.CompareAndDelete(call.key, call.old)}
	case computeMethod:
		return newConcurrentResult(c.Compute(call.key, func(old int, _ bool) (int, table.Action) { return old%3 + 1, table.Replace }))
	case failingComputeMethod:
		value, loaded, _ := c.LoadOrTryCompute(call.key, func() (int, error) { return call.value, errors.ErrUnsupported })
		return concurrentResult{value, loaded}
	case deleteFuncMethod:
		return concurrentResult{found: c.DeleteFunc(func(key, value int) bool { return key == call.key && value == call.old }) > 0}
	}
	return newConcurrentResult(c.Load(call.key))
}

// predictResult returns the expected result for a key whose value is current, and its next value.
func (call concurrentCall) predictResult(current int) (concurrentResult, int) {
	loaded := concurrentResult{current, current != 0}
	switch {
	case call.method == swapMethod:
		return loaded, call.value
	case call.method == loadOrStoreMethod && current == 0:
		return concurrentResult{call.value, false}, call.value
	case call.method == loadAndDeleteMethod:
		return loaded, 0
	case call.method == compareAndSwapMethod && current == call.old:
		return concurrentResult{found: true}, call.value
	case (call.method == compareAndDeleteMethod || call.method == deleteFuncMethod) && current == call.old:
		return concurrentResult{found: true}, 0
	case call.method == compareAndSwapMethod, call.method == compareAndDeleteMethod, call.method == deleteFuncMethod:
		return concurrentResult{}, current
	case call.method == computeMethod:
		return concurrentResult{current%3 + 1, true}, current%3 + 1
	}
	return loaded, current
}

func TestConcurrentIsLinearizable(t *testing.T) {
	const workerCount, callCount, hotKeyCount = 4, 1000, 24
	register := porcupine.Model{
		Init: func() any { return 0 },
		Step: func(state, input, output any) (bool, any) {
			expected, next := input.(concurrentCall).predictResult(state.(int))
			return expected == output.(concurrentResult), next
		},
	}
	// A high load forces relinks, and a low one a split every few insertions.
	for _, load := range []float64{8, 1.0 / 32} {
		c := newConcurrentTable(t, "mtf", load)
		var clock atomic.Int64
		var histories [workerCount][hotKeyCount][]porcupine.Operation
		runConcurrentWorkers(workerCount, func(random *rand.Rand, worker int) {
			for i := range callCount {
				// Other keys are inserted and then deleted, which splits and merges segments.
				if otherKey := hotKeyCount + worker*callCount + i%100; i/100%2 == 0 {
					c.Store(otherKey, 1)
				} else {
					c.Delete(otherKey)
				}
				call := concurrentCall{random.IntN(concurrentMethodCount), random.IntN(hotKeyCount), random.IntN(3) + 1, random.IntN(3) + 1}
				start := clock.Add(1)
				output := call.runOn(c)
				histories[worker][call.key] = append(histories[worker][call.key],
					porcupine.Operation{ClientId: worker, Input: call, Call: start, Output: output, Return: clock.Add(1)})
				if i%8 == 0 {
					runtime.Gosched()
				}
			}
		})
		for key := range hotKeyCount {
			var history []porcupine.Operation
			for worker := range workerCount {
				history = append(history, histories[worker][key]...)
			}
			assert.Equal(t, porcupine.Ok, porcupine.CheckOperationsTimeout(register, history, time.Minute), "key %d", key)
		}
	}
}

func TestConcurrentRelinksAndSplitsCauseNoFalseMiss(t *testing.T) {
	for _, rule := range []string{"mtf", "transpose"} {
		c := newConcurrentTable(t, rule, 8)
		const stableCount = 1500
		for key := range stableCount {
			c.Store(key, key)
		}
		runConcurrentWorkers(4, func(random *rand.Rand, worker int) {
			for i := range 40_000 {
				if worker == 0 {
					c.Store(stableCount+i, i)
					c.Delete(stableCount + i/2)
				} else if key := random.IntN(stableCount); newConcurrentResult(c.Load(key)) != (concurrentResult{key, true}) {
					t.Errorf("%s: key %d was missed", rule, key)
				}
			}
		})
		assert.Equal(t, stableCount+20_000, c.Len())
		assert.Equal(t, c.Len(), c.Stats().Len)
	}
}

func TestConcurrentRangeYieldsEachKeyOnceAcrossSplits(t *testing.T) {
	var c table.Concurrent[int, int]
	for key := range 1000 {
		c.Store(key, 0)
	}
	seen := map[int]int{}
	for key := range c.All() {
		if seen[key]++; key < 1000 {
			for i := range 10 {
				c.Store(1000+10*key+i, 0)
			}
		}
	}
	for key := range 1000 {
		require.Equal(t, 1, seen[key])
	}
	for _, yieldCount := range seen {
		require.Equal(t, 1, yieldCount)
	}
	c.Clear()
	assert.Empty(t, maps.Collect(c.All()))
	assert.Zero(t, c.Len())
}

func TestPanickingCallbackLeavesConcurrentUsable(t *testing.T) {
	var c table.Concurrent[string, any]
	c.Store("slice", []int{1})
	assert.Panics(t, func() { c.LoadOrCompute("a", func() any { panic("no") }) })
	assert.Panics(t, func() { c.Compute("a", func(any, bool) (any, table.Action) { panic("no") }) })
	assert.Panics(t, func() { c.CompareAndSwap("slice", []int{1}, 2) })
	assert.Panics(t, func() { c.DeleteFunc(func(string, any) bool { panic("no") }) })
	assert.PanicsWithValue(t, "table: Concurrent.Compute: invalid Action 7; return Replace, Remove or Keep", func() {
		c.Compute("slice", func(any, bool) (any, table.Action) { return 1, 7 })
	})
	c.Store("a", 1)
	assert.Equal(t, map[string]any{"slice": []int{1}, "a": 1}, maps.Collect(c.All()))
}

func TestConcurrentLoadDoesNotWaitForACallback(t *testing.T) {
	var c table.Concurrent[int, int]
	c.Store(1, 1)
	c.Compute(1, func(int, bool) (int, table.Action) {
		for range 1000 {
			require.Equal(t, concurrentResult{1, true}, newConcurrentResult(c.Load(1)))
			require.Equal(t, concurrentResult{}, newConcurrentResult(c.Load(2)))
		}
		return 0, table.Remove
	})
	assert.Zero(t, c.Len())
}

func TestConcurrentLoadOrComputeComputesOnce(t *testing.T) {
	var c table.Concurrent[int, int]
	var computed atomic.Int64
	runConcurrentWorkers(4, func(*rand.Rand, int) {
		for key := range 2000 {
			value, _ := c.LoadOrCompute(key, func() int { computed.Add(1); return -key })
			assert.Equal(t, -key, value)
		}
	})
	assert.EqualValues(t, 2000, computed.Load())
}

func TestConcurrentRejectsUnsupportedOptions(t *testing.T) {
	for _, rule := range []string{"count", "auto", "pos:2", "bitner:5", "hybrid:0.4:100000"} {
		_, err := table.NewConcurrent[int, int](table.WithRule(adapt.MustParse(rule)))
		require.ErrorContains(t, err, "use mtf, transpose, static, or hybrid", rule)
	}
	for _, option := range []table.Option{table.WithBuckets(4), table.WithMoveNew()} {
		_, err := table.NewConcurrent[int, int](option)
		require.Error(t, err)
	}
	for _, rule := range []string{"hybrid", "hybrid:0.3:50", "mtf", "transpose", "static"} {
		newConcurrentTable(t, rule, 1)
	}
}

// concurrentPair has the size and the alignment of one word, but is stored a field at a time.
type concurrentPair struct {
	_         [0]func()
	low, high int32
}

func TestConcurrentLoadNeverSeesTornValue(t *testing.T) {
	var c table.Concurrent[int, concurrentPair]
	c.Store(0, concurrentPair{})
	runConcurrentWorkers(2, func(_ *rand.Rand, worker int) {
		for i := range int32(200_000) {
			if worker == 0 {
				c.Store(0, concurrentPair{low: i, high: i})
			} else if value, _ := c.Load(0); value.low != value.high {
				t.Errorf("loaded %v", value)
				return
			}
		}
	})
	assert.Positive(t, testing.AllocsPerRun(10, func() { c.Store(0, concurrentPair{}) }), "it gets a new node")
}

func TestConcurrentClearRemovesOnlyEarlierWrites(t *testing.T) {
	c := newConcurrentTable(t, "mtf", 1.0/32)
	var started, finished atomic.Int64
	runConcurrentWorkers(3, func(_ *rand.Rand, worker int) {
		for i := range 20_000 {
			if worker == 0 && i%500 == 0 {
				started.Add(1)
				c.Clear()
				finished.Add(1)
			}
			key, before := 3*i+worker, finished.Load()
			c.Store(key, 1)
			if _, found := c.Load(key); !found && started.Load() == before {
				t.Errorf("key %d was lost with no Clear", key)
			}
		}
	})
	assert.Len(t, maps.Collect(c.All()), c.Len())
}

func TestConcurrentMergesCauseNoFalseMissOrRepeatedKey(t *testing.T) {
	const stableCount, transientCount = 20, 1000
	c := newConcurrentTable(t, "mtf", 1.0/16)
	for key := range stableCount {
		c.Store(key, key)
	}
	var runningWriters atomic.Int32
	runningWriters.Store(2)
	runConcurrentWorkers(4, func(random *rand.Rand, worker int) {
		if worker < 2 {
			defer runningWriters.Add(-1)
			for i := range 16 * transientCount {
				if key := -1 - worker*transientCount - i%transientCount; i/transientCount%2 == 0 {
					c.Store(key, 0)
				} else {
					c.Delete(key)
				}
			}
			return
		}
		for runningWriters.Load() > 0 {
			yieldCounts := map[int]int{}
			for key := range c.All() {
				yieldCounts[key]++
				if stableKey := random.IntN(stableCount); newConcurrentResult(c.Load(stableKey)) != (concurrentResult{stableKey, true}) {
					t.Errorf("key %d was missed", stableKey)
				}
				if yieldCounts[key] > 1 {
					t.Errorf("key %d was yielded twice", key)
				}
			}
			for key := range stableCount {
				assert.Equal(t, 1, yieldCounts[key])
			}
		}
	})
	assert.Equal(t, stableCount, c.Len())
	assert.Equal(t, stableCount, c.Stats().Len)
}

func TestConcurrentShrinksWhenEmptied(t *testing.T) {
	const entryCount = 20_000
	for name, removeAll := range map[string]func(*table.Concurrent[int, int]){
		"DeleteFunc": func(c *table.Concurrent[int, int]) {
			assert.Equal(t, entryCount, c.DeleteFunc(func(int, int) bool { return true }))
		},
		"Delete in a loop": func(c *table.Concurrent[int, int]) {
			for key := range c.All() {
				c.Delete(key)
			}
		},
	} {
		var c table.Concurrent[int, int]
		for key := range entryCount {
			c.Store(key, key)
		}
		removeAll(&c)
		assert.Zero(t, c.Len(), name)
		assert.Equal(t, 256, c.Stats().Buckets, name)
	}
}

func TestConcurrentRetainsRequestedCapacity(t *testing.T) {
	c, err := table.NewConcurrent[int, int](table.WithCapacity(10_000))
	require.NoError(t, err)
	expected := c.Stats().Buckets
	c.Store(1, 1)
	c.Delete(1)
	assert.Equal(t, expected, c.Stats().Buckets)
}

func TestConcurrentLoadOrTryComputeStoresOnlyOnSuccess(t *testing.T) {
	var c table.Concurrent[int, int]
	_, _, err := c.LoadOrTryCompute(1, func() (int, error) { return 2, errors.ErrUnsupported })
	require.ErrorIs(t, err, errors.ErrUnsupported)
	for _, expectedLoaded := range []bool{false, true} {
		value, loaded, err := c.LoadOrTryCompute(1, func() (int, error) { return 3, nil })
		require.NoError(t, err)
		assert.Equal(t, concurrentResult{3, expectedLoaded}, concurrentResult{value, loaded})
	}
}

func TestConcurrentHandlesInterfaceKeysAsAMapDoes(t *testing.T) {
	var c table.Concurrent[any, int]
	assert.Panics(t, func() { c.Load([]int{}) })
	assert.Panics(t, func() { c.Store([]int{}, 1) })
	c.Store(math.NaN(), 1)
	c.Store(math.NaN(), 1)
	assert.Equal(t, 2, c.DeleteFunc(func(any, int) bool { return true }))

	c.Store(0.0, 1)
	c.Store(math.Copysign(0, -1), 2)
	assert.Equal(t, 1, c.Len())
	for key := range c.All() {
		assert.True(t, math.Signbit(key.(float64)), "Store replaces the key")
	}
}

func TestConcurrentOverwriteReleasesOldKey(t *testing.T) {
	type structKey struct{ name string }
	for _, length := range []int{0, 3, 30, 100} {
		var (
			byString table.Concurrent[string, *int]
			byStruct table.Concurrent[structKey, int]
		)
		buffer, key := strings.Repeat("k", 1000), strings.Repeat("k", length)
		pointer := weak.Make(unsafe.StringData(buffer))
		byString.Store(buffer[:length], nil)
		byStruct.Store(structKey{buffer[:length]}, 1)
		byString.Store(key, &length)
		byStruct.Store(structKey{key}, 2)
		runtime.GC()
		assert.Nil(t, pointer.Value(), "length %d", length)
		assert.Equal(t, map[string]*int{key: &length}, maps.Collect(byString.All()))
		assert.Equal(t, 1, byStruct.Len())
	}
}

func TestConcurrentOverwriteInPlaceIsRaceFree(t *testing.T) {
	var c table.Concurrent[string, *int]
	for _, key := range []string{"short", strings.Repeat("long", 10)} {
		c.Store(key, new(1))
		runConcurrentWorkers(2, func(_ *rand.Rand, worker int) {
			for range 2000 {
				if worker == 0 {
					c.Store(strings.Clone(key), new(1))
					continue
				}
				value, _ := c.Load(key)
				assert.Equal(t, 2, *value+*maps.Collect(c.All())[key])
			}
		})
		value := new(1)
		assert.Zero(t, testing.AllocsPerRun(10, func() { c.Store(key, value) }))
	}
}

type concurrentResult struct {
	value int
	found bool
}

func newConcurrentResult(value int, found bool) concurrentResult {
	return concurrentResult{value, found}
}

func runConcurrentWorkers(workerCount int, work func(random *rand.Rand, worker int)) {
	var group sync.WaitGroup
	for worker := range workerCount {
		group.Go(func() { work(rand.New(rand.NewPCG(1, uint64(worker))), worker) })
	}
	group.Wait()
}
