package engine

import (
	"fmt"
	"math"
	"sync"

	"github.com/selforg-go/selforg/adapt"
)

// samplesPerDoubling spaces a costMeter's history geometrically, so that the start of
// a long trace, where the hybrid switches, is sampled too.
const samplesPerDoubling = 16

// totals are the sums after some number of accesses.
type totals struct {
	accesses, cost, entries int64
}

// A costMeter sums the costs of one rule. Meters that have seen the same number of
// accesses have sampled at the same times.
type costMeter struct {
	totals
	hits, headHits int64
	history        []totals
	strideMask     int64 // a sample is taken when accesses has none of these bits
}

// countAccess counts a search that ended at a hit or, if it failed, entered the key.
func (m *costMeter) countAccess(cost int, found bool) {
	if !found {
		m.entries++
	}
	m.countLookup(cost, found)
}

// countLookup counts a search that entered nothing.
func (m *costMeter) countLookup(cost int, found bool) {
	m.accesses++
	m.cost += int64(cost)
	if found {
		m.hits++
		if cost == 1 {
			m.headHits++
		}
	}
	if m.accesses&m.strideMask == 0 {
		m.takeSample()
	}
}

func (m *costMeter) takeSample() {
	m.history = append(m.history, m.totals)
	if m.accesses == 2*samplesPerDoubling*(m.strideMask+1) {
		m.strideMask = 2*m.strideMask + 1
	}
}

// getSamples returns the history, ending with the current totals.
func (m *costMeter) getSamples() []totals {
	if m.accesses&m.strideMask == 0 {
		return m.history
	}
	return append(m.history, m.totals)
}

func (m *costMeter) getTimeline() (timeline []Sample) {
	for _, sample := range m.getSamples() {
		timeline = append(timeline, Sample{sample.accesses, divide(sample.entries, sample.accesses)})
	}
	return timeline
}

func (m *costMeter) getResult(name string) Result {
	return Result{Rule: name, TotalCost: m.cost, MeanCost: divide(m.cost, m.accesses), HeadShare: divide(m.headHits, m.hits)}
}

// getRuleResult returns the result of a rule that left transposeCount buckets in transpose mode.
func (m *costMeter) getRuleResult(rule adapt.Rule, transposeCount int, withTimeline bool) Result {
	result := m.getResult(rule.String())
	if switchesMode(rule) {
		result.Switched = &transposeCount
	}
	if withTimeline {
		for _, sample := range m.getSamples() {
			result.Timeline = append(result.Timeline, divide(sample.cost, sample.accesses))
		}
	}
	return result
}

// switchesMode reports whether a rule starts in move-to-front mode and can transpose later.
func switchesMode(rule adapt.Rule) bool {
	return rule.Mode(adapt.Monitor{Entries: 1, Accesses: 1}) == adapt.ModeMTF &&
		rule.Mode(adapt.Monitor{Accesses: math.MaxUint32}) == adapt.ModeTranspose
}

const (
	maxFastMeanCost = 32      // a mean cost up to this is no reason for a notice
	slowProbeCount  = 1 << 28 // about a second of list traversal
)

// A slowRunNotifier gives one notice, however many runs traverse long lists.
type slowRunNotifier struct {
	once   sync.Once
	notify func(string)
}

func (s *slowRunNotifier) checkCost(rule adapt.Rule, m *costMeter) {
	if m.cost-m.accesses*maxFastMeanCost > slowProbeCount && s != nil && s.notify != nil {
		s.once.Do(func() {
			s.notify(fmt.Sprintf("this will be slow: %s is traversing long lists record by record; more --buckets make them shorter", rule))
		})
	}
}
