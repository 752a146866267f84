//go:build !race

// These tests take minutes under the race detector.

package reproduce

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
)

var sharedCache = newExperimentCache(0)

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("simulates hundreds of runs")
	}
}

func TestSummaryMatchesGoldenFileAndFitsTerminal(t *testing.T) {
	skipIfShort(t)
	status, stdout, stderr := runCommand(t.Context(), newCommand(func(uint64) *experimentCache { return sharedCache }), "")
	require.Equal(t, cli.StatusOK, status, stderr)
	expected, err := os.ReadFile("testdata/summary.txt")
	require.NoError(t, err)
	assert.Equal(t, string(expected), stdout)
	assert.Less(t, strings.Count(stdout, "\n"), 24)
	for line := range strings.Lines(stdout) {
		assert.LessOrEqual(t, utf8.RuneCountInString(line), 80)
	}
}

// Each line of simulation.txt has a workload, t, a metric, and the mean and
// deviation of 300 runs of an independent implementation.
func TestMeansAgreeWithAnIndependentModel(t *testing.T) {
	skipIfShort(t)
	data, err := os.ReadFile("testdata/simulation.txt")
	require.NoError(t, err)
	files := map[string]workload{}
	for _, r := range parsePrintedRows("5.13") {
		files[r.subject] = r.getWorkload()
	}
	for line := range strings.Lines(string(data)) {
		var (
			setting, metric string
			accesses        int
			mean, deviation float64
		)
		_, err := fmt.Sscan(line, &setting, &accesses, &metric, &mean, &deviation)
		require.NoError(t, err)
		w, isFile := files[setting]
		if !isFile {
			w = workload{alpha: setting}
		}
		computed := sharedCache.getSample(w, metric, accesses)
		standardError := math.Hypot(deviation/math.Sqrt(300), computed.computeDeviation()/math.Sqrt(runCount))
		assert.InDelta(t, mean, computed.computeMean(), 3.5*standardError, line)
		assert.InEpsilon(t, deviation, computed.computeDeviation(), 0.3, line)
	}
}

func TestRegretMatchesExactExpectation(t *testing.T) {
	skipIfShort(t)
	for accesses, expected := range map[int]float64{100: 2.58, 1000: 7.77, 10_000: 24.14} {
		computed := sharedCache.sampleRFCRegret(accesses)
		assert.InDelta(t, expected, computed.computeMean(), 3*computed.computeDeviation()/math.Sqrt(runCount))
	}
}

func TestSeedChangesResults(t *testing.T) {
	skipIfShort(t)
	_, first, _ := runCommand(t.Context(), Command(), "5.11")
	status, second, _ := runCommand(t.Context(), Command(), "5.11 --seed 1")
	assert.Equal(t, cli.StatusOK, status)
	assert.NotEqual(t, first, second)
}
