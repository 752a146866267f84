package analyze

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt/usage"
	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine"
	"github.com/selforg-go/selforg/cmd/selforg/internal/replay"
)

func runCommand(t *testing.T, input string, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	status = cli.Run(t.Context(), Command(), args, cli.Streams{In: strings.NewReader(input), Out: &out, Err: &errs})
	return status, out.String(), errs.String()
}

func getAnalysis(t *testing.T, input string, args ...string) (a analysis) {
	t.Helper()
	status, stdout, stderr := runCommand(t, input, append(args, "--json", "-")...)
	require.Zero(t, status, stderr)
	require.NoError(t, json.Unmarshal([]byte(stdout), &a))
	return a
}

func buildTrace(length int, key func(i int) int) string {
	var b strings.Builder
	for i := range length {
		fmt.Fprintln(&b, key(i))
	}
	return b.String()
}

func TestThreeAccesses(t *testing.T) {
	a := getAnalysis(t, "a\nb\na\n")
	assert.Equal(t, []engine.Sample{{T: 1, Alpha: 1}, {T: 2, Alpha: 1}, {T: 3, Alpha: 2.0 / 3}}, a.EntryRate)
	assert.Nil(t, a.SwitchAt)
	assert.Nil(t, a.Law)
	assert.Equal(t, usage.Class{Name: "A", Keys: 2, Accesses: 3}, a.Classes[0])
	assert.Equal(t, rareKeys{Count: 1, Keys: 1, Booth: 1, Yule: 1.5}, a.Rare[0])
	// aab and aba cost 4 each, and baa costs 5.
	assert.InDelta(t, 4.0/3, a.Locality.Cost, 1e-12)
	assert.InDelta(t, 13.0/9, a.Locality.Shuffled, 1e-12)
	assert.InDelta(t, 5.0/3, getAnalysis(t, "a\nb\na\n", "--move-new").Locality.Cost, 1e-12)
}

func TestDegenerateTraces(t *testing.T) {
	for _, input := range []string{"a", buildTrace(500, func(int) int { return 7 }), buildTrace(500, func(i int) int { return i })} {
		a := getAnalysis(t, input)
		assert.InDelta(t, 1, a.Locality.Ratio, 1e-12)
		assert.InDelta(t, 0.2, a.TopShare, 1e-12)
		assert.Nil(t, a.Law)

		_, text, _ := runCommand(t, input, "-")
		assert.NotRegexp(t, "NaN|Inf|%!", text)
		assert.Contains(t, text, "hardly matters")
		assert.Contains(t, text, "\nRecommendation\n")
	}
}

func TestLocalityAndFewestProbesFollowTheTraffic(t *testing.T) {
	if testing.Short() {
		t.Skip("replays long traces")
	}
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.2, 1, 299)
	steady := getAnalysis(t, buildTrace(20_000, func(int) int { return int(zipf.Uint64()) }))
	assert.InDelta(t, 1, steady.Locality.Ratio, 0.03)
	assert.Contains(t, steady.Recommendation.Reasons[0], "keep the default, hybrid. count takes")
	assert.InDelta(t, -1.2, steady.Law.C, 0.15)

	bursts := getAnalysis(t, buildTrace(20_000, func(i int) int { return i/100 + i%3 }))
	assert.Greater(t, bursts.Locality.Ratio, 10.0)
	assert.Contains(t, bursts.Recommendation.Reasons[0], "keep the default, hybrid. mtf takes")
	assert.Equal(t, new(int64(180)), bursts.SwitchAt)

	scan := getAnalysis(t, buildTrace(20_000, func(i int) int { return i % 100 }))
	assert.InDelta(t, 0.5, scan.Locality.Ratio, 0.02)
	assert.Equal(t, new(int64(250)), scan.SwitchAt)
	assert.NotContains(t, scan.Recommendation.Reasons[0], "mtf")
}

func TestRecommendationIsThatOfReplay(t *testing.T) {
	for _, input := range []string{buildTrace(2000, func(i int) int { return i % 100 }), buildTrace(100, func(i int) int { return i })} {
		var output strings.Builder
		args := []string{"--buckets=1", "--rules=hybrid,mtf,transpose,count", "--json", "-"}
		require.Zero(t, cli.Run(t.Context(), replay.Command(), args, cli.Streams{In: strings.NewReader(input), Out: &output, Err: &output}))
		var expected engine.Report
		require.NoError(t, json.Unmarshal([]byte(output.String()), &expected))
		assert.Equal(t, expected.Recommendation, getAnalysis(t, input).Recommendation)
	}
}

func TestARecordedRunIsOneStreamOfKeys(t *testing.T) {
	a := getAnalysis(t, "#selforg-trace 1\nset\t1\tx\nhit\t1\tx\nmiss\t2\tx\nenter\ndef\ty\n")
	assert.Equal(t, "ops", a.Format)
	assert.Equal(t, int64(4), a.Accesses)
	assert.Equal(t, 2, a.Distinct)
}

func TestErrors(t *testing.T) {
	for _, c := range []struct {
		input, args string
		status      int
		message     string
	}{
		{"a", "", cli.StatusBadUsage, "no input"},
		{"a", "--max-keys 0 -", cli.StatusBadUsage, "from 1 to 1073741823"},
		{"a", "--max-keys 1073741824 -", cli.StatusBadUsage, "from 1 to 1073741823"},
		{"a", "--format nope -", cli.StatusBadUsage, "unknown format"},
		{"\n", "-", cli.StatusBadInput, "no keys"},
		{"a\nb\n", "--max-keys 1 -", cli.StatusBadInput, "--max-keys"},
	} {
		status, stdout, stderr := runCommand(t, c.input, strings.Fields(c.args)...)
		assert.Equal(t, c.status, status, c.args)
		assert.Empty(t, stdout)
		assert.Contains(t, stderr, c.message)
	}
}
