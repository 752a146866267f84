package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/selforg-go/selforg/cmd/selforg/internal/engine"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine/units"
)

// maxTextKeys is how many of the hottest keys the text shows.
const maxTextKeys = 10

// A Table is the formatted cells that the text and the page share.
type Table struct {
	Notes     []string
	alignment string     // as for cli.FormatColumns
	rows      [][]string // the header first
}

func newTable(alignment string, header ...string) Table {
	return Table{alignment: alignment, rows: [][]string{header}}
}

func (t *Table) addRow(cells ...string) { t.rows = append(t.rows, cells) }

func formatProbes(mean float64) string { return fmt.Sprintf("%.3f", mean) }

func getTimeUnit(r *engine.Report) string {
	if r.Ops == nil {
		return "ns/lookup"
	}
	return "ns/op"
}

// formatTiming returns the cells of the time, its spread and its ratio to the map.
func formatTiming(t *engine.Timing) []string {
	if t == nil {
		return make([]string, 3)
	}
	return []string{fmt.Sprintf("%.1f", t.Table), fmt.Sprintf("±%.1f%%", 100*t.Spread), fmt.Sprintf("%.2f", t.Ratio)}
}

func buildRuleTable(r *engine.Report) Table {
	t := newTable("lr", "rule", "total cost", "mean probes", "hits at head", "over optimal", getTimeUnit(r), "spread", "× map", "buckets switched")
	for _, result := range r.Results {
		var excess, switched string
		if result.Excess != nil {
			excess = fmt.Sprintf("%+.1f%%", 100**result.Excess)
		}
		if result.Switched != nil {
			switched = units.FormatCount(*result.Switched)
		}
		cells := []string{result.Rule, units.FormatCount(result.TotalCost), formatProbes(result.MeanCost), units.FormatPercent(result.HeadShare), excess}
		t.addRow(slices.Concat(cells, formatTiming(result.Time), []string{switched})...)
	}
	if timing := r.DefaultTime; timing != nil {
		t.Notes = append(t.Notes, fmt.Sprintf("The default table takes %s and Go's map %s, in %d samples.",
			units.FormatTime(timing.Table, timing.Spread), units.FormatTime(timing.Map, timing.MapSpread), timing.Samples))
		if r.Ops == nil && int64(timing.Operations) < r.Accesses || r.Ops != nil && int64(timing.Operations) < r.Ops.Operations {
			t.Notes = append(t.Notes, fmt.Sprintf("Times cover the first %s operations.", units.FormatCount(timing.Operations)))
		}
		if r.HasFixedBuckets {
			t.Notes = append(t.Notes, "Times are for growing tables: --buckets applies only to the probes.")
		}
	}
	return t
}

// buildLoadTable has a row for the default and for each load, and a column of probes for each rule.
func buildLoadTable(r *engine.Report) Table {
	if len(r.Loads) == 0 {
		return Table{}
	}
	loadCount := len(slices.DeleteFunc(slices.Clone(r.Loads), func(l engine.LoadResult) bool { return l.Rule != r.Loads[0].Rule }))
	t := newTable("lr", "probes at max load", "buckets")
	t.addRow("default", "")
	if !r.HasFixedBuckets {
		t.rows[1][1] = units.FormatCount(r.Buckets)
	}
	for i, l := range r.Loads {
		if i < loadCount {
			t.addRow(formatFloat(l.MaxLoad), units.FormatCount(l.Buckets))
		}
		if i%loadCount == 0 {
			defaultProbes := ""
			if !r.HasFixedBuckets {
				defaultProbes = formatProbes(r.Results[i/loadCount].MeanCost)
			}
			t.rows[0], t.rows[1] = append(t.rows[0], l.Rule), append(t.rows[1], defaultProbes)
		}
		t.rows[2+i%loadCount] = append(t.rows[2+i%loadCount], formatProbes(l.MeanCost))
	}
	t.rows[0] = append(t.rows[0], "memory", getTimeUnit(r), "spread", "× map")
	for i := range loadCount + 1 {
		measured := r.Results[0].Measurements
		if i > 0 {
			measured = r.Loads[i-1].Measurements
		}
		t.rows[1+i] = slices.Concat(t.rows[1+i], []string{units.FormatBytes(measured.Bytes)}, formatTiming(measured.Time))
	}
	if len(r.Loads) > loadCount {
		t.Notes = []string{"Buckets, memory and any times are those of " + r.Loads[0].Rule + "."}
	}
	return t
}

// buildCacheTable has a row for each size and a column for each policy.
func buildCacheTable(results []engine.CacheResult) Table {
	t := newTable("lr", "hits at cache size")
	for i, c := range results {
		if i == 0 || c.Capacity != results[i-1].Capacity {
			t.addRow(units.FormatCount(c.Capacity))
		}
		last := len(t.rows) - 1
		if last == 1 {
			t.rows[0] = append(t.rows[0], c.Policy)
		}
		t.rows[last] = append(t.rows[last], fmt.Sprintf("%.2f%%", 100*c.HitRatio))
	}
	return t
}

// BuildHotKeyTable lists the first maxTextKeys of keys.
func BuildHotKeyTable(keys []engine.HotKey) Table {
	t := newTable("lr", "hottest keys", "accesses", "share")
	for _, key := range keys[:min(len(keys), maxTextKeys)] {
		t.addRow(formatUserText(key.Key, maxKeyLength), units.FormatCount(key.Accesses), units.FormatPercent(key.Share))
	}
	return t
}

func buildSizeTable(ops *engine.OpsSummary) Table {
	if ops == nil {
		return Table{}
	}
	t := newTable("lr", "table size", "tables", "of tables", "of accesses")
	for _, class := range ops.TableSizes {
		size := units.FormatCount(class.MaxEntries)
		if class.MinEntries < class.MaxEntries {
			size = units.FormatCount(class.MinEntries) + " to " + size
		}
		t.addRow(size, units.FormatCount(class.Tables), units.FormatPercent(class.TableShare), units.FormatPercent(class.AccessShare))
	}
	return t
}

func buildHotTableTable(r *engine.Report) Table {
	if r.Ops == nil {
		return Table{}
	}
	const maxListedKeyLength = 16
	t := newTable("lrrrrl", "hottest tables", "accesses", "share", "misses", "size", "first keys", "file")
	for _, hot := range r.Ops.HottestTables {
		var keys []string
		for _, key := range hot.FirstKeys {
			keys = append(keys, formatUserText(key, maxListedKeyLength))
		}
		file := ""
		if r.FilesRead > 1 {
			file = formatUserText(hot.File, maxNameLength)
		}
		t.addRow(formatUserText(hot.Table, maxKeyLength), units.FormatCount(hot.Accesses), units.FormatPercent(hot.Share),
			units.FormatCount(hot.Misses), units.FormatCount(hot.MaxEntries), strings.Join(keys, ", "), file)
	}
	return t
}
