package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newTiming(relative, spread float64) *Timing {
	return &Timing{Table: 10 * relative, Map: 20, Ratio: 2 / relative, Relative: relative, RelativeSpread: spread}
}

func TestRuleChangesOnlyForAClearGainInTime(t *testing.T) {
	for name, c := range map[string]struct {
		mtf, count *Timing
		expected   string
	}{
		"not timed":        {nil, nil, "hybrid"},
		"slower":           {newTiming(1.4, 0), newTiming(2, 0), "hybrid"},
		"slightly faster":  {newTiming(0.95, 0), newTiming(0.7, 0), "hybrid"},
		"within the noise": {newTiming(0.5, 0.3), newTiming(2, 0), "hybrid"},
		"clearly faster":   {newTiming(1, 0), newTiming(0.5, 0.05), "count"},
		"first of equals":  {newTiming(0.5, 0.02), newTiming(0.48, 0.02), "mtf"},
	} {
		config := Config{Rules: parseRules("hybrid", "mtf", "count"), Buckets: 1, Time: c.mtf != nil}
		report := &Report{DefaultTime: newTiming(1, 0), Results: []Result{
			{Rule: "hybrid", TotalCost: 100, Time: newTiming(1, 0)}, {Rule: "mtf", TotalCost: 10, Time: c.mtf}, {Rule: "count", TotalCost: 5, Time: c.count},
		}}
		actual := recommend(report, config)
		assert.Equal(t, c.expected, actual.Rule, name)
		arguments := ""
		if c.expected != "hybrid" {
			arguments = fmt.Sprintf("table.WithRule(adapt.MustParse(%q))", c.expected)
		}
		assert.Equal(t, []string{"t := table.New[string, V](" + arguments + ")"}, actual.Go, name)
	}
}

func TestLoadChangesOnlyIfItIsFaster(t *testing.T) {
	config := Config{Rules: parseRules("hybrid"), Loads: []float64{1, 4, 16}, Time: true}
	report := &Report{
		DefaultTime: newTiming(1, 0), Results: []Result{{Rule: "hybrid", Bytes: 1000, Time: newTiming(1, 0)}},
		Loads: []LoadResult{
			{MaxLoad: 1, Bytes: 900, Time: newTiming(1, 0)}, {MaxLoad: 4, Bytes: 700, Time: newTiming(1.5, 0)}, {MaxLoad: 16, Bytes: 690, Time: newTiming(3, 0)},
		},
	}
	actual := recommend(report, config)
	assert.Equal(t, []string{"t := table.New[string, V]()"}, actual.Go)
	assert.Contains(t, actual.Reasons[1], "in 1 kB, unless memory is short. WithMaxLoad(4) takes 700 B and 1.50 times the time.")

	report.Loads[0].Time = newTiming(0.5, 0)
	assert.Equal(t, []string{"t := table.New[string, V](table.WithMaxLoad(1))"}, recommend(report, config).Go)
}

func generateLoop(keyCount, repeatCount int) []string {
	keys := make([]string, keyCount)
	for i := range keys {
		keys[i] = fmt.Sprint(i)
	}
	return slices.Repeat(keys, repeatCount)
}

func TestNothingIsRecommendedIfAlmostNoKeyRepeats(t *testing.T) {
	keys := append(generateLoop(1000, 1), "1", "2", "3")
	actual := runReplay(t, keys, Config{Rules: parseRules("hybrid", "mtf"), CacheSizes: []CacheSize{{Entries: 10}}}).Recommendation
	assert.Regexp(t, "almost no key repeats.*\nThe wrong field may be the key", strings.Join(actual.Reasons, "\n"))
	assert.Equal(t, Recommendation{Reasons: actual.Reasons}, actual)
}

func TestCacheSizeComesFromTheWholeCurve(t *testing.T) {
	keys := append(generateLoop(2000, 1), generateLoop(100, 200)...) // a scan, then a working set of 100
	for _, c := range []struct {
		size     int
		isRising bool
	}{{10, true}, {1500, false}} {
		report := runReplay(t, keys, Config{CacheSizes: []CacheSize{{Entries: c.size}}})
		actual := report.Recommendation
		assert.InDelta(t, 200, actual.CacheSize, 150)
		assert.Equal(t, c.isRising, actual.IsCacheCurveRising)
		assert.Equal(t, c.isRising, strings.Contains(strings.Join(actual.Reasons, ""), "still rising at the largest size"))

		measured := runReplay(t, keys, Config{CacheSizes: []CacheSize{{Entries: actual.CacheSize}}}).Cache[0]
		require.Equal(t, CachePlateau{CacheResult: measured}, *report.CachePlateau)
		assert.InDelta(t, 1-report.Alpha, measured.HitRatio, plateauTolerance)
	}
}

func TestPlateauOfALongTraceIsEstimatedFromASample(t *testing.T) {
	keys := generateSkewedKeys(3 * minSampleAccesses)
	report := runReplay(t, keys, Config{CacheSizes: []CacheSize{{Entries: 10}}})
	require.True(t, report.CachePlateau.IsEstimate)
	assert.Contains(t, strings.Join(report.Recommendation.Reasons, ""), "hits about")

	measured := runReplay(t, keys, Config{CacheSizes: []CacheSize{{Entries: report.Recommendation.CacheSize}}}).Cache[0]
	assert.InDelta(t, measured.HitRatio, report.CachePlateau.HitRatio, plateauTolerance/5)
}
