package replay

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine"
)

// repeatedKeys is "A B C D" twice.
const repeatedKeys = "A\nB\nC\nD\nA\nB\nC\nD\n"

type commandResult struct {
	status   int
	out, err string
}

func runCommand(ctx context.Context, stdin string, args ...string) commandResult {
	var out, err strings.Builder
	status := cli.Run(ctx, Command(), args, cli.Streams{In: strings.NewReader(stdin), Out: &out, Err: &err})
	return commandResult{status, out.String(), err.String()}
}

func getOutput(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	o := runCommand(t.Context(), stdin, args...)
	require.Equal(t, cli.StatusOK, o.status, o.err)
	return o.out
}

func getReport(t *testing.T, stdin string, args ...string) (report engine.Report) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(getOutput(t, stdin, append(args, "--json")...)), &report))
	return report
}

func writeTempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func buildOpsTrace(lines ...string) string {
	return "#selforg-trace 1\n" + strings.ReplaceAll(strings.Join(lines, "\n"), " ", "\t") + "\n"
}

func TestText(t *testing.T) {
	assert.Equal(t, `input          -
format         keys
files          1 read, 0 skipped
lines          8 read, 0 skipped
accesses       8
distinct keys  4
entry rate α   0.5000
buckets        1 (a single list)
new keys       moved by the rule

hottest keys  accesses  share
A                    2  25.0%
B                    2  25.0%
C                    2  25.0%
D                    2  25.0%

rule     total cost  mean probes  hits at head  over optimal  buckets switched
hybrid           26        3.250          0.0%        +30.0%                 0
static           20        2.500         25.0%         +0.0%
optimal          20        2.500         25.0%         +0.0%

hits at cache size  selforg     lru  belady
4                    50.00%  50.00%  50.00%

Recommendation
  Rule: keep the default, hybrid. static takes 23.1% fewer probes on one list, but may be slower; selforg replay --time measures that.
  Cache: size 4 hits 50.0%. The curve flattens there, within a point of the 50.0% that an unbounded cache hits.

  t := table.New[string, V]()
  c, err := cache.New(cache.Options[string, V]{Capacity: 4})
`, getOutput(t, repeatedKeys, "--buckets=1", "--move-new", "--rules=hybrid, static,optimal,static", "--cache=4,100%", "-"))
}

func TestJSONKeepsItsNames(t *testing.T) {
	var actual struct {
		Accesses, Distinct int
		Results, Cache     []json.RawMessage
	}
	require.NoError(t, json.Unmarshal([]byte(getOutput(t, repeatedKeys, "--buckets=1", "--move-new", "--rules=mtf", "--cache=2", "--json", "-")), &actual))
	assert.Equal(t, []int{8, 4}, []int{actual.Accesses, actual.Distinct})
	assert.JSONEq(t, `{"rule": "mtf", "total_cost": 26, "mean_cost": 3.25, "head_share": 0, "excess": 0.3}`, string(actual.Results[0]))
	assert.JSONEq(t, `{"policy": "lru", "capacity": 2, "hits": 0, "hit_ratio": 0}`, string(actual.Cache[1]))
	assert.JSONEq(t, `{"policy": "belady", "capacity": 2, "hits": 2, "hit_ratio": 0.25}`, string(actual.Cache[2]))
}

func TestCSV(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(getOutput(t, repeatedKeys, "--buckets=1", "--rules=hybrid", "--loads=16", "--cache=2", "--csv", "-"))).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 6)
	assert.Regexp(t, `^rule,hybrid,keys,8,4,0.5,1,,20,2.5,0.25,0,0,,,,,,,,\d+,1,0,8,0$`, strings.Join(rows[1], ","))
	assert.Regexp(t, `^load,hybrid,keys,8,4,0.5,\d+,16,,[\d.]+,,,,,,,,,,,\d+,1,0,8,0$`, strings.Join(rows[2], ","))
	assert.Equal(t, "cache,belady,keys,8,4,0.5,,,,,,,,,,,2,2,0.25,,,1,0,8,0", strings.Join(rows[5], ","))
}

func TestEachLoadHasItsMemory(t *testing.T) {
	const cells = ` +\d+ +[\d.]+ +[\d.]+ +[\d.]+ k?B\n`
	assert.Regexp(t, `probes at max load  buckets +mtf  static +memory\ndefault`+cells+"16"+cells+"32"+cells,
		getOutput(t, repeatedKeys, "--rules=mtf,static", "--loads=32,16,16.0", "-"))
}

func TestTimeShowsTheSpreadAndTheMap(t *testing.T) {
	text := getOutput(t, repeatedKeys, "--time", "--buckets=1", "--rules=hybrid,optimal", "-")
	assert.Regexp(t, `ns/lookup +spread  × map.*\nhybrid .* ±[\d.]+% `, text)
	assert.NotContains(t, text, "WithBuckets")
	timing := getReport(t, buildOpsTrace("set 1 a", "hit 1 a", "enter", "def a", "scope 1 0", "use a 1"), "--time", "--rules=mtf", "-").Results[0].Time
	assert.Equal(t, 6, timing.Operations)
	assert.Equal(t, timing.Map/timing.Table, timing.Ratio)
}

func TestRefusals(t *testing.T) {
	deep := "#selforg-trace 1\n" + strings.Repeat("enter\n", engine.MaxScopeDepth+1)
	var linked []string
	for id := range engine.MaxScopeDepth + 1 {
		linked = append(linked, fmt.Sprint("scope ", id+1, id))
	}
	for _, test := range []struct {
		args, stdin string
		status      int
		cause       string
	}{
		{"", "", 2, "no input"},
		{"missing.txt", "", 1, "missing.txt"},
		{"-", "", 1, "empty"},
		{"--rules lru -", repeatedKeys, 2, `unknown rule "lru"`},
		{"--rules= -", repeatedKeys, 2, "at least one rule"},
		{"--buckets 0 -", repeatedKeys, 2, "--buckets 0"},
		{"--buckets 1000000000 -", repeatedKeys, 2, "from 1 to"},
		{"--cache 0 -", repeatedKeys, 2, `--cache "0"`},
		{"--cache 10,000 -", repeatedKeys, 2, "thousands separator"},
		{"--cache NaN% -", repeatedKeys, 2, `--cache "NaN%"`},
		{"--cache= -", repeatedKeys, 2, "at least one size"},
		{"--loads NaN -", repeatedKeys, 2, `--loads "NaN"`},
		{"--json --csv -", repeatedKeys, 2, "csv json"},
		{"--html - -", repeatedKeys, 2, "name of a file"},
		{"--html . -", repeatedKeys, 2, "is a directory"},
		{"--html missing/page.html -", repeatedKeys, 1, "missing/page.html"},
		{"--max-keys 0 -", repeatedKeys, 2, "--max-keys 0"},
		{"--max-keys 3 -", repeatedKeys, 1, "more than 3 distinct keys"},
		{"--max-keys 20 -", buildOpsTrace("set 1 a", "set 2 a"), 1, "input:3: the trace has more than 20"},
		{"--max-keys 35 -", buildOpsTrace("set 1 a", "set 1 b", "set 2 a", "set 2 b"), 1, "more than 35 distinct keys"},
		{"--cache 5 -", buildOpsTrace("set 1 a"), 2, "one stream of keys"},
		{"--rules optimal -", buildOpsTrace("set 1 a"), 2, "no optimal order"},
		{"-", buildOpsTrace("def a", "leave"), 1, "input:3: leave with no scope open"},
		{"-", buildOpsTrace("use a 4"), 1, "input:2: no scope 4"},
		{"-", buildOpsTrace("scope 1 9"), 1, "input:2: no scope 9"},
		{"-", buildOpsTrace("scope 1 0", "scope 1 0"), 1, "input:3: scope 1 exists already"},
		{"-", deep, 1, "input:100002: scopes are nested more than 100000 deep"},
		{"-", buildOpsTrace(linked...), 1, "input:100002: scopes are nested"},
	} {
		o := runCommand(t.Context(), test.stdin, strings.Fields(test.args)...)
		assert.Equal(t, test.status, o.status, test.cause)
		assert.Contains(t, o.err, test.cause)
		assert.Equal(t, 1, strings.Count(o.err, "\n"), o.err)
		assert.Empty(t, o.out)
	}
}

func TestInterruptionPrintsNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.Equal(t, commandResult{cli.StatusInterrupted, "", "selforg: interrupted\n"}, runCommand(ctx, repeatedKeys, "-"))
}

func TestPageReplacesOnlyWhatItShould(t *testing.T) {
	readFile := func(path string) string {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		return string(data)
	}
	input, output := writeTempFile(t, "keys.txt", repeatedKeys), writeTempFile(t, "page.html", "old")
	for _, path := range []string{input, filepath.Dir(input)} {
		assert.Contains(t, runCommand(t.Context(), "", "--html", input, path).err, "would overwrite an input")
	}
	stdin, err := os.Open(input)
	require.NoError(t, err)
	assert.Equal(t, cli.StatusBadUsage, cli.Run(t.Context(), Command(), []string{"--html", input, "-"}, cli.Streams{In: stdin, Err: io.Discard}))
	require.NoError(t, stdin.Close())
	assert.Equal(t, repeatedKeys, readFile(input))

	assert.Equal(t, cli.StatusBadInput, runCommand(t.Context(), "", "--html", output, "-").status)
	assert.Equal(t, "old", readFile(output))

	for _, stdin := range []string{repeatedKeys, buildOpsTrace("set 1 a", "hit 1 a"), buildOpsTrace("use a 0")} {
		assert.Contains(t, getOutput(t, stdin, "--html", output, "-"), "Recommendation")
		assert.Contains(t, readFile(output), "</html>")
	}
}

func TestPageDoesNotReplaceAPageThatIsRead(t *testing.T) {
	page := writeTempFile(t, "index.html", "<p>my site</p>")
	assert.Contains(t, runCommand(t.Context(), "", "--html", page, filepath.Dir(page)).err, "would overwrite an input")
	require.NoError(t, os.Chmod(page, 0o400))
	assert.Contains(t, runCommand(t.Context(), repeatedKeys, "--html", page, "-").err, "read-only")
	content, err := os.ReadFile(page)
	require.NoError(t, err)
	assert.Equal(t, "<p>my site</p>", string(content))
}

func TestRecordedTablesAreSeparate(t *testing.T) {
	trace := buildOpsTrace("miss 1 a", "set 1 a", "set 1 b", "hit 1 b", "miss 2 a", "set 2 a", "del 1 a", "miss 1 a",
		"clear 2", "miss 2 a", "get 1 b", "clear 3")
	report := getReport(t, trace, "--buckets=1", "-")
	assert.Equal(t, engine.OpsSummary{Operations: 12, Tables: 2, Lookups: 6, Misses: 4}, getOpsCounts(report))
	assert.EqualValues(t, 0+1+2+2+0+1+1+0+1, report.Results[0].TotalCost)
	assert.Len(t, report.Results, 5, "there is no optimal")

	path := writeTempFile(t, "run.ops", trace)
	assert.Equal(t, engine.OpsSummary{Operations: 24, Tables: 4, Lookups: 12, Misses: 8}, getOpsCounts(getReport(t, "", path, path)))
}

// getOpsCounts returns the summary without its shares and distributions.
func getOpsCounts(report engine.Report) engine.OpsSummary {
	s := *report.Ops
	s.MissShare, s.HintHits, s.HintHitShare, s.StackOperations, s.TableSizes, s.HottestTables = 0, 0, 0, 0, nil, nil
	return s
}

func TestSlotHintHitsWhenTheKeyHasTheSameSlot(t *testing.T) {
	setup := []string{"set 1 x", "set 1 y", "set 2 x", "set 2 y", "set 3 y", "set 3 x"}
	for lookups, expected := range map[string]int64{
		"hit 3 x":                                 1,
		"hit 1 x,hit 2 x,hit 1 x":                 2,
		"hit 1 x,hit 3 x,hit 2 x":                 0,
		"hit 1 x,miss 4 x,hit 2 x":                1,
		"del 1 x,hit 1 y,hit 2 y":                 1,
		"hit 2 x,del 1 x,set 1 x,hit 2 x":         0,
		"clear 3,set 3 x,hit 1 x,clear 1,get 1 x": 1,
	} {
		report := getReport(t, buildOpsTrace(append(setup, strings.Split(lookups, ",")...)...), "--rules=hybrid", "-")
		assert.Equal(t, expected, report.Ops.HintHits, lookups)
	}
}

func TestRecordedRunShowsSizesAndHottestTables(t *testing.T) {
	lines := []string{"miss empty k0", "set small k0", "del small k0", "set small k1"}
	for i := range 9 {
		lines = append(lines, fmt.Sprint("set large k", i))
	}
	text := getOutput(t, buildOpsTrace(append(lines, "hit large k0", "hit large k0", "hit large k8", "miss large x")...), "-")
	assert.Contains(t, text, "miss share     40.0% of the lookups\nslot hint      would hit 60.0% of the lookups\n")
	assert.Contains(t, text, `
table size  tables  of tables  of accesses
0                1      33.3%         6.2%
1 to 2           1      33.3%        12.5%
9 to 32          1      33.3%        81.2%

hottest tables  accesses  share  misses  size  first keys
large                 13  81.2%       1     9  k0, k1, k2
small                  2  12.5%       0     1  k1
empty                  1   6.2%       1     0

hottest keys  accesses  share
k0                   5  31.2%
`)
}

func TestMismatchesAreReportedAsText(t *testing.T) {
	trace := buildOpsTrace("set \x9b1 a", "miss \x9b1 a") + strings.Repeat("hit\t2\t\"\\x1b[2J\"\n", 11)
	o := runCommand(t.Context(), trace, "-")
	assert.Equal(t, cli.StatusOK, o.status)
	assert.Contains(t, o.out, "mismatches     12\n")
	assert.Contains(t, o.out, `standard input:4: the recorded hit of "\x1b[2J" in table 2 was not reproduced`)
	assert.Contains(t, o.out, "and 2 more\n")
	assert.Contains(t, o.err, "standard input:3: a recorded result was not reproduced (12 in all)")
	assert.Equal(t, engine.Mismatch{Location: "standard input:3", Recorded: "miss", Table: `\x9b1`, Key: "a"}, getReport(t, trace, "-").Ops.FirstMismatches[0])
	assert.Equal(t, `\x1b[2J`, getReport(t, trace, "-").HottestKeys[0].Key)
}

func TestScopesResolve(t *testing.T) {
	stacked := getReport(t, buildOpsTrace("def a", "enter", "def b", "enter", "use a", "use b", "leave", "leave", "use b"), "-")
	assert.Equal(t, engine.OpsSummary{Operations: 9, Scopes: 2, EmptyScopes: 1, Uses: 3, Unresolved: 1, Hops: 3}, getOpsCounts(stacked))
	assert.Equal(t, []string{"s := symtab.NewStack[string, V]()"}, stacked.Recommendation.Go)

	linked := getReport(t, buildOpsTrace("def a 0", "scope 1 0", "def b 1", "scope 2 1", "use a 2", "use b 2", "use b 0"), "-")
	assert.Equal(t, engine.OpsSummary{Operations: 7, Scopes: 2, LinkedScopes: 2, EmptyScopes: 1, Uses: 3, Unresolved: 1, Hops: 3}, getOpsCounts(linked))
	assert.EqualValues(t, 4, linked.Results[0].TotalCost)
	assert.Equal(t, []string{"s := symtab.NewScope[string, V]()"}, linked.Recommendation.Go)
}

func TestRulesCompleteAfterAComma(t *testing.T) {
	names, _ := completeRules(nil, nil, "hybrid,m")
	assert.Equal(t, []string{"hybrid,mtf", "hybrid,move-ahead:"}, names)
}
