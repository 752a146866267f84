package main

import (
	"slices"

	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/table"
)

const objectCount = 1_000

// fieldNames is a variable, because an interpreter's field names are not compile-time constants.
var fieldNames = []string{"x", "y", "mass", "name", "velocity", "acceleration"}

// A fieldInstruction names a field, and has that field's hint.
type fieldInstruction struct {
	name string
	hint table.Hint
}

// A fieldWorkload holds the same objects as tables and as maps.
type fieldWorkload struct {
	instructions []fieldInstruction
	tables       []table.Table[string, int]
	maps         []map[string]int
}

func newFieldSuite() harness.Suite {
	return harness.Suite{
		Name: "fields", Description: "reading and writing the fields of 1,000 objects with the same 6 keys, one hint per field",
		Peers: []string{"map"}, Rows: slices.Values([]harness.Row{
			newFieldRow("read", (*fieldWorkload).readTables, (*fieldWorkload).readMaps),
			newFieldRow("write", (*fieldWorkload).writeTables, (*fieldWorkload).writeMaps),
		}),
	}
}

func newFieldRow(name string, accessTables, accessMaps func(*fieldWorkload) int) harness.Row {
	return harness.Row{Name: name, Case: func() harness.Case {
		w := &fieldWorkload{tables: make([]table.Table[string, int], objectCount), maps: make([]map[string]int, objectCount)}
		for _, name := range fieldNames {
			w.instructions = append(w.instructions, fieldInstruction{name: name})
		}
		keySets := slices.Repeat([][]string{fieldNames}, objectCount)
		fillAndReadTables(w.tables, keySets, nil)
		fillAndReadMaps(w.maps, keySets)
		benchmark := newMapComparison(objectCount*len(fieldNames), func() int { return accessTables(w) }, func() int { return accessMaps(w) })
		checkChecksum("selforg", w.readTables(), w.readMaps()) // compares what has been written
		return benchmark
	}}
}

func (w *fieldWorkload) readTables() (sum int) {
	for object := range w.tables {
		for i := range w.instructions {
			instruction := &w.instructions[i]
			if value := w.tables[object].GetWithHint(instruction.name, &instruction.hint); value != nil {
				sum += *value
			}
		}
	}
	return sum
}

func (w *fieldWorkload) readMaps() (sum int) {
	for _, object := range w.maps {
		for i := range w.instructions {
			sum += object[w.instructions[i].name]
		}
	}
	return sum
}

func (w *fieldWorkload) writeTables() int {
	for object := range w.tables {
		for i := range w.instructions {
			instruction := &w.instructions[i]
			w.tables[object].SetWithHint(instruction.name, object+i, &instruction.hint)
		}
	}
	return w.tables[0].Len()
}

func (w *fieldWorkload) writeMaps() int {
	for object, fields := range w.maps {
		for i := range w.instructions {
			fields[w.instructions[i].name] = object + i
		}
	}
	return len(w.maps[0])
}
