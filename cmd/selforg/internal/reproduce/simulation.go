package reproduce

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// checkSimulationTable checks a table of chapter 5, cell by cell.
func checkSimulationTable(cache *experimentCache, name string) (checks []check) {
	for _, r := range parsePrintedRows(name) {
		for _, column := range r.columns {
			if column != "t" && column != "keys" { // these columns are inputs
				checks = append(checks, cache.checkCell(r, column))
			}
		}
	}
	return checks
}

// checkCell simulates a measured column, and recomputes a derived column from the printed
// values of its row.
func (cache *experimentCache) checkCell(r row, column string) check {
	label, printed := r.formatCellLabel(column), r.cells[column]
	switch column {
	case "zipf":
		return compareExact(label, printed, estimateZipfCost(r.getValue("distinct")))
	case "random":
		return compareExact(label, printed, r.getValue("distinct")/2)
	case "mtf%", "transpose%", "count%":
		return compareExact(label, printed, computePercentExcess(r.getValue(strings.TrimSuffix(column, "%")), r.getValue("optimal")))
	case "file-mtf", "file-transpose":
		return check{Label: label, Printed: printed, Verdict: verdictNoInput}
	case "best-k":
		return cache.checkDistance(r.subject, label, printed)
	}
	c := compareRuns(label, printed, cache.getSample(r.getWorkload(), column, r.getAccessCount()))
	if r.isImpossible(column) {
		c.Verdict = verdictDiffers
	}
	return c
}

// estimateZipfCost is Knuth's estimate of the optimal cost under Zipf's law.
func estimateZipfCost(keys float64) float64 { return keys / math.Log(keys) }

func computePercentExcess(cost, base float64) float64 { return 100 * (cost - base) / base }

// getWorkload returns the row's workload. A row of Table 5.13 has locality, and the entry
// rate of its file.
func (r row) getWorkload() workload {
	if r.cells["keys"] == "" {
		return workload{alpha: r.subject}
	}
	return workload{fmt.Sprint(r.getValue("keys") / r.getValue("t")), true}
}

// isImpossible reports whether the cell contradicts the row's optimal cost: count cannot cost
// less than optimal, and optimal cannot cost more than uniformly accessed keys do.
func (r row) isImpossible(column string) bool {
	switch column {
	case "count":
		return r.getValue("count") < r.getValue("optimal")
	case "distinct":
		return (r.getValue("distinct")+1)/2 < r.getValue("optimal")
	}
	return false
}

// checkDistance checks the printed best k for move-ahead. It is within the spread if it is
// the best k in at least 1% of the runs.
func (cache *experimentCache) checkDistance(alpha, label, printed string) check {
	const minimum, maximum = 2, 7 // the distances that Kim tried
	var costs []sample
	var means []float64
	for k := minimum; k <= maximum; k++ {
		cost := cache.getFinalSample(alpha, "move-ahead:"+strconv.Itoa(k))
		costs, means = append(costs, cost), append(means, cost.computeMean())
	}
	selected, wins := int(parseNumber(printed))-minimum, 0
	for run, cost := range costs[selected] {
		if !slices.ContainsFunc(costs, func(other sample) bool { return other[run] < cost }) {
			wins++
		}
	}
	c := compareText(label, printed, strconv.Itoa(minimum+slices.Index(means, slices.Min(means))))
	c.Spread = fmt.Sprintf("%s costs %+.2f%%, wins %d runs", printed, computePercentExcess(means[selected], slices.Min(means)), wins)
	if c.Verdict == verdictDiffers && wins*100 >= runCount {
		c.Verdict = verdictWithinSpread
	}
	return c
}
