package simon

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func generateKeys(t testing.TB, options Options, n int) []int {
	t.Helper()
	g, err := New(options)
	require.NoError(t, err)
	return slices.Collect(Take(g, n))
}

func countOccurrences(keys []int) []int {
	accessCounts := make([]int, slices.Max(keys)+1)
	for _, key := range keys {
		accessCounts[key]++
	}
	return accessCounts
}

func TestRareKeysFollowYule(t *testing.T) {
	const n = 200_000
	for _, options := range []Options{{Alpha: 0.1}, {Alpha: 0.5}, {Alpha: 0.3, Locality: true}} {
		accessCounts := countOccurrences(generateKeys(t, options, n))
		assert.InDelta(t, options.Alpha, float64(len(accessCounts))/n, 0.005)
		keysByCount := countOccurrences(accessCounts)
		assert.Zero(t, keysByCount[0], "keys are numbered without gaps")
		for i := 1; i <= 6; i++ {
			assert.InDelta(t, Yule(i, options.Alpha), float64(keysByCount[i])/float64(len(accessCounts)), 0.01)
		}
	}
}

func TestExistingKeysAreChosenByAccessCount(t *testing.T) {
	// After 0 1, each of the two keys is repeated with probability 2/3 once chosen.
	const runCount = 3000
	streams := map[string]float64{}
	for seed := range uint64(runCount) {
		streams[fmt.Sprint(generateKeys(t, Options{Start: 2, Seed: seed}, 4))] += 1.0 / runCount
	}
	assert.InDeltaMapValues(t, map[string]float64{
		"[0 1 0 0]": 1.0 / 3, "[0 1 0 1]": 1.0 / 6, "[0 1 1 0]": 1.0 / 6, "[0 1 1 1]": 1.0 / 3,
	}, streams, 0.03)
}

func TestLocalitySelectsMostRecentKeyOfGroup(t *testing.T) {
	const n = 5*pageSize + 7
	for _, alpha := range []float64{0, 0.05, 0.4, 1} {
		withoutLocality := generateKeys(t, Options{Alpha: alpha, Seed: 9}, n)
		accessCounts, groups, expected := map[int]int{}, map[int][]int{}, make([]int, n)
		for i, key := range withoutLocality {
			group := accessCounts[key]
			accessCounts[key]++
			expected[i] = key
			if stack := groups[group]; group > 0 {
				expected[i], groups[group] = stack[len(stack)-1], stack[:len(stack)-1]
			}
			groups[group+1] = append(groups[group+1], expected[i])
		}
		assert.Equal(t, expected, generateKeys(t, Options{Alpha: alpha, Seed: 9, Locality: true}, n))
	}
}

func TestRateReceivesAccessNumber(t *testing.T) {
	rate := func(t int) float64 { return map[int]float64{3: 1, 4: math.NaN(), 5: -1, 6: 7, 2000: 1}[t] }
	keys := generateKeys(t, Options{Rate: rate, Start: 1}, 3000)
	assert.Len(t, countOccurrences(keys), 4)
	for key, first := range []int{1, 3, 6, 2000} {
		assert.Equal(t, first, slices.Index(keys, key)+1)
	}
}

func TestParseRate(t *testing.T) {
	for text, values := range map[string]map[int]float64{
		"case1": {1: 0.5, 32: 0.25},
		"case2": {49: 0.386, 50: 0.217, 100: 0.160, 199: 0.204, 249: 0.160, 250: 0.139, 9999: 0.139},
		"case3": {100: 0.386, 101: 0.1},
		"0.25":  {1: 0.25, 9999: 0.25},
	} {
		rate, err := ParseRate(text)
		require.NoError(t, err)
		for access, expected := range values {
			assert.InDelta(t, expected, rate(access), 1e-12, "%s at %d", text, access)
		}
	}
}

func TestGeneratorRejectsInvalidOptions(t *testing.T) {
	for _, alpha := range []float64{-0.1, 1.1, math.NaN(), math.Inf(1)} {
		_, err := New(Options{Alpha: alpha})
		require.ErrorContains(t, err, "alpha must be a number from 0 to 1")
		_, err = ParseRate(fmt.Sprint(alpha))
		require.ErrorContains(t, err, "from 0 to 1, or case1, case2 or case3")
	}
	_, err := New(Options{Start: -1})
	require.ErrorContains(t, err, "start must be an integer from 0 to")
	_, err = New(Options{Alpha: 0.5, Rate: Case1})
	require.ErrorContains(t, err, "Options.Alpha must be 0 if Options.Rate is set")
}

func TestGeneratorPanicsAtMaxAccesses(t *testing.T) {
	g := Generator{returnedCount: MaxAccesses}
	assert.PanicsWithValue(t, "simon.Generator.Next: called more than MaxAccesses times", func() { g.Next() })
}

func TestTakeDrawsNoMoreThanItYields(t *testing.T) {
	g, err := New(Options{Alpha: 1})
	require.NoError(t, err)
	for range Take(g, 10) {
		break
	}
	assert.Equal(t, 1, g.Next())
}
