package cache_test

import (
	"context"
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table/cache"
)

func listExportedKeys(c *cache.Cache[int, int]) (keys []int) {
	for entry := range c.Export() {
		keys = append(keys, entry.Key)
	}
	return keys
}

func TestImportRetainsExportOrderAndHottestKeys(t *testing.T) {
	const entryCount, hotKeyCount = 1000, 50
	source := newCache(t, cache.Options[int, int]{Capacity: entryCount, Seed: 1})
	for key := range entryCount {
		source.Set(key, key)
	}
	for i := range 200 * hotKeyCount {
		source.Get(i % hotKeyCount * 20)
		source.Get(i / 10)
	}
	exportedKeys := listExportedKeys(source)
	require.Len(t, exportedKeys, entryCount)
	restored := newCache(t, cache.Options[int, int]{Capacity: 400})
	assert.Equal(t, 400, restored.Import(source.Export()))
	assert.Equal(t, exportedKeys[:400], listExportedKeys(restored))

	for key := -1; key > -200; key-- {
		restored.Set(key, 0)
		restored.Get(key)
		restored.Get(key)
	}
	for i := range hotKeyCount {
		assert.True(t, hasKey(restored, i*20), "key %d", i*20)
	}
}

func TestImportRestoresDeadlines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		options := cache.Options[int, int]{Capacity: 9, ExpireAfterAccess: time.Hour, RefreshAfter: time.Minute}
		source := newCache(t, options)
		source.SetWithTTL(1, 1, time.Minute)
		source.SetWithTTL(2, 2, 90*time.Minute)
		source.Set(3, 3)
		source.Set(4, 4)
		entries := slices.Collect(source.Export())
		time.Sleep(time.Minute)

		restored := newCache(t, options)
		restored.Set(4, 40)
		assert.Equal(t, 2, restored.Import(slices.Values(entries)))
		assert.Equal(t, map[int]int{2: 2, 3: 3, 4: 40}, maps.Collect(restored.All()))
		remaining, _ := restored.GetTTL(2)
		assert.Equal(t, 59*time.Minute, remaining)

		_, err := restored.GetOrLoad(t.Context(), 3, func(context.Context, int) (int, error) { return 30, nil })
		require.NoError(t, err)
		time.Sleep(58 * time.Minute)
		value, _ := restored.Get(3)
		assert.Equal(t, 30, value, "the imported entry was due for a reload")
		restored.Get(2)
		remaining, _ = restored.GetTTL(2)
		assert.Equal(t, 31*time.Minute, remaining)
	})
}
