package report

import (
	"encoding/csv"
	"io"
	"strconv"

	"github.com/selforg-go/selforg/cmd/selforg/internal/engine"
)

var csvColumns = []string{
	"kind", "name", "format", "accesses", "distinct", "alpha", "buckets", "max_load",
	"total_cost", "mean_cost", "head_share", "excess", "buckets_switched",
	"table_ns", "map_ns", "times_map", "capacity", "hits", "hit_ratio",
	"spread", "memory_bytes", "files_read", "files_skipped", "lines_read", "lines_skipped",
}

// A csvRow is the cells of a row, by column.
type csvRow map[string]string

// WriteCSV writes one table, with a row for each rule, each rule at each load, and
// each cache policy at each size. No cell holds a key or a file name, so a
// spreadsheet can take none for a formula.
func WriteCSV(w io.Writer, r *engine.Report) error {
	records := [][]string{csvColumns}
	addRow := func(cells csvRow) {
		cells["format"], cells["alpha"] = r.Format, formatFloat(r.Alpha)
		cells["accesses"], cells["distinct"] = formatInteger(r.Accesses), formatInteger(r.Distinct)
		cells["files_read"], cells["files_skipped"] = formatInteger(r.FilesRead), formatInteger(r.FilesSkipped)
		cells["lines_read"], cells["lines_skipped"] = formatInteger(r.LinesRead), formatInteger(r.LinesSkipped)
		record := make([]string, len(csvColumns))
		for i, column := range csvColumns {
			record[i] = cells[column]
		}
		records = append(records, record)
	}
	for _, result := range r.Results {
		addRow(buildRuleRow(result, r.Buckets))
	}
	for _, l := range r.Loads {
		cells := csvRow{"kind": "load", "name": l.Rule, "buckets": formatInteger(l.Buckets), "max_load": formatFloat(l.MaxLoad), "mean_cost": formatFloat(l.MeanCost)}
		cells.addMeasurements(l.Measurements)
		addRow(cells)
	}
	for _, c := range r.Cache {
		addRow(csvRow{"kind": "cache", "name": c.Policy, "capacity": formatInteger(c.Capacity), "hits": formatInteger(c.Hits), "hit_ratio": formatFloat(c.HitRatio)})
	}
	return csv.NewWriter(w).WriteAll(records)
}

func buildRuleRow(result engine.Result, bucketCount int) csvRow {
	cells := csvRow{
		"kind": "rule", "name": result.Rule, "buckets": formatInteger(bucketCount), "total_cost": formatInteger(result.TotalCost),
		"mean_cost": formatFloat(result.MeanCost), "head_share": formatFloat(result.HeadShare),
	}
	if result.Excess != nil {
		cells["excess"] = formatFloat(*result.Excess)
	}
	if result.Switched != nil {
		cells["buckets_switched"] = formatInteger(*result.Switched)
	}
	cells.addMeasurements(result.Measurements)
	return cells
}

func (cells csvRow) addMeasurements(m engine.Measurements) {
	if m.Bytes > 0 {
		cells["memory_bytes"] = formatInteger(m.Bytes)
	}
	if t := m.Time; t != nil {
		cells["table_ns"], cells["spread"] = formatFloat(t.Table), formatFloat(t.Spread)
		cells["map_ns"], cells["times_map"] = formatFloat(t.Map), formatFloat(t.Ratio)
	}
}

func formatInteger[N int | int64](n N) string { return strconv.FormatInt(int64(n), 10) }

func formatFloat(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
