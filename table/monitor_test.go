package table_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/table"
)

// newSingleChainTables returns tables whose keys all share a bucket: one that counts exactly,
// and one with the default's 16-bit counters.
func newSingleChainTables() map[string]container[int] {
	return map[string]container[int]{
		"exact":   table.New[int, int](table.WithBuckets(1)),
		"default": table.NewCustom[int, int](func(int) uint64 { return 0 }, func(a, b int) bool { return a == b }, table.WithCapacity(1000)),
	}
}

// findChain returns the one chain that is not empty.
func findChain(subject container[int]) []int {
	for i := range subject.Stats().Buckets {
		if chain := subject.Chain(i); chain != nil {
			return chain
		}
	}
	return nil
}

// accessLastKey makes the table's next access a hit on the last key, and returns that key's new position.
func accessLastKey(subject container[int]) int {
	chain := findChain(subject)
	key := chain[len(chain)-1]
	subject.Get(key)
	for i, k := range findChain(subject) {
		if k == key {
			return i + 1
		}
	}
	return 0
}

func fillCounters(subject container[int], entries, accesses int) {
	for key := range entries {
		subject.Set(key, key)
	}
	for range accesses - entries {
		subject.Get(-1) // a miss is an access too
	}
}

func TestSwitchAtItsThresholds(t *testing.T) {
	for _, c := range []struct{ entries, t, position int }{
		{10, 179, 1}, {10, 180, 9}, {72, 180, 71}, {73, 180, 1}, {73, 182, 1}, {73, 183, 72},
	} {
		for name, subject := range newSingleChainTables() {
			fillCounters(subject, c.entries, c.t-1)
			assert.Equal(t, c.position, accessLastKey(subject), "%s: %d entries at t = %d", name, c.entries, c.t)
		}
	}
}

func TestSmallTableIsOneListThatSwitches(t *testing.T) {
	for entries := 3; entries <= 8; entries++ {
		for accesses, position := range map[int]int{179: 1, 180: entries - 1} {
			subject := new(table.Table[int, int])
			fillCounters(subject, entries, accesses-1)
			assert.Equal(t, position, accessLastKey(subject))
			assert.Equal(t, adapt.Monitor{Entries: uint64(entries), Accesses: uint64(accesses)}, subject.Stats().Monitor)
		}
	}
}

func TestSmallTableKeepsTheOrderOfAList(t *testing.T) {
	for _, rule := range []string{"hybrid", "mtf", "transpose", "static", "move-ahead:3", "pos:2", "jump:0.5", "every:3", "bitner:50"} {
		for _, options := range [][]table.Option{{withRule(rule)}, {withRule(rule), table.WithMoveNew()}} {
			small, list := table.New[int, int](options...), table.New[int, int](append(options, table.WithBuckets(1))...)
			random := rand.New(rand.NewPCG(1, 2))
			for i := range 1000 {
				key := random.IntN(8)
				requireEqual(t, newResult(list.Probes(key)), newResult(small.Probes(key)))
				for _, subject := range []*table.Table[int, int]{small, list} {
					if i%2 == 0 {
						subject.Set(key, i)
					} else if subject.Get(key); i%15 == 0 {
						subject.Delete(key)
					}
				}
				require.Equal(t, list.Chain(0), small.Chain(0), rule)
			}
			assert.Equal(t, list.Stats(), small.Stats(), rule)
		}
	}
}

func TestBurstOfNewKeysRestoresMoveToFront(t *testing.T) {
	for name, subject := range newSingleChainTables() {
		fillCounters(subject, 10, 200)
		require.Equal(t, 1, subject.Stats().Transpose, name)
		for key := range 150 {
			subject.Set(100+key, 0)
		}
		assert.Zero(t, subject.Stats().Transpose, name)
		assert.Equal(t, 1, accessLastKey(subject), name)
	}
}

func TestOneBucketSwitchesAndItsNeighborDoesNot(t *testing.T) {
	subject := table.New[string, int](table.WithBuckets(2), table.WithSeed(1))
	for i := range 20 {
		subject.Set(fmt.Sprint("k", i), i)
	}
	busy, idle := subject.Chain(0), subject.Chain(1)
	for range 200 {
		subject.Get(busy[0])
	}
	subject.Get(busy[3])
	subject.Get(idle[3])
	assert.Equal(t, []string{busy[0], busy[1], busy[3], busy[2]}, subject.Chain(0)[:4])
	assert.Equal(t, []string{idle[3], idle[0], idle[1], idle[2]}, subject.Chain(1)[:4])
	stats := subject.Stats()
	assert.Equal(t, [2]int{1, 1}, [2]int{stats.MTF, stats.Transpose})
}

func TestFullCountersKeepTheEntryRate(t *testing.T) {
	for name, subject := range newSingleChainTables() {
		for i := range 300_000 { // one access in five enters a record
			if subject.Get(-1); i%4 == 0 {
				subject.Set(1, 0)
				subject.Delete(1)
			}
		}
		stats := subject.Stats()
		assert.InDelta(t, 0.2, stats.Alpha(), 0.001, name)
		if name == "exact" {
			assert.Equal(t, adapt.Monitor{Entries: 75_000, Accesses: 375_000}, stats.Monitor)
		} else {
			assert.InDelta(t, 49_000, stats.Accesses, 16_535, "between half full and full")
		}
	}
}

func checkCounting[K comparable](t *testing.T, key, absent K) {
	forEachForm(t, func(t *testing.T, options ...table.Option) {
		subject := table.New[K, int](append(options, withRule("mtf"))...)
		subject.Set(key, 1)
		subject.Set(key, 2)
		subject.GetOrInsert(key, 3)
		subject.Update(key, func(n int, _ bool) int { return n })
		subject.Peek(key)
		subject.Delete(absent)
		for range 100_000 {
			subject.Get(key)
			subject.Get(absent)
		}
		assert.Equal(t, adapt.Monitor{Entries: 1, Accesses: 200_004}, subject.Stats().Monitor)
		subject.Clear()
		assert.Zero(t, subject.Stats().Monitor)
	})
}

func TestWhatCountsAsAnAccess(t *testing.T) {
	checkCounting(t, "key", "other")
	checkCounting(t, "a key of more than sixteen bytes", "")
	checkCounting(t, "", "a key of more than sixteen bytes")
	checkCounting(t, 0, 1)
	checkCounting(t, 1, 0)
	checkCounting(t, 1.5, 2.5)
}

func TestGrowthRestartsTheMonitorsAndCompactionDoesNot(t *testing.T) {
	subject := table.New[int, int](table.WithCapacity(100))
	subject.Set(0, 0)
	for i := range 1000 {
		subject.Set(1, i)
		subject.Delete(1)
	}
	assert.Equal(t, adapt.Monitor{Entries: 1001, Accesses: 1001}, subject.Stats().Monitor)
	subject.Grow(10_000)
	assert.Equal(t, adapt.Monitor{Entries: 1, Accesses: 1}, subject.Stats().Monitor)
}

func TestOrderSurvivesGrowthUnderCount(t *testing.T) {
	subject := table.New[int, int](withRule("count"), table.WithMaxLoad(16))
	for key := range 100 {
		for range key + 1 {
			subject.GetOrInsert(key, 0)
		}
	}
	subject.Grow(200)
	for i := range subject.Stats().Buckets {
		assert.IsDecreasing(t, subject.Chain(i))
	}
}

func TestTableReachesItsMaxLoadBeforeItGrows(t *testing.T) {
	subject, _ := newFilledTable(4*256, table.WithMaxLoad(4))
	assert.Equal(t, 256, subject.Buckets())
	subject.Set("one more", 0)
	assert.Equal(t, 512, subject.Buckets())
}
