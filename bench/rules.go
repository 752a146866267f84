package main

import (
	"iter"
	"slices"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table"
)

var ruleNames = []string{
	"hybrid:0.3:100", "static", "mtf", "transpose", "count", "rfc", "move-ahead:2", "jump:0.5", "pos:2",
	"switch:2", "bitner:100", "every:2", "in-a-row:2", "batched:2", "wait:2", "auto",
}

func listRuleRows(source input.Source) iter.Seq[harness.Row] {
	var rows []harness.Row
	for _, name := range ruleNames {
		rows = append(rows, newStreamRow(name, source, func(s input.Stream) harness.Case {
			return newLookupCase([]mapFactory[string, int]{
				newTableFactory[string, int](name, table.WithRule(adapt.MustParse(name))), newBuiltinFactory[string, int](),
			}, [][]string{s.Keys}, [][]string{s.Lexed})
		}))
	}
	return slices.Values(rows)
}
