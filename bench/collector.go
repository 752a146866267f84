package main

import (
	"runtime"
	"slices"
	"time"

	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
)

func newCollectorSuite() harness.Suite {
	return harness.Suite{
		Name: "collector", Description: "one garbage collection with 5M live string keys",
		Peers: []string{"map"}, Rows: slices.Values([]harness.Row{{Name: "table", Case: newCollectorCase}}),
	}
}

func newCollectorCase() harness.Case {
	keys := input.CopyStrings(input.GenerateSlice(input.MakeName, 0, 5_000_000))
	benchmark := newFactoryCase(listMapFactories[string, int]()[:3], 1, func(m mapFactory[string, int]) harness.Implementation {
		return harness.Implementation{Measure: func() float64 {
			s := m.createFilled(keys)
			durationWithTable := timeCollection()
			runtime.KeepAlive(s)
			return durationWithTable - timeCollection()
		}}
	})
	benchmark.Unit = "ms"
	return benchmark
}

func timeCollection() float64 {
	runtime.GC()
	start := time.Now()
	runtime.GC()
	return time.Since(start).Seconds() * 1000
}
