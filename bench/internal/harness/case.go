// Package harness times implementations in turn within one run, so that changes in the
// machine's speed cancel out of their ratios.
package harness

import (
	"math"
	"runtime"
	"slices"
	"time"
)

// An Implementation is one way to do a row's work.
type Implementation struct {
	Name  string
	Setup func() // untimed, before each pass; may be nil
	Pass  func() // does the row's operations once

	// Measure replaces timing, for figures such as bytes. Lower is better.
	Measure func() float64
}

// A Case is the work of one row.
type Case struct {
	OperationCount  int              // in one pass
	Unit            string           // of Measure; timed rows are in ns per operation
	Implementations []Implementation // selforg first
}

// A Score is one implementation's result.
type Score struct {
	Name  string
	Value float64 // the median over the rounds
	Ratio float64 // the median of its value over selforg's in the same round
}

// minSampleDuration is long enough to include the collector's share of a pass.
const minSampleDuration = 25 * time.Millisecond

// Run gives each implementation one sample per round, in an order that rotates.
func (c Case) Run(rounds int) []Score {
	n := len(c.Implementations)
	samples := make([][]float64, n)
	for round := range rounds + 1 { // the first warms up
		for offset := range n {
			i := (round + offset) % n
			if value := c.takeSample(c.Implementations[i]); round > 0 {
				samples[i] = append(samples[i], value)
			}
		}
	}
	scores := make([]Score, n)
	for i, values := range samples {
		ratios := make([]float64, rounds)
		for round, value := range values {
			ratios[round] = value / samples[0][round]
		}
		scores[i] = Score{c.Implementations[i].Name, computeMedian(values), computeMedian(ratios)}
	}
	return scores
}

func (c Case) takeSample(implementation Implementation) float64 {
	if implementation.Measure != nil {
		return implementation.Measure()
	}
	runtime.GC() // so that the previous implementation's garbage is not counted
	var elapsed time.Duration
	passCount := 0
	for ; elapsed < minSampleDuration; passCount++ {
		if implementation.Setup != nil {
			implementation.Setup()
		}
		start := time.Now()
		implementation.Pass()
		elapsed += time.Since(start)
	}
	return float64(elapsed.Nanoseconds()) / float64(passCount*c.OperationCount)
}

func computeMedian(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// computeGeometricMean returns the geometric mean of ratios.
func computeGeometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, ratio := range ratios {
		sum += math.Log(ratio)
	}
	return math.Exp(sum / float64(len(ratios)))
}
