package engine

import (
	"context"
	"iter"
	"slices"
	"sort"

	"github.com/selforg-go/selforg/adapt/usage"
)

const hottestKeyCount = 20

// An accessCounter counts the accesses to each key.
type accessCounter struct {
	counts []int64 // by ID
}

func (c *accessCounter) consumeBatch(_ context.Context, b *keyBatch) error {
	c.counts = append(c.counts, make([]int64, len(b.newKeys))...)
	for _, id := range b.ids {
		c.counts[id]++
	}
	return nil
}

// addKeyStatistics fills in what follows from the accesses to each key. keys yields
// the keys in the order of counts.
func (r *Report) addKeyStatistics(counts []int64, keys iter.Seq[string]) {
	hottest := findLargest(counts, hottestKeyCount)
	r.HottestKeys = make([]HotKey, len(hottest))
	remaining, id := slices.Sorted(slices.Values(hottest)), 0
	for key := range keys {
		if len(remaining) == 0 {
			break
		}
		if id == remaining[0] {
			r.HottestKeys[slices.Index(hottest, id)] = HotKey{key, counts[id], divide(counts[id], r.Accesses)}
			remaining = remaining[1:]
		}
		id++
	}
	if r.Detail != nil {
		r.Detail.Profile = usage.NewProfile(func(yield func(uint64) bool) {
			for _, count := range counts {
				if !yield(uint64(count)) {
					return
				}
			}
		})
	}
}

// findLargest returns the indexes of the largest positive counts, at most limit of
// them, in descending order. Equal counts are in index order.
func findLargest(counts []int64, limit int) (indexes []int) {
	var threshold int64
	for index, count := range counts {
		if count > threshold {
			rank := sort.Search(len(indexes), func(i int) bool { return counts[indexes[i]] < count })
			if indexes = slices.Insert(indexes[:min(len(indexes), limit-1)], rank, index); len(indexes) == limit {
				threshold = counts[indexes[limit-1]]
			}
		}
	}
	return indexes
}

// A switchDetector follows the trace as one list until the hybrid first switches.
type switchDetector struct{ usage.EntryRate }

func (d *switchDetector) consumeBatch(_ context.Context, b *keyBatch) error {
	if d.Switches() == 0 {
		for _, id := range b.ids {
			d.Add(uint64(id) == d.Monitor().Entries)
		}
	}
	return nil
}
