package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine/units"
)

const (
	// minTimeSaving is the share of the time that a candidate must save to replace
	// another. static saves up to 30% on loops over equally frequent keys, by an amount
	// that differs between processes, so a lower threshold gives different advice in each run.
	minTimeSaving = 0.4
	// maxMapRatio is the table's speed, over the map's, up to which the map is mentioned.
	maxMapRatio = 0.85
	// minMemorySaving is the share of the memory that a load must save to be mentioned.
	minMemorySaving = 0.05
	// minProbeSaving is the share of the probes that a rule must save to be mentioned.
	minProbeSaving = 0.01
	// maxUsefulAlpha is the entry rate from which a trace has too few repeats for any advice.
	maxUsefulAlpha = 0.95
)

var defaultRuleName = adapt.Rule{}.String()

// recommend departs from the default table only for one that was timed and is faster.
func recommend(report *Report, config Config) (r Recommendation) {
	if report.Alpha >= maxUsefulAlpha {
		r.explainFewRepeats(report)
		return r
	}
	if len(config.Rules) > 0 {
		var selected tableSpec
		if config.Time {
			selected = r.selectByTime(report, config)
		} else {
			r.explainProbes(report.Results[:len(config.Rules)], config)
		}
		if config.measuresMemory() && selected.maxLoad == 0 {
			r.explainLoads(report, len(config.Loads))
		}
		r.Rule, r.MaxLoad = selected.rule.String(), selected.maxLoad
		_, arguments := selected.getOptions()
		for _, constructor := range listConstructors(report.Ops) {
			r.Go = append(r.Go, fmt.Sprintf("%s[string, V](%s)", constructor, arguments))
		}
	}
	if report.CachePlateau != nil {
		r.selectCacheSize(report)
	}
	return r
}

func (r *Recommendation) addReason(format string, args ...any) {
	r.Reasons = append(r.Reasons, fmt.Sprintf(format, args...))
}

func (r *Recommendation) explainFewRepeats(report *Report) {
	r.addReason("None: almost no key repeats (%s of the accesses bring a new key), so no rule, load or cache can help.", units.FormatPercent(report.Alpha))
	if report.Ops == nil {
		r.addReason("The wrong field may be the key, such as a timestamp or the whole line; check --key, --match and --format.")
	}
}

// listConstructors starts a line of Go for each kind of container in the trace.
func listConstructors(ops *OpsSummary) (constructors []string) {
	if ops == nil {
		return []string{"t := table.New"}
	}
	if ops.Tables > 0 || ops.Scopes == 0 && ops.Uses == 0 && ops.StackOperations == 0 {
		constructors = append(constructors, "t := table.New")
	}
	if ops.StackOperations > 0 {
		constructors = append(constructors, "s := symtab.NewStack")
	}
	if ops.LinkedScopes > 0 || constructors == nil {
		constructors = append(constructors, "s := symtab.NewScope")
	}
	return constructors
}

// explainProbes says why the default stays in a run that timed nothing.
func (r *Recommendation) explainProbes(results []Result, config Config) {
	const keepDefault, timeAdvice = "Rule: keep the default, %s. ", "selforg replay --time"
	fewest := slices.MinFunc(results, func(a, b Result) int { return cmp.Compare(a.TotalCost, b.TotalCost) })
	defaultIndex := slices.IndexFunc(config.Rules, adapt.Rule.IsDefault)
	if defaultIndex < 0 || len(results) == 1 {
		r.addReason(keepDefault+"No other rule was compared with it; %s does that.", defaultRuleName, timeAdvice)
		return
	}
	defaultCost, layout := results[defaultIndex].TotalCost, ""
	if config.Buckets == 1 {
		layout = " on one list"
	}
	if saving := divide(defaultCost-fewest.TotalCost, defaultCost); saving >= minProbeSaving {
		r.addReason(keepDefault+"%s takes %s fewer probes%s, but may be slower; %s measures that.",
			defaultRuleName, fewest.Rule, units.FormatPercent(saving), layout, timeAdvice)
	} else {
		r.addReason(keepDefault+"No rule measured saves %.0f%% of its probes; %s compares their speed.", defaultRuleName, 100*minProbeSaving, timeAdvice)
	}
}

// selectByTime goes through the candidates in order, so that of several that are
// equally fast the same one wins in every run.
func (r *Recommendation) selectByTime(report *Report, config Config) (selected tableSpec) {
	timing := report.DefaultTime
	for _, c := range listCandidates(config, report) {
		if isClearlyFaster(c.measurements.Time, timing) {
			selected, timing = c.spec, c.measurements.Time
		}
	}
	if timing == report.DefaultTime {
		r.addReason("Rule: keep the default, %s. Nothing timed saves %.0f%% of its time beyond the noise.", defaultRuleName, 100*minTimeSaving)
	} else {
		load := ""
		if selected.maxLoad > 0 {
			load = fmt.Sprint(" at load ", selected.maxLoad)
		}
		r.addReason("Rule: use %s%s. It takes %.2f ±%.2f of the default table's time.",
			selected.rule, load, timing.Relative, timing.Relative*timing.RelativeSpread)
	}
	if timing.Ratio <= maxMapRatio {
		r.addReason("Speed: Go's map was %.2f times as fast on this trace.", 1/timing.Ratio)
	}
	return selected
}

// isClearlyFaster reports whether a saves minTimeSaving of b's time, and more than
// the interquartile ranges of both.
func isClearlyFaster(a, b *Timing) bool {
	saving := 1 - a.Relative/b.Relative
	return saving >= minTimeSaving && saving > 2*(a.RelativeSpread+b.RelativeSpread)
}

// explainLoads names the lowest load whose memory is near the least, if that is a saving.
func (r *Recommendation) explainLoads(report *Report, loadCount int) {
	defaultBytes, loads := report.Results[0].Bytes, report.Loads[:loadCount]
	least := slices.MinFunc(loads, func(a, b LoadResult) int { return cmp.Compare(a.Bytes, b.Bytes) }).Bytes
	tolerance := int64(minMemorySaving * float64(defaultBytes))
	if least >= defaultBytes-tolerance {
		r.addReason("Load: keep the default, in %s. No load measured saves %.0f%% of that.", units.FormatBytes(defaultBytes), 100*minMemorySaving)
		return
	}
	load := loads[slices.IndexFunc(loads, func(l LoadResult) bool { return l.Bytes <= least+tolerance && l.Bytes < defaultBytes-tolerance })]
	cost := fmt.Sprintf("%.3f probes per access; --time measures its speed", load.MeanCost)
	if load.Time != nil {
		cost = fmt.Sprintf("%.2f times the time", load.Time.Table/report.Results[0].Time.Table)
	}
	r.addReason("Load: keep the default, in %s, unless memory is short. WithMaxLoad(%v) takes %s and %s.",
		units.FormatBytes(defaultBytes), load.MaxLoad, units.FormatBytes(load.Bytes), cost)
}

// selectCacheSize takes the smallest capacity at which the real cache reached the plateau.
func (r *Recommendation) selectCacheSize(report *Report) {
	selected, minHits := *report.CachePlateau, report.getPlateauHits()
	var largest CacheResult
	for _, c := range report.Cache {
		if c.Policy != PolicySelforg {
			continue
		}
		if largest = c; c.Hits >= minHits && c.Capacity <= selected.Capacity {
			selected = CachePlateau{CacheResult: c}
		}
	}
	hitRatio := units.FormatPercent(selected.HitRatio)
	if selected.IsEstimate {
		hitRatio = "about " + hitRatio
	}
	r.addReason("Cache: size %s hits %s. The curve flattens there, within a point of the %s that an unbounded cache hits.",
		units.FormatCount(selected.Capacity), hitRatio, units.FormatPercent(1-report.Alpha))
	if r.IsCacheCurveRising = largest.Hits < minHits; r.IsCacheCurveRising {
		r.addReason("Cache: the hit ratio is still rising at the largest size given, %s, which hits %s.",
			units.FormatCount(largest.Capacity), units.FormatPercent(largest.HitRatio))
	}
	r.CacheSize = selected.Capacity
	r.Go = append(r.Go, fmt.Sprintf("c, err := cache.New(cache.Options[string, V]{Capacity: %d})", selected.Capacity))
}
