package engine

import (
	"context"
	"runtime"

	"github.com/selforg-go/selforg/table"
)

// minMeasuredOperations makes copies of a small table, so that the runtime's own
// allocations are negligible beside them.
const minMeasuredOperations = 1 << 14

// measureLoadMemory measures the first rule at the default load and at each of config.Loads.
func measureLoadMemory(ctx context.Context, config Config, work workload, report *Report) error {
	measure := func(maxLoad float64) int64 {
		options, _ := config.getCandidateSpec(config.Rules[0], maxLoad).getOptions()
		return measureMemory(work, options)
	}
	runtime.GC() // a sync.Pool is emptied only by a second collection
	report.Results[0].Bytes = measure(0)
	for i, load := range config.Loads {
		if err := ctx.Err(); err != nil {
			return err
		}
		report.Loads[i].Bytes = measure(load)
	}
	return nil
}

// measureMemory returns the live heap of the workload's tables, to three significant digits.
func measureMemory(work workload, options []table.Option) int64 {
	var copies []runner
	before := readLiveHeap()
	for total := 0; total < minMeasuredOperations; {
		filled, operationCount := work.fillTables(options)
		copies, total = append(copies, filled), total+max(operationCount, 1)
	}
	growth := readLiveHeap() - before
	runtime.KeepAlive(copies)
	runtime.KeepAlive(work)
	return int64(roundToDigits(max(1, float64(growth)/float64(len(copies))), 3))
}

func readLiveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
