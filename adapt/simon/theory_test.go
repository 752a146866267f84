package simon

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bucket"
)

func TestYule(t *testing.T) {
	for i := 1; i <= 1000; i++ {
		n := float64(i)
		assert.InEpsilon(t, 1/(n*(n+1)), Yule(i, 0), 1e-9)
		assert.InEpsilon(t, 4/(n*(n+1)*(n+2)), Yule(i, 0.5), 1e-9)
	}
	assert.Equal(t, []float64{0, 1, 0}, []float64{Yule(0, 1), Yule(1, 1), Yule(2, 1)})
	for _, alpha := range []float64{-1, 2, math.NaN()} {
		assert.True(t, math.IsNaN(Yule(1, alpha)))
	}
}

func TestOptimalCost(t *testing.T) {
	for alpha, expected := range map[float64]float64{0.1: 12.571866929404143, 0.5: 87.53158977930846, 1: 250.5} {
		actual, err := OptimalCost(int(500*alpha), alpha, 0)
		require.NoError(t, err)
		assert.InEpsilon(t, expected, actual, 1e-12)
	}
}

func TestExactCoefficients(t *testing.T) {
	data, err := os.ReadFile("testdata/coefficients.txt")
	require.NoError(t, err)
	for line := range strings.Lines(string(data)) {
		fields := strings.Fields(line)
		expected := fields[2:]
		p, err := ExactCost(bucket.ListOptions{Rule: adapt.MustParse(fields[0]), MoveNew: fields[1] == "move-new"}, len(expected))
		require.NoError(t, err)
		for j, coefficient := range p {
			assert.Equal(t, expected[j], coefficient.RatString(), line)
		}
	}
}

func TestGeneratorMatchesExactCost(t *testing.T) {
	const runCount, accesses, alpha = 3000, 8, 0.4
	options := bucket.ListOptions{Rule: adapt.MustParse("count")}
	p, err := ExactCost(options, accesses)
	require.NoError(t, err)
	expected, err := p.Mean(alpha)
	require.NoError(t, err)
	total := 0
	for seed := range uint64(runCount) {
		list := bucket.NewList[int, struct{}](options)
		for _, key := range generateKeys(t, Options{Alpha: alpha, Start: 1, Seed: seed}, accesses) {
			total += list.Access(key)
		}
	}
	assert.InDelta(t, expected, float64(total)/(runCount*accesses), 0.04)
}

func TestTheoryRejectsInvalidParameters(t *testing.T) {
	for _, accesses := range []int{0, MaxExact + 1} {
		_, err := ExactCost(bucket.ListOptions{}, accesses)
		require.ErrorContains(t, err, "t must be an integer from 1 to 10")
	}
	_, err := Polynomial{}.Mean(math.NaN())
	require.ErrorContains(t, err, "alpha must be a number from 0 to 1")
	_, err = OptimalCost(10, 1.5, 0)
	require.ErrorContains(t, err, "alpha must be a number from 0 to 1")
	_, err = OptimalCost(0, 0.5, 0)
	require.ErrorContains(t, err, "keys must be an integer from 1")
}
