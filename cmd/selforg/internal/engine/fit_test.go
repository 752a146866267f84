package engine

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt/usage"
)

func TestFitRecoversKnownParameters(t *testing.T) {
	for _, expected := range []Law{{A: 1e6, C: -1}, {A: 1e8, B: 2.7, C: -1.4}, {A: 1e5, B: -0.5, C: -0.7}, {A: 1e10, B: 50, C: -2}} {
		var counts []uint64
		for rank := 2000; rank > 0; rank-- {
			counts = append(counts, uint64(math.Round(expected.PredictCount(rank))))
		}
		actual := FitZipfMandelbrot(usage.NewProfile(slices.Values(counts)))
		require.NotNil(t, actual)
		assert.InEpsilon(t, expected.A, actual.A, 0.05)
		assert.InEpsilon(t, expected.B+1, actual.B+1, 0.02)
		assert.InDelta(t, expected.C, actual.C, 0.01)
		assert.Greater(t, actual.R2, 0.999)
	}
}

func TestNoLawWithoutASlope(t *testing.T) {
	for _, counts := range [][]uint64{{}, {7}, {9, 3, 2, 1}, {2, 2, 2, 2, 2, 2}} {
		assert.Nil(t, FitZipfMandelbrot(usage.NewProfile(slices.Values(counts))), "%v", counts)
	}
}

func TestLawString(t *testing.T) {
	assert.Equal(t, "f(r) = 120 (r - 0.5)^-1.1, R² = 0.990", Law{A: 120, B: -0.5, C: -1.1, R2: 0.99}.String())
}
