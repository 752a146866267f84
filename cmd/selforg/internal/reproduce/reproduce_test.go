package reproduce

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
)

func runCommand(ctx context.Context, cmd *cobra.Command, args string) (status int, stdout, stderr string) {
	var out, errorOutput strings.Builder
	status = cli.Run(ctx, cmd, strings.Fields(args), cli.Streams{Out: &out, Err: &errorOutput})
	return status, out.String(), errorOutput.String()
}

func TestTableShowsValuesVerdictsAndReasons(t *testing.T) {
	status, stdout, _ := runCommand(t.Context(), Command(), "3.2")
	assert.Equal(t, cli.StatusOK, status)
	assert.Equal(t, `3.2: access, cost and list from ABCD, under transpose
value            printed   ours      verdict
transpose row 1  A 1 ABCD  A 1 ABCD  agrees
transpose row 2  B 2 BACD  B 2 BACD  agrees
transpose row 3  C 3 BCAD  C 3 BCAD  agrees
transpose row 4  D 4 BCDA  D 4 BCDA  agrees
transpose row 5  A 4 BCAD  A 4 BCAD  agrees
transpose row 6  B 1 BCAD  B 1 BCAD  agrees
transpose row 7  C 2 CBAD  C 2 CBAD  agrees
transpose row 8  D 4 DCBA  D 4 CBDA  mistake in the paper [1]
transpose total  21        21        agrees
[1] The last row moves D to the front instead of one position.
`, stdout)
}

func TestMistakesReportCorrectValues(t *testing.T) {
	status, stdout, stderr := runCommand(t.Context(), Command(), "--json 3 4 6")
	require.Equal(t, cli.StatusOK, status, stderr)
	var results []result
	require.NoError(t, json.Unmarshal([]byte(stdout), &results))
	corrected := map[string]string{}
	for _, r := range results {
		for _, c := range r.Checks {
			if c.Verdict == verdictMistake {
				corrected[r.Name+" "+c.Label] = c.Computed
			}
		}
	}
	assert.Subset(t, corrected, map[string]string{
		"3.5 jump:1 total": "24", "3.6 every:2 total": "21", "3.7 in-a-row:3 row 9": "C 3 ABCD",
		"3.10 pos:4 total": "21", "3.11 switch:4 total": "42",
		"4.1 0.1 t=3 bound": "1.085", "4.1 0.5 t=5 mtf": "1.825",
		"4.2 0.10 t=500 bound": "2e-19", "4.2 0.90 t=500 optimal": "213.87",
		"6.1 is": "3", "6.2 at updated": "0.3704", "6.2 sum weighted": "0.2025",
	})
}

func TestUnexpectedVerdictsFail(t *testing.T) {
	known := errata["3.2"]
	t.Cleanup(func() { errata["3.2"] = known })
	for _, c := range []struct {
		extra    []erratum
		expected string
	}{
		{nil, "D 4 CBDA  DIFFERS"},
		{[]erratum{known[0], {"reason", []string{"transpose row 1"}}}, "A 1 ABCD  AGREES, BUT LISTED AS A MISTAKE"},
		{[]erratum{known[0], {"reason", []string{"no such row"}}}, "no such row"},
	} {
		errata["3.2"] = c.extra
		status, stdout, stderr := runCommand(t.Context(), Command(), "3.1 3.2")
		assert.Equal(t, cli.StatusBadInput, status)
		assert.Contains(t, stdout, c.expected)
		assert.Contains(t, stderr, "selforg reproduce 3.2\n")
	}
}

func TestSingleRunVerdicts(t *testing.T) {
	computed := make(sample, 101) // the mean is 50, and the deviation 29.3
	for i := range computed {
		computed[i] = float64(i)
	}
	for printed, expected := range map[string]verdict{
		"50.0": verdictAgrees, "50.1": verdictWithinSpread, "1": verdictWithinSpread, "99": verdictWithinSpread, "0": verdictInTail, "167": verdictInTail, "168": verdictDiffers, "-68": verdictDiffers,
	} {
		assert.Equal(t, expected, compareRuns("", printed, computed).Verdict, printed)
	}
}

func TestExactValueMayBeRoundedOrTruncated(t *testing.T) {
	for printed, expected := range map[string]verdict{"11.23": verdictAgrees, "11.24": verdictAgrees, "11.22": verdictDiffers, "11.25": verdictDiffers} {
		assert.Equal(t, expected, compareExact("", printed, 11.237).Verdict, printed)
	}
	assert.Equal(t, verdictDiffers, compareExact("", "2", 3).Verdict)
}

func TestSelectSections(t *testing.T) {
	for args, expected := range map[string]string{"5.1": "5.1", "RFC 6 3.10 6.1": "3.10 6.1 6.2 rfc", "all": strings.Join(listSectionNames(), " ")} {
		selected, err := selectSections(strings.Fields(args))
		require.NoError(t, err)
		var names []string
		for _, s := range selected {
			names = append(names, s.name)
		}
		assert.Equal(t, expected, strings.Join(names, " "))
	}
	status, stdout, stderr := runCommand(t.Context(), Command(), "3.1 5.14")
	assert.Equal(t, cli.StatusBadUsage, status)
	assert.Empty(t, stdout)
	assert.Contains(t, stderr, `no table "5.14"; choose from 3.1 to 3.11`)
}

func TestParallelRunsAreInSeedOrder(t *testing.T) {
	cache, e := newExperimentCache(3), experiment{workload{alpha: "0.25"}, "mtf", 20}
	totals := cache.runExperiment(e)
	require.Len(t, totals, runCount)
	for run := range totals {
		require.Equal(t, e.runOnce(cache.getRunSeed(run)), totals[run])
	}
}

func TestInterruption(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	status, _, _ := runCommand(ctx, Command(), "")
	assert.Equal(t, cli.StatusInterrupted, status)
}
