package replay

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/cmd/selforg/internal/engine"
)

func getTracePath(t *testing.T, directory, name string) string {
	t.Helper()
	root := os.Getenv("SELFORG_TRACES")
	if root == "" {
		t.Skip("SELFORG_TRACES does not name the directory of traces")
	}
	return filepath.Join(root, directory, name)
}

// readExpectedRows returns the rows of a table in testdata, its header first.
func readExpectedRows(t *testing.T, name string) (rows [][]string) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	for line := range strings.Lines(string(data)) {
		rows = append(rows, strings.Fields(line))
	}
	return rows
}

func TestTextCosts(t *testing.T) {
	rows := readExpectedRows(t, "text-costs.tsv")
	for _, expected := range rows[1:] {
		r := getReport(t, "", "--buckets=1", "--format=words", "--rules", strings.Join(rows[0][3:], ","), getTracePath(t, "text", expected[0]))
		actual := []string{expected[0], fmt.Sprint(r.Accesses), fmt.Sprint(r.Distinct)}
		for _, result := range r.Results {
			actual = append(actual, fmt.Sprint(result.TotalCost))
		}
		assert.Equal(t, expected, actual)
	}
}

func TestHitRatios(t *testing.T) {
	rows := readExpectedRows(t, "hit-ratios.tsv")[1:]
	formats := map[string]string{"web12.trace.xz": "cache2k"} // its name does not give the record size
	for first := 0; first < len(rows); first += 3 {
		r := getReport(t, "", "--rules=hybrid", "--cache=1%,10%,30%", "--format="+formats[rows[first][0]], getTracePath(t, "caches", rows[first][0]))
		for i, expected := range rows[first : first+3] {
			lru, belady := r.Cache[3*i+1], r.Cache[3*i+2]
			actual := fmt.Sprintf("%d %d %d %.3f %.3f", r.Accesses, r.Distinct, lru.Capacity, 100*lru.HitRatio, 100*belady.HitRatio)
			assert.Equal(t, strings.Join(expected[1:], " "), actual, expected[0])
		}
	}
}

func TestOneSequenceInThreeFormats(t *testing.T) {
	replayFile := func(name string, args ...string) engine.Report {
		r := getReport(t, "", append(args, "--cache=10%", getTracePath(t, "caches", name))...)
		r.Inputs, r.Format, r.LinesRead = nil, "", 0
		return r
	}
	expected := replayFile("cloudPhysicsIO.txt")
	assert.Equal(t, expected, replayFile("cloudPhysicsIO.csv.gz", "--key=lbn"))
	assert.Equal(t, expected, replayFile("cloudPhysicsIO.oracleGeneral.zst"))
}

func TestInterpretersReplayWithNoMismatch(t *testing.T) {
	for name, expected := range map[string]engine.OpsSummary{
		"lua-luacheck":    {Operations: 900_327, Tables: 11_881, Lookups: 823_001, Misses: 172_774},
		"goja-typescript": {Operations: 758_348, Tables: 48_775, Lookups: 582_130, Misses: 256_907},
		"goawk-words":     {Operations: 450_086, Tables: 1, Lookups: 396_673, Misses: 53_413},
		"go-scopes":       {Operations: 222_708, Scopes: 34_332, EmptyScopes: 24_534, Uses: 123_802, Hops: 321_545},
	} {
		assert.Equal(t, expected, getOpsCounts(getReport(t, "", "--rules=hybrid", getTracePath(t, "interpreters", name+".ops.gz"))), name)
	}
}
