package main

import (
	"runtime/debug"
	"slices"

	"github.com/puzpuzpuz/xsync/v4"

	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table"
)

const pauseEntryCount = 10_000_000

func newPauseSuite() harness.Suite {
	builtin := measurePauses("map", func() func(uint64) {
		m := map[uint64]int{}
		return func(key uint64) { m[key] = 0 }
	})
	xsyncMap := measurePauses("xsync", func() func(uint64) {
		m := xsync.NewMap[uint64, int]()
		return func(key uint64) { m.Store(key, 0) }
	})
	concurrent := measurePauses("selforg", func() func(uint64) {
		var c table.Concurrent[uint64, int]
		return func(key uint64) { c.Store(key, 0) }
	})
	newRow := func(name string, implementations ...harness.Implementation) harness.Row {
		return harness.Row{Name: name, Case: func() harness.Case { return harness.Case{Unit: "ms", Implementations: implementations} }}
	}
	return harness.Suite{
		Name: "pause", Description: "the longest single insert on the way to 10M integer keys",
		Peers: []string{harness.BestPeer},
		Rows: slices.Values([]harness.Row{
			newRow("table", measureTablePauses(0), builtin), newRow("table-after-grow", measureTablePauses(pauseEntryCount), builtin),
			newRow("concurrent", concurrent, xsyncMap), newRow("concurrent-uncollected", disableCollector(concurrent), disableCollector(xsyncMap)),
		}),
	}
}

// disableCollector measures an implementation with the collector off. During marking, the
// scheduler gives the collector whole time slices, which would be measured as pauses.
func disableCollector(c harness.Implementation) harness.Implementation {
	return harness.Implementation{Name: c.Name, Measure: func() float64 {
		defer debug.SetGCPercent(debug.SetGCPercent(-1))
		return c.Measure()
	}}
}

func measureTablePauses(capacity int) harness.Implementation {
	return measurePauses("selforg", func() func(uint64) {
		var t table.Table[uint64, int]
		t.Grow(capacity)
		return func(key uint64) { t.Set(key, 0) }
	})
}

func measurePauses(name string, newInserter func() func(key uint64)) harness.Implementation {
	return harness.Implementation{Name: name, Measure: func() float64 {
		insert := newInserter()
		return harness.MeasureLongestPause(pauseEntryCount, func(i int) { insert(input.MakeScatteredInteger(i)) })
	}}
}
