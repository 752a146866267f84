package engine

import (
	"context"
	"runtime"
	"slices"
	"time"
)

// A sample of one candidate is passesPerSample passes over the workload, each timed in
// segments. It sums the fastest time of each segment, which discards the segments
// that another process or the collector interrupted.
const (
	passesPerSample  = 3
	minSegmentLength = 4096 // operations; far shorter than a scheduler's time slice

	minSampleCount = 5
	maxSampleCount = 21
	// targetTimedOperations, per candidate, gives a short trace more than minSampleCount samples.
	targetTimedOperations = 1 << 24

	maxTimedProbes = 1 << 26 // shortens the timed part where a high load makes long chains
)

// A candidate is a table that may be recommended.
type candidate struct {
	spec         tableSpec
	measurements *Measurements
}

// listCandidates returns each rule at the default load, and then the first rule at each load.
func listCandidates(config Config, report *Report) (candidates []candidate) {
	for i, rule := range config.Rules {
		candidates = append(candidates, candidate{config.getCandidateSpec(rule, 0), &report.Results[i].Measurements})
	}
	if config.measuresMemory() {
		for i, load := range config.Loads {
			candidates = append(candidates, candidate{config.getCandidateSpec(config.Rules[0], load), &report.Loads[i].Measurements})
		}
	}
	return candidates
}

// timeCandidates times a Go map, the default table and the candidates, in alternation.
func timeCandidates(ctx context.Context, config Config, work workload, report *Report) error {
	const mapIndex, defaultIndex = 0, 1
	var (
		factories      = []func() runner{work.newMapRunner, func() runner { return work.newTableRunner(nil) }}
		candidates     = listCandidates(config, report)
		indexes        = make([]int, len(candidates)) // into factories
		operationCount = work.countOperations()
	)
	for i, c := range candidates {
		indexes[i] = defaultIndex
		if options, _ := c.spec.getOptions(); len(options) > 0 {
			indexes[i], factories = len(factories), append(factories, func() runner { return work.newTableRunner(options) })
		}
		operationCount = min(operationCount, maxTimedProbes/max(1, int(c.spec.maxLoad)))
	}
	samples, err := takeSamples(ctx, config, factories, operationCount)
	if err != nil {
		return err
	}
	getTiming := func(index int) *Timing {
		t := Timing{Operations: operationCount, Samples: len(samples[index])}
		t.Table, t.Spread = summarizeSamples(samples[index])
		t.Map, t.MapSpread = summarizeSamples(samples[mapIndex])
		t.Ratio = t.Map / t.Table
		ratios := slices.Clone(samples[index])
		for i := range ratios {
			ratios[i] /= samples[defaultIndex][i]
		}
		t.Relative, t.RelativeSpread = summarizeSamples(ratios)
		return &t
	}
	report.DefaultTime = getTiming(defaultIndex)
	for i, c := range candidates {
		c.measurements.Time = getTiming(indexes[i])
	}
	return nil
}

// takeSamples returns, for each factory, its samples in nanoseconds per operation.
// Each sample has new tables, and so new addresses.
func takeSamples(ctx context.Context, config Config, factories []func() runner, operationCount int) ([][]float64, error) {
	var (
		timer       = newPassTimer(operationCount)
		sampleCount = min(max(targetTimedOperations/(passesPerSample*timer.repeatCount*operationCount), minSampleCount), maxSampleCount)
		samples     = make([][]float64, len(factories))
		finishStep  = config.startStage("timing", sampleCount)
	)
	for sample := range sampleCount {
		runners, fastest := make([]runner, len(factories)), make([][]time.Duration, len(factories))
		for i, newRunner := range factories {
			runners[i] = newRunner()
		}
		runtime.GC()
		for turn := range passesPerSample * len(runners) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			i := (sample + turn) % len(runners) // each sample starts with another candidate
			fastest[i] = timer.timePass(runners[i], fastest[i])
		}
		for i, segments := range fastest {
			var total time.Duration
			for _, duration := range segments {
				total += duration
			}
			samples[i] = append(samples[i], float64(max(total, 1))/float64(timer.repeatCount*operationCount))
		}
		finishStep()
	}
	return samples, nil
}

// A passTimer times a pass over a workload in segments.
type passTimer struct {
	operationCount, segmentLength int
	repeatCount                   int // above 1 for a workload shorter than half a segment
}

// newPassTimer lengthens the segments where the clock is coarse, as on Windows.
func newPassTimer(operationCount int) passTimer {
	const operationsPerTickNanosecond = 10 // at 5 ns per operation, a segment lasts 50 ticks
	tick := time.Hour
	for range 5 {
		elapsed := time.Duration(0)
		for start := time.Now(); elapsed == 0; {
			elapsed = time.Since(start)
		}
		tick = min(tick, elapsed)
	}
	segmentLength := int(min(max(operationsPerTickNanosecond*tick.Nanoseconds(), minSegmentLength), maxTimedOperations))
	return passTimer{operationCount, segmentLength, max(1, segmentLength/operationCount)}
}

// timePass runs one pass, and returns fastest updated with the time of each segment.
func (p passTimer) timePass(r runner, fastest []time.Duration) []time.Duration {
	for segment, start := 0, 0; start < p.operationCount; segment, start = segment+1, start+p.segmentLength {
		end, startTime := min(start+p.segmentLength, p.operationCount), time.Now()
		for range p.repeatCount - 1 {
			r.runOperations(start, end)
			r.reset()
		}
		r.runOperations(start, end)
		if elapsed := time.Since(startTime); segment == len(fastest) {
			fastest = append(fastest, elapsed)
		} else {
			fastest[segment] = min(fastest[segment], elapsed)
		}
	}
	r.reset()
	return fastest
}

// summarizeSamples returns the median, and half the interquartile range as a fraction of it.
func summarizeSamples(samples []float64) (median, spread float64) {
	sorted, quartile := slices.Sorted(slices.Values(samples)), (len(samples)-1)/4
	median = sorted[len(sorted)/2]
	return median, (sorted[len(sorted)-1-quartile] - sorted[quartile]) / 2 / median
}
