package report

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/adapt/usage"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine/units"
)

// buildCharts returns the figures for which the report has something to draw.
func buildCharts(r *engine.Report) []chart {
	profile := r.Detail.Profile
	all := []chart{buildCostChart(r), buildEntryRateChart(r), buildLoadChart(r), buildHitRatioChart(r)}
	if profile.Distinct() > 0 {
		all = append(all, buildRankChart(profile), buildABCChart(profile))
	}
	return slices.DeleteFunc(all, func(c chart) bool { return len(c.Series) == 0 })
}

// newCostAxis reaches a little past 1, so that a trace with no collision has a range.
func newCostAxis() axis { return axis{label: "mean cost", minValue: 1, maxValue: 1.05} }

func newShareAxis(label string) axis { return axis{label: label, maxValue: 1, isPercent: true} }

// newCountAxis is logarithmic from 1.
func newCountAxis(label string) axis {
	return axis{label: label, minValue: 1, maxValue: 2, isLogarithmic: true}
}

func buildCostChart(r *engine.Report) chart {
	c := chart{
		Title:   "Cost over time",
		Caption: "The mean number of probes per access so far.",
		x:       newCountAxis("accesses"), y: newCostAxis(), mayOverlap: true,
	}
	for i, result := range r.Results {
		var points plotter.XYs
		for j, cost := range result.Timeline {
			points = append(points, plotter.XY{X: float64(r.Detail.Timeline[j].T), Y: cost})
			c.y.minValue, c.y.maxValue = min(c.y.minValue, cost), max(c.y.maxValue, cost)
		}
		c.addSeries(result.Rule, solid, getSeriesColor(i), points...)
	}
	if len(c.Series) > 0 {
		c.markSwitch(r)
	}
	return c
}

// markSwitch draws a line across the y axis where the hybrid first transposes.
func (c *chart) markSwitch(r *engine.Report) {
	if r.Detail.SwitchAt == 0 {
		return
	}
	name := "hybrid switches at " + units.FormatCount(r.Detail.SwitchAt)
	if r.Buckets != 1 {
		name += " (as one list)"
	}
	at := float64(r.Detail.SwitchAt)
	c.addSeries(name, dashed, gray, plotter.XY{X: at, Y: c.y.minValue}, plotter.XY{X: at, Y: c.y.maxValue})
}

func buildEntryRateChart(r *engine.Report) chart {
	c := chart{
		Title: "Entry rate",
		Caption: fmt.Sprintf("The share of accesses that brought a new key. A list transposes while α ≤ %v and t ≥ %d",
			adapt.DefaultAlpha, adapt.DefaultAccesses),
		x: newCountAxis("accesses"), y: axis{label: "α", maxValue: 1},
	}
	switch {
	case r.Buckets != 1:
		c.Caption += "; each bucket uses its own counts."
	case r.Detail.SwitchAt == 0:
		c.Caption += ", which this one never reaches."
	default:
		c.Caption += "."
	}
	var points plotter.XYs
	for _, sample := range r.Detail.Timeline {
		points = append(points, plotter.XY{X: float64(sample.T), Y: sample.Alpha})
	}
	c.addSeries("α", solid, getSeriesColor(0), points...)
	c.addSeries(fmt.Sprint("α = ", adapt.DefaultAlpha), dashed, getSeriesColor(1),
		plotter.XY{X: 1, Y: adapt.DefaultAlpha}, plotter.XY{X: max(c.x.maxValue, float64(r.Accesses)), Y: adapt.DefaultAlpha})
	c.markSwitch(r)
	return c
}

func buildLoadChart(r *engine.Report) chart {
	c := chart{
		Title:   "Cost against load",
		Caption: "Tables that grow at each maximum load. A higher load saves buckets and makes the rule matter more.",
		x:       newCountAxis("maximum load, in keys per bucket"), y: newCostAxis(), mayOverlap: true,
	}
	for i, result := range r.Results {
		var points plotter.XYs
		for _, load := range r.Loads {
			if load.Rule == result.Rule {
				points = append(points, plotter.XY{X: load.MaxLoad, Y: load.MeanCost})
				if i == 0 {
					c.x.ticks = append(c.x.ticks, load.MaxLoad)
				}
			}
		}
		c.addSeries(result.Rule, markedLine, getSeriesColor(i), points...)
	}
	return c
}

func buildHitRatioChart(r *engine.Report) chart {
	c := chart{
		Title:   "Hit ratio against cache size",
		Caption: "From a cold start. Belady's policy knows the future, so no cache does better.",
		x:       newCountAxis("entries"), y: newShareAxis("hit ratio"),
	}
	if len(r.Cache) == 0 {
		c.Caption = "Exact LRU, from a cold start. With --cache, this library's cache and the optimum appear too."
	}
	getCurve := func(policy string, results []engine.CacheResult) (points plotter.XYs) {
		for _, result := range results {
			if result.Policy == policy {
				points = append(points, plotter.XY{X: float64(result.Capacity), Y: result.HitRatio})
			}
		}
		return points
	}
	c.addSeries(engine.PolicyLRU, solid, getSeriesColor(0), getCurve(engine.PolicyLRU, r.Detail.LRU)...)
	for i, policy := range []string{engine.PolicySelforg, engine.PolicyBelady} {
		c.addSeries(policy, dots, getSeriesColor(i+1), getCurve(policy, r.Cache)...)
	}
	return c
}

func buildRankChart(profile usage.Profile) chart {
	c := chart{
		Title:   "Rank against frequency",
		Caption: "Too few keys, or too even a use of them, for a Zipf-Mandelbrot fit.",
		x:       newCountAxis("rank"), y: newCountAxis("accesses"),
	}
	law := engine.FitZipfMandelbrot(profile)
	var observed, fitted plotter.XYs
	for _, rank := range engine.SampleRanks(profile.Distinct()) {
		observed = append(observed, plotter.XY{X: float64(rank), Y: float64(profile.CountAt(rank))})
		if law != nil {
			fitted = append(fitted, plotter.XY{X: float64(rank), Y: law.PredictCount(rank)})
		}
	}
	if law != nil {
		c.Caption = "The fit is " + law.String() + "."
	}
	c.addSeries("keys", dots, getSeriesColor(0), observed...)
	c.addSeries("Zipf-Mandelbrot fit", solid, getSeriesColor(1), fitted...)
	return c
}

func buildABCChart(profile usage.Profile) chart {
	c := chart{
		Title:   "ABC curve",
		Caption: fmt.Sprintf("The hottest 20%% of the keys take %s of the accesses.", units.FormatPercent(profile.Share(0.2))),
		x:       newShareAxis("keys, the hottest first"), y: newShareAxis("accesses"),
	}
	getPoint := func(rank int) plotter.XY {
		part := float64(rank) / float64(profile.Distinct())
		return plotter.XY{X: part, Y: profile.Share(part)}
	}
	c.addSeries("even use", dashed, gray, plotter.XY{}, plotter.XY{X: 1, Y: 1})
	firstRank := 0
	for i, class := range profile.Classes() {
		if class.Keys == 0 {
			continue
		}
		points := plotter.XYs{getPoint(firstRank)}
		for _, rank := range engine.SampleRanks(class.Keys) {
			points = append(points, getPoint(firstRank+rank))
		}
		c.addSeries("keys in "+class.Name+": "+units.FormatCount(class.Keys), solid, getSeriesColor(i), points...)
		firstRank += class.Keys
	}
	return c
}
