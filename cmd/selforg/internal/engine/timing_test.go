package engine

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/trace"
)

func TestTablesAndMapsDoTheSameWork(t *testing.T) {
	keys := generateSkewedKeys(500)
	for _, work := range []workload{
		&keyWorkload{keys: keys, lookups: keys},
		opsWorkload{tableCount: 2, stackCount: 1, scopeCount: 3, steps: []step{
			{op: trace.Get, key: "a"}, {op: trace.Set, key: "a"}, {op: trace.Set, key: "b", index: 1}, {op: trace.Get, key: "a"},
			{op: trace.Delete, key: "a"}, {op: trace.Get, key: "a"}, {op: trace.Clear, index: 1}, {op: trace.Get, key: "b", index: 1},
			{op: trace.Define, key: "a"}, {op: trace.Enter}, {op: trace.Define, key: "a"}, {op: trace.Define, key: "a"},
			{op: trace.Use, key: "a"}, {op: trace.Leave}, {op: trace.Use, key: "a"}, {op: trace.Use, key: "b"},
			{op: trace.Open, index: 1}, {op: trace.DefineIn, key: "a"}, {op: trace.Open, index: 2, parentIndex: 1},
			{op: trace.DefineIn, key: "b", index: 2}, {op: trace.UseIn, key: "a", index: 2}, {op: trace.UseIn, key: "b", index: 1},
		}},
	} {
		tables, maps := work.newTableRunner(nil), work.newMapRunner()
		expected := maps.runOperations(0, work.countOperations())
		assert.Positive(t, expected)
		for range 2 {
			assert.Equal(t, expected, tables.runOperations(0, 5)+tables.runOperations(5, work.countOperations()))
			tables.reset()
		}
	}
}

// An optionRecorder is a workload that records how many options each timed table has.
type optionRecorder struct {
	keyWorkload
	optionCounts []int
}

func (r *optionRecorder) newTableRunner(options []table.Option) runner {
	r.optionCounts = append(r.optionCounts, len(options))
	return r.keyWorkload.newTableRunner(options)
}

func TestTimedTablesHaveOnlyThePastedOptions(t *testing.T) {
	work := &optionRecorder{keys: []string{"a"}, lookups: []string{"a", "a"}}
	report := &Report{Results: make([]Result, 2)}
	require.NoError(t, timeCandidates(t.Context(), Config{Rules: parseRules("mtf", "hybrid"), Buckets: 1}, work, report))
	assert.Equal(t, []int{0, 1, 0, 1}, work.optionCounts[:4], "the default and WithRule alternate, with no seed and no fixed buckets")
	assert.Equal(t, report.DefaultTime, report.Results[1].Time)
	assert.Len(t, work.optionCounts, 2*report.DefaultTime.Samples)
}

func TestEachSegmentKeepsItsFastestTime(t *testing.T) {
	work := &keyWorkload{lookups: make([]string, 5)}
	fastest := passTimer{operationCount: 5, segmentLength: 2, repeatCount: 1}.timePass(work.newMapRunner(), []time.Duration{time.Hour, 0})
	require.Len(t, fastest, 3)
	assert.NotEqual(t, time.Hour, fastest[0])
	assert.Zero(t, fastest[1])
}

func TestSummaryIgnoresOutliers(t *testing.T) {
	median, spread := summarizeSamples([]float64{11, 500, 10, 1, 9})
	assert.Equal(t, []float64{10, 0.1}, []float64{median, spread})
}

func TestMemoryFallsWithTheLoad(t *testing.T) {
	const keyCount = 20_000
	report := runReplay(t, generateLoop(keyCount, 2), Config{Rules: parseRules("hybrid"), Loads: []float64{0.125, 16}})
	assert.Greater(t, report.Loads[0].Bytes, report.Results[0].Bytes)
	assert.Greater(t, report.Loads[0].Bytes, report.Loads[1].Bytes)
	assert.InDelta(t, 70, report.Loads[1].Bytes/keyCount, 50, "bytes per entry")
}
