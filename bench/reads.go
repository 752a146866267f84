package main

import (
	"slices"

	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table"
)

func newReadSuite(source input.Source) harness.Suite {
	return harness.Suite{
		Name: "reads", Description: "the other ways to read, on the first stream",
		Peers: []string{"map"}, Rows: slices.Values([]harness.Row{
			newStreamRow("peek", source, newPeekCase),
			newStreamRow("frozen", source, newFrozenCase),
			newStreamRow("bytes", source, newBytesCase),
			newStreamRow("empty", source, newEmptyCase),
		}),
	}
}

// newReadCase compares sumValues, on a table of the stream's keys, with lookups in a map.
func newReadCase(s input.Stream, sumValues func(t *table.Table[string, int], accesses []string) int) harness.Case {
	t := fillTable(table.New[string, int](), s.Keys)
	return newCheckedCase(len(s.Lexed), variant{"selforg", func() int { return sumValues(t, s.Lexed) }}, newMapSumVariant(s.Keys, s.Lexed))
}

func newPeekCase(s input.Stream) harness.Case {
	return newReadCase(s, func(t *table.Table[string, int], accesses []string) (sum int) {
		for _, key := range accesses {
			value, _ := t.Peek(key)
			sum += value
		}
		return sum
	})
}

func newFrozenCase(s input.Stream) harness.Case {
	t := fillTable(table.New[string, int](), s.Keys)
	t.Freeze()
	return newCheckedCase(len(s.Lexed), variant{"selforg", func() int { return sumFromTable(t, s.Lexed) }}, newMapSumVariant(s.Keys, s.Lexed))
}

func newEmptyCase(s input.Stream) harness.Case {
	t := new(table.Table[string, int])
	var m map[string]int
	return newMapComparison(len(s.Lexed), func() int { return sumFromTable(t, s.Lexed) }, func() int { return sumFromMap(m, s.Lexed) })
}

func newBytesCase(s input.Stream) harness.Case {
	t, m := fillTable(table.New[string, int](), s.Keys), buildMap(s.Keys)
	tokens := input.GenerateSlice(func(i int) []byte { return []byte(s.Lexed[i]) }, 0, len(s.Lexed))
	return newMapComparison(len(tokens), func() (sum int) {
		for _, token := range tokens {
			value, _ := table.GetBytes(t, token)
			sum += value
		}
		return sum
	}, func() (sum int) {
		for _, token := range tokens {
			sum += m[string(token)]
		}
		return sum
	})
}
