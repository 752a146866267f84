package main

import (
	"fmt"
	"slices"

	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table"
)

func newRangeSuite() harness.Suite {
	var rows []harness.Row
	for _, n := range allSizes {
		rows = append(rows,
			harness.Row{Name: fmt.Sprint(n), Case: func() harness.Case { return newRangeCase(n, 0) }},
			harness.Row{Name: fmt.Sprint(n, "/churned"), Case: func() harness.Case { return newRangeCase(n, 3*n) }})
	}
	return harness.Suite{Name: "range", Description: "ranging over string keys", Peers: []string{"map"}, Rows: slices.Values(rows)}
}

// newRangeCase times a table of n entries, after replacedCount deletions and insertions.
func newRangeCase(n, replacedCount int) harness.Case {
	var t table.Table[string, int]
	m := map[string]int{}
	for i := range n + replacedCount {
		if i >= n {
			t.Delete(input.MakeName(i - n))
			delete(m, input.MakeName(i-n))
		}
		t.Set(input.MakeName(i), i)
		m[input.MakeName(i)] = i
	}
	repeatCount := max(minPassLength/n, 1)
	return newMapComparison(repeatCount*n, func() (sum int) {
		for range repeatCount {
			sum += sumTableEntries(&t)
		}
		return sum
	}, func() (sum int) {
		for range repeatCount {
			sum += sumMapEntries(m)
		}
		return sum
	})
}

func sumTableEntries(t *table.Table[string, int]) (sum int) {
	for key, value := range t.All() {
		sum += len(key) + value
	}
	return sum
}

func sumMapEntries(m map[string]int) (sum int) {
	for key, value := range m {
		sum += len(key) + value
	}
	return sum
}
