package cachesim

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine/ranked"
)

func generateTrace(length int) (ids []uint32, names []string) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range length {
		if i == 0 || random.IntN(12) == 0 {
			ids, names = append(ids, uint32(len(names))), append(names, strconv.Itoa(i))
		} else {
			ids = append(ids, ids[i-1-random.IntN(1+random.IntN(i))])
		}
	}
	return ids, names
}

// simulateCache runs a cache in recency order. selectVictim returns the index to evict at access now.
func simulateCache(ids []uint32, capacity int, selectVictim func(cached []uint32, now int) int) (hits int64) {
	var cached []uint32
	for now, id := range ids {
		i := slices.Index(cached, id)
		if i >= 0 {
			hits++
		} else if len(cached) == capacity {
			i = selectVictim(cached, now)
		}
		if i >= 0 {
			cached = slices.Delete(cached, i, i+1)
		}
		cached = append(cached, id)
	}
	return hits
}

func TestLRUAndBeladyEqualDirectSimulations(t *testing.T) {
	ids, names := generateTrace(5000)
	var distances StackDistances
	distances.Access(ids[:1234])
	distances.Access(ids[1234:])
	findFarthest := func(cached []uint32, now int) (victim int) {
		distance := 0
		for i, id := range cached {
			next := slices.Index(ids[now:], id)
			if next < 0 {
				return i
			}
			if next > distance {
				victim, distance = i, next
			}
		}
		return victim
	}
	for _, capacity := range []int{1, 2, 7, 64, len(names), 1 << 30} {
		assert.Equal(t, simulateCache(ids, capacity, func([]uint32, int) int { return 0 }), distances.CountHits(capacity), capacity)

		belady, err := FindNextAccesses(ids, len(names)).CountBeladyHits(t.Context(), capacity)
		require.NoError(t, err)
		assert.Equal(t, simulateCache(ids, capacity, findFarthest), belady, capacity)

		realCache, err := NewReal(capacity, 1)
		require.NoError(t, err)
		require.NoError(t, realCache.Replay(t.Context(), ids, names))
		assert.LessOrEqual(t, realCache.Hits, belady, capacity)
		if capacity >= len(names) {
			assert.EqualValues(t, len(ids)-len(names), realCache.Hits)
		}
	}
}

func TestDepthIsTheCostOfMoveToFront(t *testing.T) {
	ids, names := generateTrace(50_000)
	list, expected := ranked.New(adapt.MustParse("mtf"), true), make([]int64, len(names))
	for _, id := range ids {
		if known, cost := list.Len(), list.Access(id); int(id) < known {
			expected[cost-1]++
		}
	}
	var distances StackDistances
	distances.Access(ids)
	assert.Equal(t, expected, distances.hits)

	capacity := distances.FindCapacity(20_000)
	assert.GreaterOrEqual(t, distances.CountHits(capacity), int64(20_000))
	assert.Less(t, distances.CountHits(capacity-1), int64(20_000))
}

func TestCancellationStopsTheCaches(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	ids, names := generateTrace(10)
	realCache, err := NewReal(2, 1)
	require.NoError(t, err)
	require.ErrorIs(t, realCache.Replay(ctx, ids, names), context.Canceled)
	_, err = FindNextAccesses(ids, len(names)).CountBeladyHits(ctx, 2)
	require.ErrorIs(t, err, context.Canceled)
}
