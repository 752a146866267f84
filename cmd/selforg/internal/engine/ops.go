package engine

import (
	"context"

	"github.com/selforg-go/selforg/table/symtab"
	"github.com/selforg-go/selforg/table/trace"
)

// A probeStep is an operation on a numbered table. Its op is one on tables, or
// trace.Use for a lookup on behalf of a scope.
type probeStep struct {
	key        string // permanent
	lineNumber int
	tableIndex int32
	symbol     symtab.Symbol // of key
	op         trace.Op
}

// A stepBatch is a part of a recorded run. It is immutable once it has been sent.
type stepBatch struct {
	steps                []probeStep
	tableCount, keyCount int   // so far
	maxEntries           int64 // what Config.MaxKeys leaves for the tables' entries
}

func replayOps(ctx context.Context, in Input, config Config, report *Report) (workload, error) {
	var (
		specs     []tableSpec
		runs      []ruleRun
		consumers []batchConsumer[*stepBatch]
		notifier  = &slowRunNotifier{notify: config.Notify}
		t         = &translator{config: config}
	)
	for _, rule := range config.Rules {
		specs = append(specs, config.getProbeSpec(rule))
	}
	for _, spec := range append(specs, config.listLoadSpecs()...) {
		run := &opsRun{tableSpec: spec, newTable: spec.getTableFactory(), notifier: notifier}
		runs, consumers = append(runs, run), append(consumers, run)
	}
	first := runs[0].(*opsRun)
	first.profile, first.limitError = new(opsProfile), t.newLimitError()
	err := broadcast(ctx, consumers, func(_ context.Context, emit func(*stepBatch) error) error { return t.translateInput(in, emit) })
	if err != nil {
		return nil, err
	}
	report.setTotals(&first.costMeter, config.Detail)
	report.addResults(config, runs[:len(specs)], runs[len(specs):])
	report.addKeyStatistics(first.profile.getKeyCounts(), t.getKeys)
	report.Ops = summarizeOps(t, first)
	return t.workload, nil
}

// An opsRun is one rule on all the tables of a recorded run.
type opsRun struct {
	costMeter
	tableSpec
	newTable func() probeTable
	notifier *slowRunNotifier
	tables   []probeTable // nil until a table's first set

	// Only the run of the first rule has these.
	profile    *opsProfile
	limitError error // for more than stepBatch.maxEntries
}

func extendSlice[T any](s []T, length int) []T { return append(s, make([]T, length-len(s))...) }

func (r *opsRun) consumeBatch(ctx context.Context, b *stepBatch) error {
	r.tables = extendSlice(r.tables, b.tableCount)
	p := r.profile
	if p != nil {
		p.tables, p.keys = extendSlice(p.tables, b.tableCount), extendSlice(p.keys, b.keyCount)
	}
	for i := range b.steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		if s := &b.steps[i]; p == nil {
			r.applyStep(s, 0)
		} else {
			slot, found := r.applyStep(s, p.tables[s.tableIndex].nextSlot)
			p.addStep(s, slot, found)
		}
	}
	if p != nil && p.entryCount > b.maxEntries {
		return r.limitError
	}
	if !r.isRanked() {
		r.notifier.checkCost(r.rule, &r.costMeter)
	}
	return nil
}

// applyStep stores newSlot as the value of a new key. It returns the key's value, and
// whether the table had the key.
func (r *opsRun) applyStep(s *probeStep, newSlot uint32) (slot uint32, found bool) {
	cost := 0
	switch t := r.tables[s.tableIndex]; {
	case s.op == trace.Set:
		if t == nil {
			t = r.newTable()
			r.tables[s.tableIndex] = t
		}
		slot, cost, found = t.insertKey(s.key, newSlot)
		r.countAccess(cost, found)
	case s.op != trace.Delete && s.op != trace.Clear:
		if t != nil {
			slot, cost, found = t.getKey(s.key)
		}
		r.countLookup(cost, found)
	case t == nil:
	case s.op == trace.Delete:
		found = t.deleteKey(s.key)
	default:
		t.clearKeys()
	}
	return slot, found
}

func (r *opsRun) computeResult(withTimeline bool) (_ Result, bucketCount int) {
	transposeCount := 0
	for _, t := range r.tables {
		if t != nil {
			all, transposing := t.countBuckets()
			bucketCount, transposeCount = bucketCount+all, transposeCount+transposing
		}
	}
	return r.getRuleResult(r.rule, transposeCount, withTimeline), bucketCount
}
