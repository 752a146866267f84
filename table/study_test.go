package table_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table"
)

// newStudyTables returns tables of every form, some with deleted slots, and keys that hit and miss.
func newStudyTables() (map[string]*table.Table[string, int], []string) {
	small, _ := newFilledTable(6)
	uneven, _ := newFilledTable(40, table.WithBuckets(3))
	large, keys := newFilledTable(300)
	subjects := map[string]*table.Table[string, int]{"small": small, "three buckets": uneven, "large": large}
	for _, subject := range subjects {
		subject.Set("", -1)
		subject.Delete(keys[1])
		subject.Get(keys[4])
	}
	subjects["empty"] = table.New[string, int]()
	return subjects, append(keys, "")
}

func collectChains[K comparable](subject *table.Table[K, int]) (chains [][]K) {
	for number := range subject.Stats().Buckets {
		chains = append(chains, subject.Chain(number))
	}
	return chains
}

func TestHomesAndProbesAgreeWithTheChains(t *testing.T) {
	subjects, _ := newStudyTables()
	for name, subject := range subjects {
		chains, homes := collectChains(subject), slices.Collect(subject.Homes())
		require.Len(t, homes, subject.Len(), name)
		for i, key := range slices.Collect(subject.Keys()) {
			assert.Equal(t, result{slices.Index(chains[homes[i]], key) + 1, true}, newResult(subject.Probes(key)), name)
		}
		for home := range subject.Homes() {
			assert.Equal(t, homes[0], home, name)
			break
		}
	}
	assert.Equal(t, result{6, false}, newResult(subjects["small"].Probes("absent")))
}

func TestPrefetchAndProbesChangeNothing(t *testing.T) {
	subjects, keys := newStudyTables()
	for name, subject := range subjects {
		chains, stats := collectChains(subject), subject.Stats()
		subject.Prefetch(nil)
		subject.Prefetch(keys)
		for _, key := range keys {
			subject.Probes(key)
		}
		assert.Equal(t, chains, collectChains(subject), name)
		assert.Equal(t, stats, subject.Stats(), name)
	}
}

func TestPrefetchAllocatesNothing(t *testing.T) {
	subjects, keys := newStudyTables()
	for name, subject := range subjects {
		assert.Zero(t, testing.AllocsPerRun(1, func() { subject.Prefetch(keys) }), name)
	}
}

func TestPrefetchReadsNoOtherKeyAsAString(t *testing.T) {
	var subject table.Table[[2]int64, int]
	for i := range 100 {
		subject.Set([2]int64{int64(i), 1}, i)
	}
	assert.NotPanics(t, func() { subject.Prefetch(slices.Collect(subject.Keys())) })
}

func TestChainNamesTheRangeOfBuckets(t *testing.T) {
	subjects, _ := newStudyTables()
	assert.PanicsWithValue(t, "table: Chain(1): the value must be from 0 to 0", func() { subjects["small"].Chain(1) })
	assert.PanicsWithValue(t, "table: Chain(3): the value must be from 0 to 2", func() { subjects["three buckets"].Chain(3) })
}
