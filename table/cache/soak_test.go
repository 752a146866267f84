package cache_test

import (
	"context"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/cache"
)

const workerCount = 4

// A stressTest has workers that read any key, and write only the keys that they own.
type stressTest struct {
	cache    *cache.Cache[int, versionedValue]
	clock    fakeClock
	capacity int
	versions []int64 // by key: the version of the last write or deletion

	lastVersion, failureCount atomic.Int64
	storedCount, removedCount atomic.Int64 // of the values that no loader made
}

// A versionedValue from a loader has the version that its key had when the load was requested.
type versionedValue struct {
	key, weight int
	version     int64
	isLoaded    bool
}

func newStressTest(t *testing.T, capacity int, hasIdleAndRefresh bool) *stressTest {
	s := &stressTest{capacity: capacity, versions: make([]int64, capacity*workerCount)}
	options := cache.Options[int, versionedValue]{
		Capacity: capacity, Now: s.clock.Now,
		Weigh: func(_ int, value versionedValue) int { return value.weight },
		OnRemove: func(_ int, value versionedValue, _ cache.Cause) {
			if !value.isLoaded {
				s.removedCount.Add(1)
			}
		},
	}
	if hasIdleAndRefresh {
		options.ExpireAfterAccess, options.RefreshAfter = time.Duration(capacity/4), time.Duration(capacity/20)
	}
	s.cache = newCache(t, options)
	return s
}

func (s *stressTest) checkCondition(condition bool) {
	if !condition {
		s.failureCount.Add(1)
	}
}

// checkCurrent checks that value, if found, is not stale.
func (s *stressTest) checkCurrent(value versionedValue, found bool) {
	s.checkCondition(!found || value.version == s.versions[value.key])
}

func (s *stressTest) newValue(key int) versionedValue {
	version := s.lastVersion.Add(1)
	return versionedValue{key: key, weight: 1 + int(version%2), version: version}
}

func (s *stressTest) recordWrite(value versionedValue) {
	s.versions[value.key] = value.version
	s.storedCount.Add(1)
}

func (s *stressTest) runWrite(key int, random *rand.Rand) {
	value, isStored := s.newValue(key), true
	switch random.IntN(8) {
	case 0:
		s.checkCurrent(s.cache.Swap(key, value))
	case 1:
		var actual versionedValue
		actual, isStored = s.cache.SetIfAbsent(key, value)
		s.checkCurrent(actual, !isStored)
	case 2:
		s.cache.Compute(key, func(old versionedValue, found bool) (versionedValue, table.Action) {
			s.checkCurrent(old, found)
			return value, table.Replace
		})
	case 3:
		isStored = s.cache.Import(slices.Values([]cache.Entry[int, versionedValue]{{Key: key, Value: value}})) == 1
	case 4:
		s.checkCurrent(s.cache.GetAndDelete(key))
		s.versions[key], isStored = value.version, false
	default:
		s.cache.SetWithTTL(key, value, time.Duration(random.IntN(2)*random.IntN(s.capacity)))
	}
	if isStored {
		s.recordWrite(value)
	}
}

func (s *stressTest) runLoad(key int, isBulk bool) {
	loaded := map[int]versionedValue{}
	keys := []int{key, (key + workerCount) % len(s.versions)}
	for _, key := range keys {
		loaded[key] = versionedValue{key, 1, s.versions[key], true}
	}
	if !isBulk {
		value, err := s.cache.GetOrLoad(context.Background(), key, func(context.Context, int) (versionedValue, error) { return loaded[key], nil })
		s.checkCondition(err == nil)
		s.checkCurrent(value, true)
		return
	}
	values, err := s.cache.GetOrLoadMany(context.Background(), keys, func(context.Context, []int) (map[int]versionedValue, error) { return loaded, nil })
	s.checkCondition(err == nil && len(values) == len(keys))
	for _, value := range values {
		s.checkCurrent(value, true)
	}
}

func (s *stressTest) runStep(worker int, random *rand.Rand) {
	anyKey := random.IntN(1 + random.IntN(len(s.versions)))
	ownKey := anyKey - anyKey%workerCount + worker
	switch choice := random.IntN(1000); {
	case choice < 400:
		value, ok := s.cache.Get(anyKey)
		s.checkCondition(!ok || value.key == anyKey)
	case choice < 650:
		s.checkCurrent(s.cache.Get(ownKey))
	case choice < 900:
		s.runWrite(ownKey, random)
	case choice < 950:
		s.runLoad(ownKey, choice%4 == 0)
	case choice < 998:
		s.clock.advanceTime(1)
	case choice < 999:
		s.checkCondition(s.cache.SetCapacity(s.capacity-random.IntN(50)) == nil)
	default:
		s.checkCondition(s.cache.Stats().Weight <= s.capacity)
	}
}

// runRound makes stepCount steps, and checks that each value written is present or was reported.
func (s *stressTest) runRound(t *testing.T, seed uint64, stepCount int) {
	// The bubble ends only when the goroutines of the reloads have.
	synctest.Test(t, func(*testing.T) {
		for worker := range workerCount {
			go func() {
				random := rand.New(rand.NewPCG(seed, uint64(worker)))
				for range stepCount / workerCount {
					s.runStep(worker, random)
				}
			}()
		}
		synctest.Wait()
	})
	entryCount, weight, writtenCount := 0, 0, 0
	for entry := range s.cache.Export() {
		s.checkCurrent(entry.Value, true)
		entryCount, weight = entryCount+1, weight+entry.Value.weight
		if !entry.Value.isLoaded {
			writtenCount++
		}
	}
	require.Zero(t, s.failureCount.Load())
	stats := s.cache.Stats()
	require.Equal(t, []int{entryCount, weight}, []int{stats.Entries, stats.Weight})
	require.EqualValues(t, writtenCount, s.storedCount.Load()-s.removedCount.Load())
}

func TestMixedOperationsOnSeveralGoroutines(t *testing.T) {
	newStressTest(t, 600, false).runRound(t, 1, 50_000)
	newStressTest(t, 600, true).runRound(t, 1, 50_000)
}

func TestRewrittenKeyIsNeverMissed(t *testing.T) {
	c := newCache(t, cache.Options[int, int]{Capacity: 9, TTL: time.Hour})
	c.Set(0, 0)
	var group sync.WaitGroup
	defer group.Wait()
	group.Go(func() {
		for i := range 30_000 {
			c.Set(0, i)
			c.SetWithTTL(1, i, 1)
		}
	})
	for range 200_000 {
		if !hasKey(c, 0) {
			require.Fail(t, "false miss")
		}
	}
}

func TestSoak(t *testing.T) {
	if os.Getenv("SELFORG_SOAK") == "" {
		t.Skip("set SELFORG_SOAK=1 to run 55 million operations")
	}
	for _, hasIdleAndRefresh := range []bool{false, true} {
		s := newStressTest(t, 20_000, hasIdleAndRefresh)
		var heapSizes []float64
		for round := range uint64(11) {
			s.runRound(t, round, 2_500_000)
			heapSizes = append(heapSizes, measureLiveHeap())
		}
		t.Logf("heap after each round: %.0f\n%+v", heapSizes, s.cache.Stats())
		assert.Less(t, heapSizes[len(heapSizes)-1], 1.1*heapSizes[1]) // the first round is the warmup
	}
}
