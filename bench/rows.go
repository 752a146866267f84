package main

import (
	"fmt"
	"iter"
	"slices"

	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
)

// minPassLength is the number of operations at which the branch predictor cannot memorize a pass.
const minPassLength = 200_000

// sink keeps the compiler from eliminating the measured work.
var sink int //nolint:unused // it is only ever written

// A variant is an implementation whose pass returns a checksum of its results.
type variant struct {
	name string
	run  func() int
}

// newCheckedCase times the variants. It first runs each once, and exits if their checksums differ.
func newCheckedCase(operationCount int, variants ...variant) harness.Case {
	benchmark := harness.Case{OperationCount: operationCount}
	var expected int
	for i, v := range variants {
		checksum := v.run()
		if i == 0 {
			expected = checksum
		}
		checkChecksum(v.name, checksum, expected)
		benchmark.Implementations = append(benchmark.Implementations, harness.Implementation{Name: v.name, Pass: func() { sink += v.run() }})
	}
	return benchmark
}

func checkChecksum(name string, actual, expected int) {
	if actual != expected {
		exitOnError(fmt.Errorf("the implementations disagree: %s has checksum %d, expected %d", name, actual, expected))
	}
}

// newMapComparison is newCheckedCase for selforg and Go's map.
func newMapComparison(operationCount int, runSelforg, runMap func() int) harness.Case {
	return newCheckedCase(operationCount, variant{"selforg", runSelforg}, variant{"map", runMap})
}

// newConstantMeasurement reports a figure that is the same in every round.
func newConstantMeasurement(name string, value float64) harness.Implementation {
	return harness.Implementation{Name: name, Measure: func() float64 { return value }}
}

func newStreamRow(name string, source input.Source, newCase func(input.Stream) harness.Case) harness.Row {
	return harness.Row{Name: name, Case: func() harness.Case { return newCase(unwrapResult(source.Load())) }}
}

func listStreamRows(sources []input.Source, newCase func(input.Stream) harness.Case) iter.Seq[harness.Row] {
	var rows []harness.Row
	for _, source := range sources {
		rows = append(rows, newStreamRow(source.Name, source, newCase))
	}
	return slices.Values(rows)
}

// listParallelRows returns a row per source with 1 goroutine, and one with 2.
func listParallelRows(sources []input.Source, newCase func(s input.Stream, goroutineCount int) harness.Case) iter.Seq[harness.Row] {
	var rows []harness.Row
	for _, source := range sources {
		for goroutineCount := 1; goroutineCount <= 2; goroutineCount++ {
			rows = append(rows, newStreamRow(fmt.Sprintf("%s/%d", source.Name, goroutineCount), source, func(s input.Stream) harness.Case {
				return newCase(s, goroutineCount)
			}))
		}
	}
	return slices.Values(rows)
}

// selectSampleSources returns the first and last GOROOT streams, and those given with -dir.
func selectSampleSources(sources []input.Source) []input.Source {
	return slices.Concat(sources[:1], sources[input.GorootSourceCount-1:])
}
