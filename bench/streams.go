package main

import (
	"fmt"
	"iter"
	"slices"

	"github.com/cockroachdb/swiss"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table"
)

func listStreamSuites(sources []input.Source) []harness.Suite {
	zipf := []input.Source{newZipfSource(1_000_000)}
	return []harness.Suite{{
		Name: "get", Description: "Get on real identifier streams",
		Peers: []string{"map", "swiss", "static"},
		Rows:  listLookupRows(sources),
	}, {
		Name: "zipf", Description: "Get on Zipf string keys",
		Peers: []string{"map", "swiss", "static"},
		Rows:  listLookupRows(zipf),
	}, {
		Name: "count", Description: "counting words from empty with Update, against m[k]++",
		Peers: []string{"map", "swiss"},
		Rows:  listStreamRows(sources, newCountCase),
	}, newReadSuite(sources[0]), newOperationSuite(sources[0]), {
		Name: "rules", Description: "Get under each rule, on the first stream",
		Peers: []string{"map"},
		Rows:  listRuleRows(sources[0]),
	}}
}

func newZipfSource(distinct int) input.Source {
	return input.Source{Name: fmt.Sprintf("zipf-%d", distinct), Create: func() (input.Stream, error) {
		keys := input.GenerateSlice(input.MakeName, 0, distinct)
		accesses := input.SampleZipf(keys, max(4*distinct, 1_000_000))
		// Keys enter in order of first access, and those never drawn come last.
		s := input.NewStream(slices.Concat(input.CopyStrings(accesses), keys))
		s.Stored, s.Lexed = s.Stored[:len(accesses)], s.Lexed[:len(accesses)]
		return s, nil
	}}
}

func listLookupRows(sources []input.Source) iter.Seq[harness.Row] {
	var rows []harness.Row
	for _, source := range sources {
		rows = append(rows,
			newStreamRow(source.Name+"/stored", source, func(s input.Stream) harness.Case { return newSumCase(s.Keys, s.Stored) }),
			newStreamRow(source.Name+"/lexed", source, func(s input.Stream) harness.Case { return newSumCase(s.Keys, s.Lexed) }))
	}
	return slices.Values(rows)
}

// newSumCase sums the values of the accessed keys.
func newSumCase(keys, accesses []string) harness.Case {
	swissMap := swiss.New[string, int](0)
	for i, key := range keys {
		swissMap.Put(key, i)
	}
	return newCheckedCase(len(accesses),
		newTableSumVariant("selforg", keys, accesses),
		newMapSumVariant(keys, accesses),
		variant{"swiss", func() int { return sumFromSwiss(swissMap, accesses) }},
		newTableSumVariant("static", keys, accesses, table.WithRule(adapt.MustParse("static"))))
}
