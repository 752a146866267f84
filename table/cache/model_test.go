package cache_test

import (
	"context"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/selforg-go/selforg/internal/seeded"
	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/cache"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// A model predicts the contents of a cache, given the removals that the cache has reported.
// Each value is written once, and its last digit is its weight.
type model struct {
	cache      *cache.Cache[int, int]
	clock      fakeClock
	capacity   int
	ttl, idle  time.Duration
	values     map[int]int
	entries    map[int]*modelEntry // by value, for each one that has not been reported
	writeCount int
}

type modelEntry struct {
	writeTime, accessTime time.Time
	ttl                   time.Duration
}

// getDeadline returns when value expires, or the zero Time.
func (m *model) getDeadline(value int) (deadline time.Time) {
	entry := m.entries[value]
	if entry.ttl != 0 {
		deadline = entry.writeTime.Add(entry.ttl)
	}
	if idleDeadline := entry.accessTime.Add(m.idle); m.idle != 0 && (deadline.IsZero() || idleDeadline.Before(deadline)) {
		return idleDeadline
	}
	return deadline
}

func (m *model) hasExpired(value int) bool {
	deadline := m.getDeadline(value)
	return !deadline.IsZero() && !m.clock.Now().Before(deadline)
}

func (m *model) checkRemoval(t *rapid.T, key, value int, cause cache.Cause) {
	require.Contains(t, m.entries, value, "reported twice")
	if cause != cache.Rejected {
		require.Equal(t, m.hasExpired(value), cause == cache.Expired)
	}
	if delete(m.entries, value); m.values[key] == value {
		require.NotEqual(t, cache.Replaced, cause)
		delete(m.values, key)
	}
}

// getLiveValue returns the value of key, or 0.
func (m *model) getLiveValue(key int) int {
	if value := m.values[key]; value != 0 && !m.hasExpired(value) {
		return value
	}
	return 0
}

// recordAccess is like getLiveValue, and extends the idle deadline.
func (m *model) recordAccess(key int) int {
	value := m.getLiveValue(key)
	if value != 0 {
		m.entries[value].accessTime = m.clock.Now()
	}
	return value
}

// recordWrite returns a new value for key, which the caller then writes to the cache.
func (m *model) recordWrite(t *rapid.T, key int, ttl time.Duration) int {
	m.writeCount++
	value := 10*m.writeCount + rapid.IntRange(0, 5).Draw(t, "weight")
	m.values[key], m.entries[value] = value, &modelEntry{m.clock.Now(), m.clock.Now(), ttl}
	return value
}

func (m *model) listLiveEntries() (live map[int]int, weight int) {
	live = map[int]int{}
	for key := range m.values {
		if value := m.getLiveValue(key); value != 0 {
			live[key] = value
			weight += max(value%10, 1)
		}
	}
	return live, weight
}

func drawTTL(t *rapid.T) time.Duration { return time.Duration(rapid.IntRange(-1, 40).Draw(t, "ttl")) }

// expectResult returns a function that checks a method's value and flag.
func expectResult(t *rapid.T, expectedValue int, expectedFlag bool) func(int, bool) {
	return func(value int, flag bool) {
		require.Equal(t, expectedValue, value)
		require.Equal(t, expectedFlag, flag)
	}
}

// listKeyActions returns the commands on one key. old is its live value, or 0.
func (m *model) listKeyActions() map[string]func(t *rapid.T, key, old int) {
	return map[string]func(t *rapid.T, key, old int){
		"Get": func(t *rapid.T, key, old int) { expectResult(t, m.recordAccess(key), old != 0)(m.cache.Get(key)) },
		"SetWithTTL": func(t *rapid.T, key, _ int) {
			ttl := drawTTL(t)
			value := m.recordWrite(t, key, ttl)
			m.cache.SetWithTTL(key, value, ttl)
			_, ok := m.cache.Peek(key)
			require.Equal(t, ttl >= 0 && value%10 <= m.capacity, ok)
		},
		"Swap": func(t *rapid.T, key, old int) {
			expectResult(t, old, old != 0)(m.cache.Swap(key, m.recordWrite(t, key, m.ttl)))
		},
		"SetIfAbsentWithTTL": func(t *rapid.T, key, old int) {
			ttl := drawTTL(t)
			if old != 0 {
				expectResult(t, m.recordAccess(key), false)(m.cache.SetIfAbsentWithTTL(key, -1, ttl))
				return
			}
			value := m.recordWrite(t, key, ttl)
			expectResult(t, value, true)(m.cache.SetIfAbsentWithTTL(key, value, ttl))
		},
		"GetAndDelete": func(t *rapid.T, key, old int) {
			expectResult(t, old, old != 0)(m.cache.GetAndDelete(key))
			require.NotContains(t, m.values, key)
		},
		"Compute": func(t *rapid.T, key, old int) {
			action := rapid.SampledFrom([]table.Action{table.Replace, table.Remove, table.Keep}).Draw(t, "action")
			_, present := m.cache.Compute(key, func(value int, found bool) (int, table.Action) {
				expectResult(t, old, old != 0)(value, found)
				if action == table.Replace {
					return m.recordWrite(t, key, m.ttl), action
				}
				return m.recordAccess(key), action
			})
			require.Equal(t, m.getLiveValue(key) != 0, present)
			require.False(t, present && action == table.Remove)
		},
		"GetOrLoadWithTTL": func(t *rapid.T, key, _ int) {
			expected := m.recordAccess(key)
			value, err := m.cache.GetOrLoadWithTTL(context.Background(), key, func(context.Context, int) (int, time.Duration, error) {
				require.Zero(t, expected)
				ttl := drawTTL(t)
				expected = m.recordWrite(t, key, ttl)
				return expected, ttl, nil
			})
			require.NoError(t, err)
			require.Equal(t, expected, value)
		},
		"GetTTL": func(t *rapid.T, key, old int) {
			var expected time.Duration
			if old != 0 && !m.getDeadline(old).IsZero() {
				expected = m.getDeadline(old).Sub(m.clock.Now())
			}
			remaining, ok := m.cache.GetTTL(key)
			expectResult(t, int(expected), old != 0)(int(remaining), ok)
		},
	}
}

func (m *model) checkBulkLoad(t *rapid.T, keys []int) {
	expected := map[int]int{}
	for _, key := range keys {
		if value := m.recordAccess(key); value != 0 {
			expected[key] = value
		}
	}
	values, err := m.cache.GetOrLoadMany(context.Background(), keys, func(_ context.Context, missing []int) (map[int]int, error) {
		loaded := map[int]int{}
		for _, key := range missing {
			require.NotContains(t, expected, key)
			loaded[key] = m.recordWrite(t, key, m.ttl)
			expected[key] = loaded[key]
		}
		return loaded, nil
	})
	require.NoError(t, err)
	require.Equal(t, expected, values)
}

// checkRestart exports the entries, clears the cache and imports them.
func (m *model) checkRestart(t *rapid.T) {
	exported, entries := slices.Collect(m.cache.Export()), maps.Clone(m.entries)
	live, _ := m.listLiveEntries()
	m.cache.Clear()
	require.Empty(t, m.entries, "never reported")
	for key, value := range live {
		m.values[key], m.entries[value] = value, entries[value]
	}
	require.Equal(t, len(live), m.cache.Import(slices.Values(exported)))
}

func (m *model) listActions() map[string]func(*rapid.T) {
	keyLists := rapid.SliceOfN(rapid.IntRange(0, 30), 1, 12)
	actions := map[string]func(*rapid.T){
		"GetOrLoadMany": func(t *rapid.T) { m.checkBulkLoad(t, keyLists.Draw(t, "keys")) },
		"restart":       m.checkRestart,
		"advance time":  func(t *rapid.T) { m.clock.advanceTime(time.Duration(rapid.IntRange(1, 20).Draw(t, "time"))) },
		"SetCapacity": func(t *rapid.T) {
			m.capacity = rapid.IntRange(1, 80).Draw(t, "capacity")
			require.NoError(t, m.cache.SetCapacity(m.capacity))
		},
		"Stats": func(t *rapid.T) {
			stats := m.cache.Stats()
			_, weight := m.listLiveEntries()
			require.Equal(t, weight, stats.Weight)
			require.Len(t, m.entries, stats.Entries)
		},
		"": func(t *rapid.T) {
			live, weight := m.listLiveEntries()
			require.Equal(t, live, maps.Collect(m.cache.All()))
			require.LessOrEqual(t, weight, m.capacity)
		},
	}
	for name, action := range m.listKeyActions() {
		actions[name] = func(t *rapid.T) {
			for _, key := range keyLists.Draw(t, "keys") {
				action(t, key, m.getLiveValue(key))
			}
		}
	}
	return actions
}

func TestRandomCommandsAgreeWithModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := &model{capacity: 50, values: map[int]int{}, entries: map[int]*modelEntry{}}
		m.ttl = rapid.SampledFrom([]time.Duration{0, 25}).Draw(t, "TTL")
		m.idle = rapid.SampledFrom([]time.Duration{0, 12}).Draw(t, "ExpireAfterAccess")
		m.cache = newCache(t, cache.Options[int, int]{
			Capacity: m.capacity, TTL: m.ttl, ExpireAfterAccess: m.idle, Now: m.clock.Now, Seed: 1,
			Weigh:    func(_, value int) int { return value % 10 },
			OnRemove: func(key, value int, cause cache.Cause) { m.checkRemoval(t, key, value, cause) },
		})
		t.Repeat(m.listActions())
		m.cache.Clear()
		require.Empty(t, m.entries, "never reported")
	})
}
