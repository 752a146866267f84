package engine

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/selforg-go/selforg/cmd/selforg/internal/engine/cachesim"
)

// plateauTolerance is how far below an unbounded cache's hit ratio the curve counts as flat.
const plateauTolerance = 0.01

// The search for the plateau samples the keys of a long trace, as far as the scaled cache and
// its trace keep these sizes. plateauTolerance then still stands for over 1,000 misses.
const (
	minSampleCapacity = 2048
	minSampleAccesses = 1 << 17
)

// A distanceCounter gives LRU at every size without storing the trace.
type distanceCounter struct{ cachesim.StackDistances }

func (d *distanceCounter) consumeBatch(_ context.Context, b *keyBatch) error {
	d.Access(b.ids)
	return nil
}

// getCurve returns LRU at sizes that grow by a fifth, up to one that holds every key.
func (d *distanceCounter) getCurve(report *Report) (curve []CacheResult) {
	for capacity := 1; ; capacity = min(capacity+1+capacity/5, report.Distinct) {
		curve = append(curve, report.newCacheResult(PolicyLRU, capacity, d.CountHits(capacity)))
		if capacity == report.Distinct {
			return curve
		}
	}
}

func (r *Report) newCacheResult(policy string, capacity int, hits int64) CacheResult {
	return CacheResult{policy, capacity, hits, divide(hits, r.Accesses)}
}

// getPlateauHits returns the fewest hits that are within plateauTolerance of an unbounded cache's.
func (r *Report) getPlateauHits() int64 {
	return r.Accesses - int64(r.Distinct) - int64(plateauTolerance*float64(r.Accesses))
}

// A cacheRun is a real cache whose capacity is known, so that it runs during the reading.
type cacheRun struct{ *cachesim.Real }

func (c cacheRun) consumeBatch(_ context.Context, b *keyBatch) error {
	c.Access(b.keys)
	return nil
}

func (r *keyReplay) addCaches() error {
	if len(r.CacheSizes) == 0 {
		return nil
	}
	r.caches, r.consumers = make(map[int]*cachesim.Real), append(r.consumers, &r.storedIDs)
	for _, size := range r.CacheSizes {
		if size.Entries == 0 {
			continue
		}
		c, err := cachesim.NewReal(size.Entries, seed)
		if err != nil {
			return err
		}
		r.caches[size.Entries], r.consumers = c, append(r.consumers, cacheRun{c})
	}
	return nil
}

// An idRecorder stores the whole trace. Belady needs the future, and a size in percent
// the number of keys, so those caches run after the reading.
type idRecorder struct{ ids []uint32 }

func (r *idRecorder) consumeBatch(_ context.Context, b *keyBatch) error {
	if len(r.ids) > maxStoredAccesses-len(b.ids) {
		return fmt.Errorf("--cache stores the trace, which may have at most %d accesses; replay a part of it", maxStoredAccesses)
	}
	r.ids = append(r.ids, b.ids...)
	return nil
}

// resolveCapacities returns the sizes in entries, ascending and without duplicates.
func resolveCapacities(sizes []CacheSize, distinct int) (capacities []int) {
	const percentScale = 1e6 // in integer arithmetic, 29% of 100 keys is exactly 29
	for _, size := range sizes {
		if size.Entries == 0 {
			scaledPercent := int64(math.Round(size.Percent * percentScale))
			size.Entries = max(1, int(int64(distinct)*scaledPercent/(100*percentScale)))
		}
		capacities = append(capacities, size.Entries)
	}
	slices.Sort(capacities)
	return slices.Compact(capacities)
}

func (r *keyReplay) simulateCaches(ctx context.Context, report *Report) error {
	if len(r.CacheSizes) == 0 {
		return nil
	}
	getNextAccesses := sync.OnceValue(func() cachesim.NextAccesses { return cachesim.FindNextAccesses(r.storedIDs.ids, report.Distinct) })
	countHits := map[string]func(capacity int) (int64, error){
		PolicySelforg: func(capacity int) (int64, error) { return r.countRealHits(ctx, capacity) },
		PolicyLRU:     func(capacity int) (int64, error) { return r.distances.CountHits(capacity), nil },
		PolicyBelady:  func(capacity int) (int64, error) { return getNextAccesses().CountBeladyHits(ctx, capacity) },
	}
	for _, capacity := range resolveCapacities(r.CacheSizes, report.Distinct) {
		for _, policy := range []string{PolicySelforg, PolicyLRU, PolicyBelady} {
			report.Cache = append(report.Cache, CacheResult{Policy: policy, Capacity: capacity})
		}
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	finishStep := r.startStage("caches", len(report.Cache)+1)
	group.Go(func() (err error) {
		defer finishStep()
		report.CachePlateau, err = r.findPlateau(ctx, report)
		return err
	})
	for i, result := range report.Cache {
		group.Go(func() error {
			defer finishStep()
			hits, err := countHits[result.Policy](result.Capacity)
			report.Cache[i] = report.newCacheResult(result.Policy, result.Capacity, hits)
			return err
		})
	}
	return group.Wait()
}

// findPlateau takes the capacity at which the LRU curve flattens, and increases it
// until the real cache has as many hits.
func (r *keyReplay) findPlateau(ctx context.Context, report *Report) (*CachePlateau, error) {
	minHits, maxHits := report.getPlateauHits(), report.Accesses-int64(report.Distinct)
	margin := int64(plateauTolerance / 4 * float64(report.Accesses)) // so that one simulation is usually enough
	capacity := r.distances.FindCapacity(minHits + margin)
	samplePeriod := max(1, min(capacity/minSampleCapacity, int(report.Accesses/minSampleAccesses)))
	sample := cachesim.NewSample(r.storedIDs.ids, r.getKeys(), samplePeriod)
	for ; capacity < report.Distinct; capacity += 1 + capacity/4 {
		misses, err := sample.EstimateCapacityMisses(ctx, capacity, seed)
		if hits := maxHits - misses; err != nil || hits >= minHits {
			return &CachePlateau{report.newCacheResult(PolicySelforg, capacity, hits), samplePeriod > 1}, err
		}
	}
	return &CachePlateau{CacheResult: report.newCacheResult(PolicySelforg, report.Distinct, maxHits)}, nil // nothing is evicted
}

func (r *keyReplay) countRealHits(ctx context.Context, capacity int) (_ int64, err error) {
	c := r.caches[capacity]
	if c == nil {
		if c, err = cachesim.NewReal(capacity, seed); err != nil {
			return 0, err
		}
		err = c.Replay(ctx, r.storedIDs.ids, r.getKeys())
	}
	return c.Hits, err
}
