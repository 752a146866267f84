package main

import (
	"slices"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table"
)

// smallContainerCount containers are live at once, on the heap, as an interpreter's objects are.
const smallContainerCount = 2_000

func newSmallSuite() harness.Suite {
	return harness.Suite{
		Name: "small", Description: "creating, filling and reading once 2,000 heap-allocated tables of string keys, of uniformly random sizes; per table",
		Peers: []string{"map"}, Rows: slices.Values([]harness.Row{
			newSmallRow("1-8", 1, 8),
			newSmallRow("9-32", 9, 32),
			newSmallRow("1-8/mtf", 1, 8, table.WithRule(adapt.MustParse("mtf"))),
		}),
	}
}

// makeKeySets returns a set of minSize to maxSize distinct keys per container, from a common pool.
func makeKeySets[K any](makeKey func(int) K, minSize, maxSize int) [][]K {
	const poolSize = 1_000
	pool, random := input.GenerateSlice(makeKey, 0, poolSize+maxSize), input.NewRandom(6)
	return input.GenerateSlice(func(int) []K {
		return pool[random.IntN(poolSize):][:minSize+random.IntN(maxSize-minSize+1)]
	}, 0, smallContainerCount)
}

func newSmallRow(name string, minSize, maxSize int, options ...table.Option) harness.Row {
	return harness.Row{Name: name, Case: func() harness.Case {
		keySets := makeKeySets(input.MakeName, minSize, maxSize)
		return newMapComparison(len(keySets),
			func() int { return fillAndReadTables(make([]table.Table[string, int], len(keySets)), keySets, options) },
			func() int { return fillAndReadMaps(make([]map[string]int, len(keySets)), keySets) })
	}}
}

// fillAndReadTables gives each empty table the keys of its set, and returns the sum of all values.
func fillAndReadTables(tables []table.Table[string, int], keySets [][]string, options []table.Option) (sum int) {
	for i, keys := range keySets {
		t := &tables[i]
		if len(options) > 0 {
			t.Configure(options...)
		}
		fillTable(t, keys)
		sum += sumFromTable(t, keys)
	}
	return sum
}

// fillAndReadMaps is fillAndReadTables for nil maps.
func fillAndReadMaps(maps []map[string]int, keySets [][]string) (sum int) {
	for i, keys := range keySets {
		maps[i] = buildMap(keys)
		sum += sumFromMap(maps[i], keys)
	}
	return sum
}
