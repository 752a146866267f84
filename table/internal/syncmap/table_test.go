package syncmap

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/table/internal/config"
)

// newDenseTable returns a table of one segment with eight keys per bucket.
func newDenseTable(t *testing.T, rule string) *Table {
	var (
		m       Map[int, int]
		options config.Options
		slot    Slot
	)
	options.Rule, options.MaxLoad = adapt.MustParse(rule), 8
	require.NoError(t, m.Configure(options))
	for key := range 8 * SegmentBuckets {
		m.Lock(&slot, key)
		m.Set(&slot, key, 0)
		slot.Unlock()
	}
	return m.GetTable()
}

func getPosition(table *Table, key int) int {
	hash, position := Hash(table, key), 1
	for n := table.root.Load().getSegment(hash).getHead(hash).load(); *getKeyPointer[int](n) != key; n = n.next.load() {
		position++
	}
	return position
}

func findDeepKey(table *Table) int {
	key := 8*SegmentBuckets - 1
	for getPosition(table, key) < 6 {
		key--
	}
	return key
}

func findRepeatedly(table *Table, key, count int) {
	for range count {
		Find(table, key)
	}
}

func TestHotKeyReachesHeadAndSwitchesItsBucket(t *testing.T) {
	for rule, transposeCount := range map[string]int{"hybrid": 1, "mtf": 0, "transpose": SegmentBuckets} {
		table := newDenseTable(t, rule)
		key := findDeepKey(table)
		findRepeatedly(table, key, 5000)
		assert.Equal(t, 1, getPosition(table, key), rule)
		assert.Equal(t, transposeCount, table.Stats().Transpose, rule)
	}
}

func TestStaticRuleMovesNothing(t *testing.T) {
	table := newDenseTable(t, "static")
	key := findDeepKey(table)
	expected := getPosition(table, key)
	findRepeatedly(table, key, 5000)
	assert.Equal(t, expected, getPosition(table, key))
}

func TestSamplingPreservesEntryRate(t *testing.T) {
	table := newDenseTable(t, "hybrid")
	const accessCount = 1_000_000
	for i := range accessCount {
		Find(table, i%3000) // head hits, deeper hits and misses
	}
	stats := table.Stats()
	assert.EqualValues(t, 2048, stats.Entries)
	assert.InEpsilon(t, accessCount+2048, stats.Accesses, 0.05)
}

func TestSaturatedBucketIsNotWritten(t *testing.T) {
	table := newDenseTable(t, "hybrid")
	key := findDeepKey(table)
	findRepeatedly(table, key, 400_000)
	s := table.root.Load().getSegment(0)
	monitor := &s.monitors[Hash(table, key)%SegmentBuckets]
	counters, version := monitor.load(), s.version.Load()
	for range 10_000 {
		if Find(table, key); monitor.load() != counters || s.version.Load() != version {
			t.Fatal("a reader wrote to the segment")
		}
	}
	assert.Equal(t, adapt.ModeTranspose, adapt.Rule{}.Mode(adapt.PackedCounters(counters).Monitor()))
}

func TestEqualHashesKeepDirectoryBounded(t *testing.T) {
	table := NewExclusiveTable(keys.NewHasher[int](0, false), 0, new(sync.Mutex))
	var nodes []*Header
	for key := range 2000 {
		nodes = append(nodes, NewNode(table, key, 0, 0))
		table.PutExclusive(nil, nodes[key])
	}
	assert.LessOrEqual(t, len(table.root.Load().segments), 4096)
	for key, n := range nodes {
		require.Same(t, n, FindExclusive(table, key, 0))
		table.RemoveExclusive(n)
	}
	assert.Len(t, table.root.Load().segments, 1)
}

func TestTrailingNULBytesChangeTheHash(t *testing.T) {
	table := NewExclusiveTable(keys.NewHasher[string](0, false), 0, new(sync.Mutex))
	for _, prefix := range []string{"", "a"} {
		buckets := map[uint32]bool{}
		for length := len(prefix); length <= keys.MaxShort; length++ {
			bucket := Hash(table, prefix+strings.Repeat("\x00", length-len(prefix))) % SegmentBuckets
			assert.False(t, buckets[bucket], "length %d", length)
			buckets[bucket] = true
		}
	}
}
