package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/cmd/selforg/internal/input"
	"github.com/selforg-go/selforg/table/trace"
)

// keyInput is a trace of keys, which fails with err at its end.
type keyInput struct {
	keys []string
	err  error
}

func (keyInput) Format() string                                   { return "keys" }
func (keyInput) Counts() input.Counts                             { return input.Counts{} }
func (keyInput) ReadEvents(func(trace.Event, string) error) error { return errors.ErrUnsupported }

func (in keyInput) ReadKeys(yield func([]string) error) error {
	for batch := range slices.Chunk(in.keys, 100) {
		if err := yield(batch); err != nil {
			return err
		}
	}
	return in.err
}

func generateSkewedKeys(length int) (keys []string) {
	random := rand.New(rand.NewPCG(5, 6))
	for i := range length {
		if i == 0 || random.IntN(10) == 0 {
			keys = append(keys, fmt.Sprint("key", i))
		} else {
			keys = append(keys, keys[random.IntN(i)])
		}
	}
	return keys
}

func parseRules(spellings ...string) (parsed []adapt.Rule) {
	for _, spelling := range spellings {
		parsed = append(parsed, adapt.MustParse(spelling))
	}
	return parsed
}

func runReplay(t *testing.T, keys []string, config Config) *Report {
	t.Helper()
	report, err := Run(t.Context(), keyInput{keys: keys}, config)
	require.NoError(t, err)
	return report
}

// replayDirectly counts the accesses to each key on one table, without the engine.
func replayDirectly(keys []string, s tableSpec) (counts *idTable, cost int64) {
	counts = newIDTable(s.getSeededOptions())
	for _, key := range keys {
		probes, found := counts.Probes(key)
		if cost += int64(probes); !found {
			cost++
		}
		counts.Update(key, func(n uint32, _ bool) uint32 { return n + 1 })
	}
	return counts, cost
}

func computeOptimalCost(counts *idTable) (cost int64) {
	count := func(key string) int64 { n, _ := counts.Peek(key); return int64(n) }
	for number := range counts.Stats().Buckets {
		chain := counts.Chain(number)
		slices.SortFunc(chain, func(a, b string) int { return cmp.Compare(count(b), count(a)) })
		for i, key := range chain {
			cost += int64(i+1) * count(key)
		}
	}
	return cost
}

func TestCostsAreThoseOfTheRealTable(t *testing.T) {
	keys := generateSkewedKeys(4000)
	for _, buckets := range []int{0, 1, 7, 64} {
		for _, moveNew := range []bool{false, true} {
			config := Config{Rules: parseRules("count", "hybrid", "jump:0.3", "auto"), Optimal: true, Buckets: buckets, MoveNew: moveNew}
			report := runReplay(t, keys, config)
			for i, rule := range config.Rules {
				if rule.String() == "auto" && buckets == 1 {
					continue // its samples depend on the array, which a List grows otherwise
				}
				counts, cost := replayDirectly(keys, config.getProbeSpec(rule))
				assert.Equal(t, cost, report.Results[i].TotalCost, "%s on %d buckets", rule, buckets)
				if rule.IsDefault() {
					assert.Equal(t, counts.Stats().Transpose, *report.Results[i].Switched)
					assert.Equal(t, counts.Stats().Buckets, report.Buckets)
					assert.Equal(t, counts.Len(), report.Distinct)
					assert.Equal(t, computeOptimalCost(counts), report.Results[4].TotalCost)
				} else {
					assert.Nil(t, report.Results[i].Switched)
				}
			}
			optimalOnly := runReplay(t, keys, Config{Optimal: true, Buckets: buckets})
			assert.Equal(t, report.Results[4:], optimalOnly.Results)
		}
	}
}

func TestAutoTraversesTheRealList(t *testing.T) {
	keys, auto := generateSkewedKeys(3000), adapt.MustParse("auto")
	list, expected := bucket.NewList[string, bool](bucket.ListOptions{Rule: auto}), int64(0)
	for _, key := range keys {
		expected += int64(list.Access(key))
	}
	assert.Equal(t, expected, runReplay(t, keys, Config{Rules: parseRules("auto"), Buckets: 1}).Results[0].TotalCost)
}

func TestSlowRunIsReportedOnce(t *testing.T) {
	var notices []string
	notifier := &slowRunNotifier{notify: func(message string) { notices = append(notices, message) }}
	notifier.checkCost(adapt.Rule{}, &costMeter{accesses: 1 << 40, cost: 2 << 40})
	assert.Empty(t, notices, "a long trace of short chains")
	for range 2 {
		notifier.checkCost(adapt.MustParse("auto"), &costMeter{accesses: 1 << 16, cost: 1 << 30})
	}
	require.Len(t, notices, 1)
	assert.Contains(t, notices[0], "slow: auto")
}

func TestDetail(t *testing.T) {
	keys := generateSkewedKeys(10_001)
	report := runReplay(t, keys, Config{Rules: parseRules("hybrid", "mtf"), Loads: []float64{1, 4, 16}, Detail: true})
	detail := report.Detail
	require.Len(t, detail.Timeline, 164)
	assert.Equal(t, Sample{10_001, report.Alpha}, detail.Timeline[163])
	assert.EqualValues(t, 1, detail.Timeline[0].T)
	assert.EqualValues(t, 180, detail.SwitchAt)

	_, early := replayDirectly(keys[:detail.Timeline[99].T], tableSpec{rule: adapt.MustParse("mtf")})
	assert.Equal(t, float64(early)/640, report.Results[1].Timeline[99])

	counts, cost := replayDirectly(keys, tableSpec{maxLoad: 4})
	assert.Equal(t, float64(cost)/10_001, report.Loads[1].MeanCost)
	assert.Len(t, report.Loads, 6)
	assert.Equal(t, counts.Len(), detail.Profile.Distinct())
	require.Len(t, report.HottestKeys, hottestKeyCount)
	for i, hot := range report.HottestKeys {
		expected, _ := counts.Peek(hot.Key)
		assert.EqualValues(t, expected, hot.Accesses)
		assert.EqualValues(t, expected, detail.Profile.CountAt(i+1))
	}
	assert.EqualValues(t, len(keys)-counts.Len(), detail.LRU[len(detail.LRU)-1].Hits)
}

func TestCapacitiesRoundDownExactly(t *testing.T) {
	sizes := []CacheSize{{Percent: 29}, {Entries: 29}, {Entries: 500}, {Percent: 0.001}, {Percent: 57.9}}
	assert.Equal(t, []int{1, 29, 57, 500}, resolveCapacities(sizes, 100))
}

func TestCacheSizeMeansTheSameInEntriesAndPercent(t *testing.T) {
	keys := generateSkewedKeys(3000)
	expected := runReplay(t, keys, Config{CacheSizes: []CacheSize{{Percent: 10}}}).Cache
	assert.Positive(t, expected[0].Hits)
	assert.Equal(t, expected, runReplay(t, keys, Config{CacheSizes: []CacheSize{{Entries: expected[0].Capacity}}}).Cache)
}

func TestErrorsEndTheRun(t *testing.T) {
	in, config := keyInput{keys: generateSkewedKeys(20_000)}, Config{Rules: parseRules("mtf", "count"), MaxKeys: 50}
	_, err := Run(t.Context(), in, config)
	require.ErrorContains(t, err, "more than 50 distinct keys")

	config.MaxKeys, in.err = 0, errors.New("truncated")
	_, err = Run(t.Context(), in, config)
	require.ErrorIs(t, err, in.err)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Run(ctx, keyInput{keys: in.keys}, config)
	require.ErrorIs(t, err, context.Canceled)
}

func TestProgressCountsEachCache(t *testing.T) {
	var calls []string
	runReplay(t, []string{"a"}, Config{CacheSizes: []CacheSize{{Entries: 1}}, ReportProgress: func(stage string, done, total int) {
		calls = append(calls, fmt.Sprint(stage, done, total))
	}})
	assert.Equal(t, []string{"caches0 4", "caches1 4", "caches2 4", "caches3 4", "caches4 4"}, calls)
}

func TestRankedTableEqualsARealOneWithOneBucket(t *testing.T) {
	for _, rule := range parseRules("hybrid", "count", "wait:2") {
		s, random := tableSpec{rule: rule, bucketCount: 1}, rand.New(rand.NewPCG(7, 8))
		expected, actual := realTable{newIDTable(s.getSeededOptions())}, s.getTableFactory()()
		for range 5000 {
			key, draw := fmt.Sprint(random.IntN(80)), random.IntN(1000)
			applyOperation := func(t probeTable) (value uint32, cost int, found bool) {
				switch {
				case draw == 0:
					t.clearKeys()
				case draw < 100:
					t.deleteKey(key)
				case draw < 400:
					return t.insertKey(key, uint32(draw))
				}
				return t.getKey(key)
			}
			require.Equal(t, fmt.Sprint(applyOperation(expected)), fmt.Sprint(applyOperation(actual)), rule)
		}
		assert.Equal(t, fmt.Sprint(expected.countBuckets()), fmt.Sprint(actual.countBuckets()))
	}
}
