package engine

import (
	"context"
	"slices"
	"sync"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine/cachesim"
)

// A keyReplay is everything that is measured on a stream of keys.
type keyReplay struct {
	Config
	// primaryRun assigns the keys' IDs. It is the first of ruleRuns, unless those are lists or there are none.
	primaryRun         *tableRun
	ruleRuns, loadRuns []ruleRun
	consumers          []batchConsumer[*keyBatch]
	getKeys            func() []string // by ID; for use after the reading

	counter        accessCounter
	switchDetector switchDetector
	distances      distanceCounter
	caches         map[int]*cachesim.Real // by capacity, those that run during the reading
	storedIDs      idRecorder
	lookups        keyRecorder
}

func newKeyReplay(config Config) *keyReplay {
	r, notifier := &keyReplay{Config: config}, &slowRunNotifier{notify: config.Notify}
	r.consumers = append(r.consumers, &r.counter)
	for _, rule := range r.Rules {
		r.addRule(rule, notifier)
	}
	for _, spec := range r.listLoadSpecs() {
		run := newTableRun(spec, notifier)
		r.loadRuns, r.consumers = append(r.loadRuns, run), append(r.consumers, run)
	}
	if r.primaryRun == nil {
		var spec tableSpec
		if r.Buckets > 1 {
			spec.bucketCount = r.Buckets
		}
		r.primaryRun = newTableRun(spec, notifier)
	}
	r.getKeys = sync.OnceValue(func() []string {
		return slices.AppendSeq(make([]string, 0, r.primaryRun.table.Len()), r.primaryRun.table.Keys())
	})
	if r.Detail {
		r.consumers = append(r.consumers, &r.switchDetector)
	}
	if r.Detail || len(r.CacheSizes) > 0 {
		r.consumers = append(r.consumers, &r.distances)
	}
	if r.Time {
		r.consumers = append(r.consumers, &r.lookups)
	}
	return r
}

func (r *keyReplay) addRule(rule adapt.Rule, notifier *slowRunNotifier) {
	switch {
	case r.Buckets == 1:
		run := newListRun(rule, r.MoveNew, notifier)
		r.ruleRuns, r.consumers = append(r.ruleRuns, run), append(r.consumers, run)
	case r.primaryRun == nil:
		r.primaryRun = newTableRun(r.getProbeSpec(rule), notifier)
		r.ruleRuns = append(r.ruleRuns, r.primaryRun)
	default:
		run := newTableRun(r.getProbeSpec(rule), notifier)
		r.ruleRuns, r.consumers = append(r.ruleRuns, run), append(r.consumers, run)
	}
}

func replayKeys(ctx context.Context, in Input, config Config, report *Report) (workload, error) {
	r := newKeyReplay(config)
	if err := r.addCaches(); err != nil {
		return nil, err
	}
	if err := r.readInput(ctx, in); err != nil {
		return nil, err
	}
	report.setTotals(&r.primaryRun.costMeter, r.Detail)
	optimal := make(chan Result, 1)
	go func() { optimal <- r.computeOptimal() }()
	report.addResults(config, r.ruleRuns, r.loadRuns)
	report.addKeyStatistics(r.counter.counts, r.primaryRun.table.Keys())
	r.addOptimal(<-optimal, report)
	if r.Detail {
		switchAt, _ := r.switchDetector.FirstSwitch()
		report.Detail.SwitchAt, report.Detail.LRU = int64(switchAt), r.distances.getCurve(report)
	}
	work := &keyWorkload{lookups: r.lookups.keys}
	if r.Time || r.measuresMemory() {
		work.keys = r.getKeys()
	}
	return work, r.simulateCaches(ctx, report)
}

// readInput reads the input once. The primary table turns keys into IDs while it is
// measured, so that a run with one rule has no other table.
func (r *keyReplay) readInput(ctx context.Context, in Input) error {
	return broadcast(ctx, r.consumers, func(ctx context.Context, emit func(*keyBatch) error) error {
		assigner := []batchConsumer[[]string]{&idAssigner{run: r.primaryRun, maxKeys: r.MaxKeys, emit: emit}}
		return broadcast(ctx, assigner, func(_ context.Context, emit func([]string) error) error { return in.ReadKeys(emit) })
	})
}

// computeOptimal orders each bucket of the final table by descending count.
func (r *keyReplay) computeOptimal() Result {
	var order fixedOrder
	if r.Buckets == 1 {
		order.addBucket(slices.Clone(r.counter.counts))
	} else {
		order.addTable(r.primaryRun.table, r.counter.counts)
	}
	return order.getResult(&r.primaryRun.costMeter)
}

func (r *keyReplay) addOptimal(optimal Result, report *Report) {
	if report.Buckets = r.Buckets; r.Buckets == 0 {
		report.Buckets = r.primaryRun.table.Buckets()
	}
	if r.Optimal {
		report.Results = append(report.Results, optimal)
	}
	for i := range report.Results {
		result := &report.Results[i]
		result.Excess = new(divide(result.TotalCost-optimal.TotalCost, optimal.TotalCost))
	}
}

// A keyBatch is a part of the trace. It is immutable once it has been sent.
type keyBatch struct {
	keys    []string
	ids     []uint32 // of each key: 0 for the first, and the next number for each new one
	newKeys []string // permanent copies of the new keys, in order
}

// An idAssigner makes keyBatches while it runs the keys through the primary table.
type idAssigner struct {
	run     *tableRun
	arena   arena
	newKeys []string // scratch space for keyBatch.newKeys
	maxKeys int
	emit    func(*keyBatch) error
}

func (a *idAssigner) consumeBatch(ctx context.Context, keys []string) error {
	a.newKeys = a.newKeys[:0]
	ids, err := a.run.accessKeys(ctx, keys, make([]uint32, 0, len(keys)), func(key string) string {
		key = a.arena.copyKey(key)
		a.newKeys = append(a.newKeys, key)
		return key
	})
	switch {
	case err != nil:
		return err
	case a.run.table.Len() > a.maxKeys:
		return newKeyLimitError(a.maxKeys, "")
	}
	return a.emit(&keyBatch{keys, ids, slices.Clone(a.newKeys)})
}
