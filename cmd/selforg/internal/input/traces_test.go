package input

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table/trace"
)

func getTraceDirectory(t *testing.T) string {
	t.Helper()
	directory := os.Getenv("SELFORG_TRACES")
	if directory == "" {
		t.Skip("SELFORG_TRACES names no directory of traces")
	}
	return directory
}

func TestPublishedTraces(t *testing.T) {
	directory := getTraceDirectory(t)
	var cloudPhysics []string
	for _, c := range []struct {
		path, format       string
		options            Options
		accesses, distinct int
	}{
		{"caches/OLTP.lis.zst", "arc", Options{}, 914_145, 186_880},
		{"caches/cs.trace.gz", "lirs", Options{}, 6781, 1409},
		{"caches/loop.trace.gz", "lirs", Options{}, 505_500, 1011},
		{"caches/multi2.trace.gz", "lirs", Options{}, 26_311, 5684},
		{"caches/web12.trace.xz", "cache2k", Options{Format: "cache2k"}, 95_607, 13_756},
		{"caches/cloudPhysicsIO.txt", "keys", Options{}, 113_872, 48_974},
		{"caches/cloudPhysicsIO.csv.gz", "csv", Options{Key: "lbn"}, 113_872, 48_974},
		{"caches/cloudPhysicsIO.oracleGeneral.zst", "oracleGeneral", Options{}, 113_872, 48_974},
		{"interpreters/goawk-words.ops.gz", "ops", Options{}, 450_086, 53_413},
		{"text/progp", "words", Options{Format: "words"}, 7404, 567},
		{"text/paper1", "words", Options{Format: "words"}, 9056, 1802},
		{"text/alice29.txt", "words", Options{Format: "words"}, 27_333, 2961},
	} {
		result, err := readPaths(t, c.options, filepath.Join(directory, c.path))
		require.NoError(t, err)
		keys := result.keys
		distinct := map[string]bool{}
		for _, key := range keys {
			distinct[key] = true
		}
		assert.Equal(t, c.format, result.format, c.path)
		assert.Equal(t, [2]int{c.accesses, c.distinct}, [2]int{len(keys), len(distinct)}, c.path)
		if same, _ := filepath.Match("caches/cloudPhysicsIO.*", c.path); same {
			assert.True(t, cloudPhysics == nil || slices.Equal(cloudPhysics, keys), c.path)
			cloudPhysics = keys
		}
	}
}

func TestRecordedInterpreters(t *testing.T) {
	directory := getTraceDirectory(t)
	for name, expected := range map[string]int{
		"lua-luacheck": 900_327, "goja-typescript": 758_348, "goawk-words": 450_086, "go-scopes": 222_708,
	} {
		in, err := Open(t.Context(), []string{filepath.Join(directory, "interpreters", name+".ops.gz")}, Options{})
		require.NoError(t, err)
		events := 0
		require.NoError(t, in.ReadEvents(func(trace.Event, string) error {
			events++
			return nil
		}))
		assert.Equal(t, expected, events, name)
		in.Close()
	}
}
