package main

import (
	"fmt"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/puzpuzpuz/xsync/v4"

	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/symtab"
)

func listConcurrentSuites(sources []input.Source) []harness.Suite {
	sources = slices.Concat(selectSampleSources(sources), []input.Source{newZipfSource(100_000)})
	bestPeer := []string{harness.BestPeer}
	return []harness.Suite{{
		Name: "concurrent-reads", Description: "Concurrent, reads only",
		Peers: []string{"xsync", "sync.Map"},
		Rows:  listMixedRows(sources, 0),
	}, {
		Name: "concurrent-10", Description: "Concurrent, 10% writes",
		Peers: []string{"xsync"}, Rows: listMixedRows(sources, 10),
	}, {
		Name: "concurrent-50", Description: "Concurrent, 50% writes",
		Peers: []string{"xsync"}, Rows: listMixedRows(sources, 50),
	}, {
		Name: "concurrent-integer", Description: "Concurrent, Zipf integer keys",
		Peers: bestPeer, Rows: listConcurrentIntegerRows(),
	}, {
		Name: "concurrent-fill", Description: "Concurrent, filling from empty and deleting all",
		Peers: bestPeer, Rows: slices.Values([]harness.Row{
			{Name: "string/1000", Case: func() harness.Case { return newFillCase(input.GenerateSlice(input.MakeName, 0, 1_000)) }},
			{Name: "string/300000", Case: func() harness.Case { return newFillCase(input.GenerateSlice(input.MakeName, 0, 300_000)) }},
			{Name: "integer/300000", Case: func() harness.Case { return newFillCase(input.GenerateSlice(input.MakeScatteredInteger, 0, 300_000)) }},
		}),
	}, {
		Name: "concurrent-intern", Description: "interning from empty on 2 goroutines",
		Peers: bestPeer, Rows: listStreamRows(sources, newConcurrentInternCase),
	}}
}

func listMixedRows(sources []input.Source, writePercent int) iter.Seq[harness.Row] {
	return listParallelRows(sources, func(s input.Stream, goroutineCount int) harness.Case {
		return newMixedCase(s.Keys, s.Lexed, writePercent, goroutineCount)
	})
}

func listConcurrentIntegerRows() iter.Seq[harness.Row] {
	var rows []harness.Row
	for _, writePercent := range []int{0, 10, 50} {
		for goroutineCount := 1; goroutineCount <= 2; goroutineCount++ {
			rows = append(rows, harness.Row{Name: fmt.Sprintf("%d%%-writes/%d", writePercent, goroutineCount), Case: func() harness.Case {
				keys := input.GenerateSlice(input.MakeScatteredInteger, 0, 100_000)
				return newMixedCase(keys, input.SampleZipf(keys, 1_000_000), writePercent, goroutineCount)
			}})
		}
	}
	return slices.Values(rows)
}

// A mapAccess is a read or a write of one key.
type mapAccess[K comparable] struct {
	key   K
	write bool
}

// newMixedCase divides the accesses among the goroutines, and writePercent of them are writes.
func newMixedCase[K comparable](keys, accesses []K, writePercent, goroutineCount int) harness.Case {
	r := input.NewRandom(4)
	operations := input.GenerateSlice(func(i int) mapAccess[K] { return mapAccess[K]{accesses[i], r.IntN(100) < writePercent} }, 0, len(accesses))
	var (
		selforgMap table.Concurrent[K, int]
		xsyncMap   = xsync.NewMap[K, int]()
		syncMap    sync.Map
		total      atomic.Int64
	)
	// Each is filled separately, so that their entries are not interleaved in memory.
	for _, store := range []func(K, int){selforgMap.Store, xsyncMap.Store, func(key K, i int) { syncMap.Store(key, i) }} {
		for i, key := range keys {
			store(key, i)
		}
	}
	operationsPerWorker := len(operations) / goroutineCount
	newImplementation := func(name string, run func([]mapAccess[K]) int) harness.Implementation {
		return harness.Implementation{Name: name, Pass: harness.NewParallelPass(goroutineCount, func(worker int) {
			total.Add(int64(run(operations[worker*operationsPerWorker:][:operationsPerWorker])))
		})}
	}
	return harness.Case{OperationCount: operationsPerWorker * goroutineCount, Implementations: []harness.Implementation{
		newImplementation("selforg", func(operations []mapAccess[K]) (sum int) {
			for i, s := range operations {
				if s.write {
					selforgMap.Store(s.key, i)
				} else if value, ok := selforgMap.Load(s.key); ok {
					sum += value
				}
			}
			return sum
		}),
		newImplementation("xsync", func(operations []mapAccess[K]) (sum int) {
			for i, s := range operations {
				if s.write {
					xsyncMap.Store(s.key, i)
				} else if value, ok := xsyncMap.Load(s.key); ok {
					sum += value
				}
			}
			return sum
		}),
		newImplementation("sync.Map", func(operations []mapAccess[K]) (sum int) {
			for i, s := range operations {
				if s.write {
					syncMap.Store(s.key, i)
				} else if value, ok := syncMap.Load(s.key); ok {
					sum += value.(int)
				}
			}
			return sum
		}),
	}}
}

type mapWriter[K comparable] interface {
	Store(key K, value int)
	Delete(key K)
}

func newFillCase[K comparable](keys []K) harness.Case {
	newPass := func(newMap func() mapWriter[K]) func() {
		return func() {
			m := newMap()
			for i, key := range keys {
				m.Store(key, i)
			}
			for _, key := range keys {
				m.Delete(key)
			}
		}
	}
	return harness.Case{OperationCount: 2 * len(keys), Implementations: []harness.Implementation{
		{Name: "selforg", Pass: newPass(func() mapWriter[K] { return new(table.Concurrent[K, int]) })},
		{Name: "xsync", Pass: newPass(func() mapWriter[K] { return xsync.NewMap[K, int]() })},
	}}
}

func newConcurrentInternCase(s input.Stream) harness.Case {
	operationsPerWorker := len(s.Lexed) / 2
	var (
		interner *symtab.ConcurrentInterner
		peer     *xsyncInterner
	)
	return harness.Case{OperationCount: 2 * operationsPerWorker, Implementations: []harness.Implementation{
		{Name: "selforg", Setup: func() { interner = new(symtab.ConcurrentInterner) }, Pass: harness.NewParallelPass(2, func(worker int) {
			for _, name := range s.Lexed[worker*operationsPerWorker:][:operationsPerWorker] {
				interner.Intern(name)
			}
		})},
		{Name: "xsync", Setup: func() { peer = &xsyncInterner{ids: xsync.NewMap[string, uint32]()} }, Pass: harness.NewParallelPass(2, func(worker int) {
			for _, name := range s.Lexed[worker*operationsPerWorker:][:operationsPerWorker] {
				peer.intern(name)
			}
		})},
	}}
}
