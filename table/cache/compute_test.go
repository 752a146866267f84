package cache_test

import (
	"maps"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/cache"
)

func TestComputeBlocksOnlyWritersOfItsKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCache(t, cache.Options[string, int]{Capacity: 9})
		c.Set("key", 1)
		previous := make(chan int, 1)
		c.Compute("key", func(old int, _ bool) (int, table.Action) {
			go func() {
				value, _ := c.Swap("key", 3)
				previous <- value
			}()
			synctest.Wait()
			c.Set("other", 1)
			assert.Equal(t, map[string]int{"key": 1, "other": 1}, maps.Collect(c.All()))
			return old + 1, table.Replace
		})
		assert.Equal(t, 2, <-previous)
	})
}

func TestComputePanicLeavesEntryUnchanged(t *testing.T) {
	c := newCache(t, cache.Options[string, int]{Capacity: 9, Weigh: func(_ string, value int) int { return 1 / value }})
	c.Set("key", 1)
	assert.Panics(t, func() { c.Compute("key", func(int, bool) (int, table.Action) { panic("bug") }) })
	assert.Panics(t, func() { c.Compute("key", func(int, bool) (int, table.Action) { return 0, table.Replace }) })
	assert.PanicsWithValue(t, "cache: Compute: invalid Action 7; return table.Replace, table.Remove or table.Keep", func() {
		c.Compute("key", func(int, bool) (int, table.Action) { return 2, 7 })
	})
	value, _ := c.GetAndDelete("key")
	assert.Equal(t, 1, value)
}

func TestComputeDoesNotRestoreClearedValue(t *testing.T) {
	var log removalLog
	c := newCache(t, cache.Options[string, int]{Capacity: 9, OnRemove: log.recordRemoval})
	c.Set("key", 1)
	c.Compute("key", func(old int, _ bool) (int, table.Action) {
		c.Clear()
		return old + 1, table.Replace
	})
	assert.Zero(t, c.Len())
	assert.Equal(t, removalLog{"key 1 cleared", "key 2 cleared"}, log)
}
