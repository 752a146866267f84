package bucket

import (
	"sync/atomic"

	"github.com/selforg-go/selforg/adapt"
)

// ruleState is what a rule other than the default needs beside the buckets.
type ruleState struct {
	// state.Records is indexed by slot plus 1, and is nil unless the rule is stateful.
	state adapt.State
	// overflowCounts holds, per bucket of the chained form, the exact counts that its counters
	// could not hold. The first overflow allocates it, possibly in racing lookups.
	overflowCounts atomic.Pointer[[]adapt.Monitor]
}

// resetRuleState gives an empty Index the initial state of its rule.
func (x *Index) resetRuleState() {
	if x.extension != nil {
		x.extension.rules, x.extension.smallOverflow = nil, adapt.Monitor{}
	}
	// A rule that works on samples has no state at all.
	if !x.config.Rule.Samplable() {
		x.ensureRuleState()
	}
}

func (x *Index) ensureRuleState() *ruleState {
	e := x.ensureExtension()
	if e.rules == nil {
		e.rules = &ruleState{state: x.config.Rule.NewState()}
	}
	return e.rules
}

// getState returns nil if the rule has no state.
func (x *Index) getState() *adapt.State {
	if e := x.extension; e != nil && e.rules != nil {
		return &e.rules.state
	}
	return nil
}

// getRecords returns nil unless the rule is stateful.
func (x *Index) getRecords() []adapt.Record {
	if state := x.getState(); state != nil {
		return state.Records
	}
	return nil
}

func (x *Index) getCounters(bucketIndex int) *adapt.PackedCounters {
	if x.chains == nil {
		return &x.counters
	}
	return &x.chains.buckets[bucketIndex].counters
}

func (x *Index) getMonitor(bucketIndex int) adapt.Monitor {
	monitor := x.getCounters(bucketIndex).Monitor()
	switch e := x.extension; {
	case e == nil:
	case x.chains == nil:
		return monitor.Plus(e.smallOverflow)
	case e.rules != nil:
		if counts := e.rules.overflowCounts.Load(); counts != nil {
			return monitor.Plus((*counts)[bucketIndex])
		}
	}
	return monitor
}

func (x *Index) getBucketIndex(hash uint32) int {
	if x.chains == nil {
		return 0
	}
	return x.chains.getBucketIndex(hash)
}

func (x *Index) incrementCounters(hash uint32, increment adapt.PackedCounters) {
	bucketIndex := x.getBucketIndex(hash)
	counters := x.getCounters(bucketIndex)
	value := *counters
	if value >= adapt.CountersFull {
		value = x.flushCounters(bucketIndex)
	}
	*counters = value + increment
}

// flushCounters returns the value with which the full counters of a bucket continue.
func (x *Index) flushCounters(bucketIndex int) adapt.PackedCounters {
	switch monitor := x.getMonitor(bucketIndex); {
	case !x.config.countsExactly():
		return x.getCounters(bucketIndex).Halved()
	case x.chains == nil:
		x.ensureExtension().smallOverflow = monitor
	default:
		*x.getOverflowCounts(bucketIndex) = monitor
	}
	return 0
}

func (x *Index) getOverflowCounts(bucketIndex int) *adapt.Monitor {
	counts := &x.extension.rules.overflowCounts
	if counts.Load() == nil {
		counts.CompareAndSwap(nil, new(make([]adapt.Monitor, len(x.chains.buckets))))
	}
	return &(*counts.Load())[bucketIndex]
}
