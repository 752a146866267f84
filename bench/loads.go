package main

import (
	"fmt"
	"iter"
	"slices"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table"
)

func listLoadSuites(sources []input.Source) []harness.Suite {
	peers := []string{"static", "map"}
	return []harness.Suite{{
		Name: "loads", Description: "Get on real identifier streams under the default rule, against static chains at the same maximum load",
		Peers: peers, Rows: listLoadRows(sources, newLoadCase),
	}, {
		Name: "loads-memory", Description: "bytes per entry of the tables in loads, without the keys' text",
		Peers: peers, Rows: listLoadRows(sources, newLoadMemoryCase),
	}}
}

func listLoadRows(sources []input.Source, newCase func(s input.Stream, options, staticOptions []table.Option) harness.Case) iter.Seq[harness.Row] {
	var rows []harness.Row
	addRow := func(source input.Source, loadName string, options ...table.Option) {
		rows = append(rows, newStreamRow(source.Name+"/"+loadName, source, func(s input.Stream) harness.Case {
			return newCase(s, options, append(slices.Clone(options), table.WithRule(adapt.MustParse("static"))))
		}))
	}
	for _, source := range sources {
		addRow(source, "load-default")
		for _, load := range []float64{2, 4, 8} {
			addRow(source, fmt.Sprint("load-", load), table.WithMaxLoad(load))
		}
	}
	return slices.Values(rows)
}

func newLoadCase(s input.Stream, options, staticOptions []table.Option) harness.Case {
	return newCheckedCase(len(s.Lexed),
		newTableSumVariant("selforg", s.Keys, s.Lexed, options...),
		newTableSumVariant("static", s.Keys, s.Lexed, staticOptions...),
		newMapSumVariant(s.Keys, s.Lexed))
}

func newLoadMemoryCase(s input.Stream, options, staticOptions []table.Option) harness.Case {
	benchmark := harness.Case{Unit: "B"}
	for _, factory := range []mapFactory[string, int]{
		newTableFactory[string, int]("selforg", options...),
		newTableFactory[string, int]("static", staticOptions...),
		newBuiltinFactory[string, int](),
	} {
		benchmark.Implementations = append(benchmark.Implementations, newConstantMeasurement(factory.name, factory.measureBytesPerEntry(s.Keys)))
	}
	return benchmark
}
