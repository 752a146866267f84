package reproduce

import (
	"runtime"
	"sync"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/adapt/simon"
	"github.com/selforg-go/selforg/bucket"
)

const (
	runCount         = 300 // runs per simulation
	standardAccesses = 500 // the length of most of Kim's runs
)

// A workload is a configuration of the Simon-Yule generator.
type workload struct {
	alpha    string // the input of simon.ParseRate
	locality bool
}

// An experiment measures one metric on a workload: "distinct", "optimal", or the cost under
// the named rule.
type experiment struct {
	workload
	metric   string
	accesses int
}

// An experimentCache runs experiments and memoizes their results, which many tables share.
type experimentCache struct {
	seed   uint64
	totals map[experiment][][]int32 // totals[e][run][t-1] is the total after t accesses
}

func newExperimentCache(seed uint64) *experimentCache {
	return &experimentCache{seed, map[experiment][][]int32{}}
}

func (cache *experimentCache) getRunSeed(run int) uint64 { return cache.seed*runCount + uint64(run) }

// getSample returns the distinct key count, or the mean cost per access, after t accesses.
// A given run has the same accesses under every metric.
func (cache *experimentCache) getSample(w workload, metric string, t int) sample {
	// A shorter run is a prefix of a longer one, so t is rounded up to share cache entries.
	e := experiment{w, metric, (t + standardAccesses - 1) / standardAccesses * standardAccesses}
	if w.locality {
		e.accesses = t // these workloads are sampled at one t only
	}
	if cache.totals[e] == nil {
		cache.totals[e] = cache.runExperiment(e)
	}
	values := make(sample, runCount)
	for run, totals := range cache.totals[e] {
		values[run] = float64(totals[t-1])
		if metric != "distinct" {
			values[run] /= float64(t)
		}
	}
	return values
}

// runExperiment returns the totals of each run of e. The runs execute in parallel.
func (cache *experimentCache) runExperiment(e experiment) [][]int32 {
	totals, workerCount := make([][]int32, runCount), runtime.GOMAXPROCS(0)
	var workers sync.WaitGroup
	for worker := range workerCount {
		workers.Go(func() {
			for run := worker; run < runCount; run += workerCount {
				totals[run] = e.runOnce(cache.getRunSeed(run))
			}
		})
	}
	workers.Wait()
	return totals
}

// getFinalSample is getSample for a workload without locality, at t = standardAccesses.
func (cache *experimentCache) getFinalSample(alpha, metric string) sample {
	return cache.getSample(workload{alpha: alpha}, metric, standardAccesses)
}

func (e experiment) runOnce(seed uint64) []int32 {
	generator := must(simon.New(simon.Options{Rate: must(simon.ParseRate(e.alpha)), Locality: e.locality, Seed: seed}))
	totals, total, meter := make([]int32, e.accesses), 0, e.newMeter()
	for i := range totals {
		total += meter(generator.Next())
		totals[i] = int32(total)
	}
	return totals
}

// newMeter returns a function that returns each access's contribution to the total.
func (e experiment) newMeter() func(key int) int {
	accessCounts := make([]int, e.accesses)
	switch e.metric {
	case "distinct":
		return func(key int) int {
			accessCounts[key]++
			if accessCounts[key] == 1 {
				return 1
			}
			return 0
		}
	case "optimal":
		// In descending order of access count, the key can be ranked first among the keys
		// with its old count, which is last among those with at least its new count.
		keysWithAtLeast := make([]int, e.accesses+1)
		return func(key int) int {
			accessCounts[key]++
			keysWithAtLeast[accessCounts[key]]++
			return keysWithAtLeast[accessCounts[key]]
		}
	}
	return newList[int](adapt.MustParse(e.metric)).Access
}

// newList returns a list that is preloaded with keys.
func newList[K comparable](rule adapt.Rule, keys ...K) *bucket.List[K, struct{}] {
	list := bucket.NewList[K, struct{}](bucket.ListOptions{Rule: rule})
	for _, key := range keys {
		list.Preload(key, struct{}{})
	}
	return list
}
