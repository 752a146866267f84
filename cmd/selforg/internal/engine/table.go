package engine

import (
	"context"
	"slices"
)

// prefetchLength is how many keys are prefetched before any of them is accessed.
const prefetchLength = 64

// A tableRun is one rule on a real table, whose values are the keys' dense IDs.
type tableRun struct {
	costMeter
	tableSpec
	table    *idTable
	notifier *slowRunNotifier
}

func newTableRun(spec tableSpec, notifier *slowRunNotifier) *tableRun {
	return &tableRun{tableSpec: spec, table: newIDTable(spec.getSeededOptions()), notifier: notifier}
}

// accessKeys makes one GetOrInsert for each key, and appends its ID if ids is not
// nil. getStoredKey returns the string to store for a new key.
func (r *tableRun) accessKeys(ctx context.Context, keys []string, ids []uint32, getStoredKey func(string) string) ([]uint32, error) {
	for part := range slices.Chunk(keys, prefetchLength) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r.table.Prefetch(part)
		for _, key := range part {
			cost, found := r.table.Probes(key)
			if !found {
				key = getStoredKey(key)
				cost++
			}
			id, _ := r.table.GetOrInsert(key, uint32(r.entries))
			r.countAccess(cost, found)
			if ids != nil {
				ids = append(ids, id)
			}
		}
		r.notifier.checkCost(r.rule, &r.costMeter)
	}
	return ids, nil
}

func (r *tableRun) consumeBatch(ctx context.Context, b *keyBatch) error {
	newKeys := b.newKeys
	_, err := r.accessKeys(ctx, b.keys, nil, func(string) (stored string) {
		stored, newKeys = newKeys[0], newKeys[1:]
		return stored
	})
	return err
}

func (r *tableRun) computeResult(withTimeline bool) (Result, int) {
	stats := r.table.Stats()
	return r.getRuleResult(r.rule, stats.Transpose, withTimeline), stats.Buckets
}
