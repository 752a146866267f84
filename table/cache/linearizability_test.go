package cache_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/assert"

	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/cache"
)

// A keyOperation runs on one key, and predicts its own result. A value of 0 stands for an absent key.
type keyOperation struct {
	run     func(c *cache.Cache[int, int], key, value int) (int, bool)
	predict func(current, value int) (result, next int, ok bool)
}

var keyOperations = []keyOperation{{
	func(c *cache.Cache[int, int], key, _ int) (int, bool) { return c.Get(key) },
	func(current, _ int) (int, int, bool) { return current, current, current != 0 },
}, {
	(*cache.Cache[int, int]).Swap,
	func(current, value int) (int, int, bool) { return current, value, current != 0 },
}, {
	(*cache.Cache[int, int]).SetIfAbsent,
	func(current, value int) (int, int, bool) {
		if current != 0 {
			value = current
		}
		return value, value, current == 0
	},
}, {
	func(c *cache.Cache[int, int], key, _ int) (int, bool) { return c.GetAndDelete(key) },
	func(current, _ int) (int, int, bool) { return current, 0, current != 0 },
}, {
	func(c *cache.Cache[int, int], key, _ int) (int, bool) {
		return c.Compute(key, func(old int, _ bool) (int, table.Action) {
			runtime.Gosched()
			return old + 1, table.Replace
		})
	},
	func(current, _ int) (int, int, bool) { return current + 1, current + 1, true },
}, {
	func(c *cache.Cache[int, int], key, value int) (int, bool) {
		return 0, c.Import(slices.Values([]cache.Entry[int, int]{{Key: key, Value: value}})) == 1
	},
	func(current, value int) (int, int, bool) {
		if current != 0 {
			value = current
		}
		return 0, value, current == 0
	},
}}

func TestCacheIsLinearizable(t *testing.T) {
	const callCount, keyCount = 1200, 8
	type call struct {
		operation     keyOperation
		value, result int
		ok            bool
	}
	c := newCache(t, cache.Options[int, int]{Capacity: 1 << 20, ExpireAfterAccess: time.Hour})
	var (
		clock     atomic.Int64
		group     sync.WaitGroup
		histories [keyCount][workerCount][]porcupine.Operation
	)
	for worker := range workerCount {
		group.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(worker)))
			for i := range callCount {
				c.Set(keyCount+worker*callCount+i, 1) // splits segments
				key := random.IntN(keyCount)
				k := call{operation: keyOperations[random.IntN(len(keyOperations))], value: 1 + random.IntN(100)}
				start := clock.Add(1)
				k.result, k.ok = k.operation.run(c, key, k.value)
				histories[key][worker] = append(histories[key][worker], porcupine.Operation{Input: k, Call: start, Return: clock.Add(1)})
			}
		})
	}
	group.Wait()
	register := porcupine.Model{
		Init: func() any { return 0 },
		Step: func(state, input, _ any) (bool, any) {
			k := input.(call)
			result, next, ok := k.operation.predict(state.(int), k.value)
			return result == k.result && ok == k.ok, next
		},
	}
	for key := range keyCount {
		assert.True(t, porcupine.CheckOperations(register, slices.Concat(histories[key][:]...)), "key %d", key)
	}
}
