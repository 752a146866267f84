package main

import (
	"fmt"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
)

// A cacheWorkload is the work of a cache row.
type cacheWorkload int

const (
	hitsOnly   cacheWorkload = iota // Get, with capacity for every key
	getThenSet                      // Get, then Set on a miss, with capacity for a tenth of the keys
)

const cacheKeyCount = 100_000

func listCacheSuites(sources []input.Source) []harness.Suite {
	sources = slices.Concat(selectSampleSources(sources), []input.Source{newZipfSource(cacheKeyCount)})
	return []harness.Suite{{
		Name: "cache-hits", Description: "the cache, hits only",
		Peers: []string{harness.BestPeer}, Rows: listCacheRows(sources, listCacheFactories(hashString), hitsOnly),
	}, {
		Name: "cache-idle", Description: "the cache, hits only, with expiry after access",
		Peers: []string{"otter"}, Rows: listCacheRows(sources, listIdleCacheFactories(), hitsOnly),
	}, {
		Name: "cache-mixed", Description: "the cache, Get then Set on a miss, at 10% of the distinct keys",
		Peers: []string{harness.BestPeer}, Rows: listCacheRows(sources, listCacheFactories(hashString), getThenSet),
	}, {
		Name: "cache-integer", Description: "the cache, Zipf integer keys",
		Peers: []string{harness.BestPeer}, Rows: listCacheIntegerRows(),
	}, {
		Name: "cache-memory", Description: "bytes per entry of uint64 to uint64, at 100,000 entries",
		Peers: []string{"otter"}, Rows: slices.Values([]harness.Row{
			{Name: "filled", Case: func() harness.Case { return newCacheMemoryCase(cacheKeyCount) }},
			{Name: "churned", Case: func() harness.Case { return newCacheMemoryCase(10 * cacheKeyCount) }},
		}),
	}, {
		Name: "cache-pause", Description: "the longest single Set on the way to 10M integer keys",
		Peers: []string{"otter"}, Rows: slices.Values([]harness.Row{
			{Name: "integer", Case: newCachePauseCase},
			{Name: "integer-uncollected", Case: func() harness.Case {
				benchmark := newCachePauseCase()
				benchmark.Implementations = []harness.Implementation{disableCollector(benchmark.Implementations[0]), disableCollector(benchmark.Implementations[1])}
				return benchmark
			}},
		}),
	}}
}

func listCacheRows(sources []input.Source, factories []cacheFactory[string], workload cacheWorkload) iter.Seq[harness.Row] {
	return listParallelRows(sources, func(s input.Stream, goroutineCount int) harness.Case {
		return newCacheCase(factories, s.Keys, s.Lexed, workload, goroutineCount)
	})
}

func listCacheIntegerRows() iter.Seq[harness.Row] {
	var rows []harness.Row
	for workload, name := range []string{hitsOnly: "hits", getThenSet: "mixed"} {
		for goroutineCount := 1; goroutineCount <= 2; goroutineCount++ {
			rows = append(rows, harness.Row{Name: fmt.Sprintf("%s/%d", name, goroutineCount), Case: func() harness.Case {
				keys := input.GenerateSlice(input.MakeScatteredInteger, 0, cacheKeyCount)
				return newCacheCase(listCacheFactories(hashWord), keys, input.SampleZipf(keys, 1_000_000), cacheWorkload(workload), goroutineCount)
			}})
		}
	}
	return slices.Values(rows)
}

// cacheClosers stop the goroutines of the last row's caches.
var cacheClosers []func()

// newCacheCase divides the accesses among the goroutines. Every cache is called through
// the same two function values, so each pays the same for them.
func newCacheCase[K cacheKey](factories []cacheFactory[K], keys, accesses []K, workload cacheWorkload, goroutineCount int) harness.Case {
	closeCaches()
	capacity := max(len(keys)/10, 1)
	if workload == hitsOnly {
		capacity = 2 * len(keys) // a sharded peer evicts before it is full
	}
	operationsPerWorker := len(accesses) / goroutineCount
	benchmark := harness.Case{OperationCount: operationsPerWorker * goroutineCount}
	var total atomic.Uint64
	for _, factory := range factories {
		c := factory.create(capacity)
		c.fillKeys(len(keys), func(i int) K { return keys[i] })
		benchmark.Implementations = append(benchmark.Implementations, harness.Implementation{Name: factory.name, Setup: c.flushWrites, Pass: harness.NewParallelPass(goroutineCount, func(worker int) {
			total.Add(c.runAccesses(accesses[worker*operationsPerWorker:][:operationsPerWorker]))
		})})
	}
	return benchmark
}

func closeCaches() {
	for _, stop := range cacheClosers {
		stop()
	}
	cacheClosers = nil
}

// fillKeys sets n keys, slowly enough that a peer with a write buffer drops none.
func (c cacheAdapter[K]) fillKeys(n int, key func(int) K) {
	for i := range n {
		if c.set(key(i), 1); i%1000 == 0 || i == n-1 {
			c.flushWrites()
		}
	}
}

func (c cacheAdapter[K]) runAccesses(accesses []K) (sum uint64) {
	for _, key := range accesses {
		value, ok := c.get(key)
		if !ok {
			c.set(key, 1)
		}
		sum += value
	}
	return sum
}

// newCacheMemoryCase measures caches that have been given writeCount distinct keys.
func newCacheMemoryCase(writeCount int) harness.Case {
	benchmark := harness.Case{Unit: "B"}
	for _, factory := range listCacheFactories(hashWord) {
		closeCaches()
		bytes := harness.MeasureRetainedBytes(func() cacheAdapter[uint64] {
			c := factory.create(cacheKeyCount)
			c.fillKeys(writeCount, input.MakeScatteredInteger)
			return c
		})
		benchmark.Implementations = append(benchmark.Implementations, newConstantMeasurement(factory.name, bytes/cacheKeyCount))
	}
	closeCaches()
	return benchmark
}

func newCachePauseCase() harness.Case {
	benchmark := harness.Case{Unit: "ms"}
	for _, factory := range listCacheFactories(hashWord)[:2] {
		benchmark.Implementations = append(benchmark.Implementations, harness.Implementation{Name: factory.name, Measure: func() float64 {
			defer closeCaches()
			c := factory.create(pauseEntryCount)
			return harness.MeasureLongestPause(pauseEntryCount, func(i int) { c.set(input.MakeScatteredInteger(i), 1) })
		}})
	}
	return benchmark
}
