package main

import (
	"slices"

	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/trace"
)

func listRecordedSuites(runs []input.Run) []harness.Suite {
	var tables, hintedTables, stacks, scopes []harness.Row
	for _, run := range runs {
		if run.TableCount > 0 {
			tables = append(tables, newReplayRow(run, replayOnTables, replayOnMaps))
			hintedTables = append(hintedTables, newHintedReplayRow(run))
		} else {
			stacks = append(stacks, newReplayRow(run, replayOnStack, replayOnMapChain))
			scopes = append(scopes, newReplayRow(run, replayOnScopes, replayOnMapChain))
		}
	}
	return []harness.Suite{{
		Name: "interpreter", Description: "recorded runs through Table, against one lazily made map per table",
		Peers: []string{"map"}, Rows: slices.Values(tables),
	}, {
		Name: "interpreter-hints", Description: "the runs of interpreter, with one hint per distinct key",
		Peers: []string{"map", "unhinted"}, Rows: slices.Values(hintedTables),
	}, {
		Name: "stack", Description: "recorded scopes through Stack, against a chain of lazily made maps",
		Peers: []string{"map"}, Rows: slices.Values(stacks),
	}, {
		Name: "scope", Description: "recorded scopes through Scope, against a chain of lazily made maps",
		Peers: []string{"map"}, Rows: slices.Values(scopes),
	}}
}

func newReplayRow(run input.Run, replaySelforg, replayMaps func(input.Run) int) harness.Row {
	return harness.Row{Name: run.Name, Case: func() harness.Case {
		return newMapComparison(len(run.Steps), func() int { return replaySelforg(run) }, func() int { return replayMaps(run) })
	}}
}

// A hintedStep points to the hint of its key, as an instruction would.
type hintedStep struct {
	input.Step
	hint *table.Hint
}

func newHintedReplayRow(run input.Run) harness.Row {
	return harness.Row{Name: run.Name, Case: func() harness.Case {
		hints, steps := map[string]*table.Hint{}, make([]hintedStep, len(run.Steps))
		for i, s := range run.Steps {
			if hints[s.Key] == nil {
				hints[s.Key] = new(table.Hint)
			}
			steps[i] = hintedStep{s, hints[s.Key]}
		}
		return newCheckedCase(len(steps),
			variant{"selforg", func() int { return replayWithHints(steps, run.TableCount) }},
			variant{"map", func() int { return replayOnMaps(run) }},
			variant{"unhinted", func() int { return replayOnTables(run) }})
	}}
}

func replayWithHints(steps []hintedStep, tableCount int) (sum int) {
	tables := make([]table.Table[string, int], tableCount)
	for i, s := range steps {
		switch t := &tables[s.Table]; s.Op {
		case trace.Set:
			t.SetWithHint(s.Key, i, s.hint)
		case trace.Delete:
			t.Delete(s.Key)
		case trace.Clear:
			t.Clear()
		default:
			if value := t.GetWithHint(s.Key, s.hint); value != nil {
				sum += *value
			}
		}
	}
	return sum
}

func replayOnTables(run input.Run) (sum int) {
	tables := make([]table.Table[string, int], run.TableCount)
	for i, s := range run.Steps {
		switch t := &tables[s.Table]; s.Op {
		case trace.Set:
			t.Set(s.Key, i)
		case trace.Delete:
			t.Delete(s.Key)
		case trace.Clear:
			t.Clear()
		default:
			value, _ := t.Get(s.Key)
			sum += value
		}
	}
	return sum
}

func replayOnMaps(run input.Run) (sum int) {
	maps := make([]map[string]int, run.TableCount)
	for i, s := range run.Steps {
		switch m := &maps[s.Table]; s.Op {
		case trace.Set:
			if *m == nil {
				*m = map[string]int{}
			}
			(*m)[s.Key] = i
		case trace.Delete:
			delete(*m, s.Key)
		case trace.Clear:
			clear(*m)
		default:
			sum += (*m)[s.Key]
		}
	}
	return sum
}
