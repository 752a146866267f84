package simon

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/selforg-go/selforg/internal/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

func TestAliasTablePreservesProbabilities(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, err := Zipf{
			Keys:     rapid.IntRange(1, 300).Draw(t, "keys"),
			Exponent: rapid.Float64Range(0, 2000).Draw(t, "exponent"),
			Shift:    rapid.Float64Range(-0.999, 1000).Draw(t, "shift"),
		}.Probabilities()
		require.NoError(t, err)
		actual, width := make([]float64, len(p)), 1/float64(len(p))
		for key, c := range buildAliasTable(slices.Clone(p)) {
			share := float64(c.threshold) * 0x1p-32
			actual[key] += share * width
			actual[c.alias] += (1 - share) * width
		}
		require.InDeltaSlice(t, p, actual, 1e-9)
	})
}

func TestUrnFollowsZipfMandelbrot(t *testing.T) {
	const n = 100_000
	urn, err := NewUrn(Zipf{Keys: 3, Exponent: 2, Shift: 1}, 1)
	require.NoError(t, err)
	// 1/4, 1/9 and 1/16 are as 36, 16 and 9.
	assert.InDeltaSlice(t, []float64{n * 36.0 / 61, n * 16.0 / 61, n * 9.0 / 61}, countOccurrences(slices.Collect(Take(urn, n))), 600)
}

func TestMarkovFollowProbability(t *testing.T) {
	const n, keys = 100_000, 100
	chain, err := NewMarkov(MarkovOptions{Keys: keys, Successors: 2, Follow: 0.6})
	require.NoError(t, err)
	var transitions [keys][keys]int
	last := chain.Next()
	for key := range Take(chain, n) {
		transitions[last][key]++
		last = key
	}
	followed, topSuccessors := 0, map[int]bool{}
	for _, row := range transitions {
		topSuccessors[slices.Index(row[:], slices.Max(row[:]))] = true
		slices.Sort(row[:])
		followed += row[keys-1] + row[keys-2]
	}
	assert.InDelta(t, 0.6+0.4*2/keys, float64(followed)/n, 0.01)
	assert.Greater(t, len(topSuccessors), keys/2, "each key has successors of its own")
}

func TestMarkovRejectsInvalidOptions(t *testing.T) {
	for expected, invalidOptions := range map[string][]MarkovOptions{
		"keys must be an integer from 1 to 33554432":  {{Successors: 1}, {Keys: MaxKeys + 1, Successors: 1}},
		"exponent must be a finite number, 0 or more": {{Zipf: Zipf{1, -1, 0}, Successors: 1}, {Zipf: Zipf{1, math.NaN(), 0}, Successors: 1}},
		"shift must be a finite number above -1":      {{Zipf: Zipf{1, 1, -1}, Successors: 1}, {Zipf: Zipf{1, 1, math.Inf(1)}, Successors: 1}},
		"successors must be an integer from 1":        {{Keys: 1}},
		"follow must be a number from 0 to 1":         {{Successors: 1, Follow: 2}, {Successors: 1, Follow: math.NaN()}},
	} {
		for _, options := range invalidOptions {
			_, err := NewMarkov(options)
			require.ErrorContains(t, err, expected)
		}
	}
}
