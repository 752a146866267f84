package main

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table"
)

const maxSmallMemorySize = 64

func newMemorySuite() harness.Suite {
	return harness.Suite{
		Name: "memory", Description: "live bytes of string to int: per entry over 61 sizes from 1,000 to 1M, and at every size from 1 to 64",
		Peers: []string{"map"}, Rows: slices.Values([]harness.Row{
			{Name: "string", Case: newLargeMemoryCase},
			{Name: "string/1-64/mean", Case: newMeanMemoryRatioCase},
			{Name: "string/1-64/worst", Case: newWorstMemoryRatioCase},
		}),
	}
}

func newLargeMemoryCase() harness.Case {
	const stepCount = 60
	keys := input.GenerateSlice(input.MakeName, 0, 1_000_000)
	benchmark := harness.Case{Unit: "B"}
	for _, factory := range listMapFactories[string, int]()[:3] {
		var sum float64
		for step := range stepCount + 1 {
			sum += factory.measureBytesPerEntry(keys[:int(1_000*math.Pow(1_000, float64(step)/stepCount))])
		}
		benchmark.Implementations = append(benchmark.Implementations, newConstantMeasurement(factory.name, sum/(stepCount+1)))
	}
	return benchmark
}

// getSmallMemoryRatios measures once for both rows.
var getSmallMemoryRatios = sync.OnceValue(measureSmallMemoryRatios)

// measureSmallMemoryRatios returns a Table's live bytes over a map's, for each size from 1 up.
func measureSmallMemoryRatios() []float64 {
	const containerCount = 2_000 // enough that the runtime's own allocations do not matter
	return input.GenerateSlice(func(size int) float64 {
		keySets := slices.Repeat([][]string{input.GenerateSlice(input.MakeName, 0, size)}, containerCount)
		return measureContainers(keySets, func(tables []table.Table[string, int], keySets [][]string) int {
			return fillAndReadTables(tables, keySets, nil)
		}) / measureContainers(keySets, fillAndReadMaps)
	}, 1, maxSmallMemorySize+1)
}

// measureContainers returns the live bytes of one container per key set, without the keys' text.
func measureContainers[C any](keySets [][]string, fill func([]C, [][]string) int) float64 {
	defer runtime.KeepAlive(keySets) // or its release would be subtracted
	return harness.MeasureRetainedBytes(func() []C {
		containers := make([]C, len(keySets))
		fill(containers, keySets)
		return containers
	})
}

func newMeanMemoryRatioCase() harness.Case {
	var sum float64
	for _, ratio := range getSmallMemoryRatios() {
		sum += ratio
	}
	return newMemoryRatioCase("times a map's bytes", sum/maxSmallMemorySize)
}

func newWorstMemoryRatioCase() harness.Case {
	ratios := getSmallMemoryRatios()
	worst := slices.Max(ratios)
	return newMemoryRatioCase(fmt.Sprintf("times a map's bytes, at size %d", slices.Index(ratios, worst)+1), worst)
}

func newMemoryRatioCase(unit string, ratio float64) harness.Case {
	return harness.Case{Unit: unit, Implementations: []harness.Implementation{
		newConstantMeasurement("selforg", ratio), newConstantMeasurement("map", 1),
	}}
}
