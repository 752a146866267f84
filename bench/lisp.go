package main

import (
	"slices"

	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/symtab"
	"github.com/selforg-go/selforg/table/trace"
)

func newLispSuite() harness.Suite {
	return harness.Suite{
		Name: "lisp-scope",
		Description: "a recorded run of examples/lisp/sample.lisp through Scope, with Symbol keys and one hint per syntax node, against a chain of maps. " +
			"lookups times only the variable lookups, on the scopes as the run left them; all also times creating the scopes and defining the names. " +
			"An assignment is replayed as a lookup, and every scope stays live",
		Peers: []string{"map", "unhinted"}, Rows: slices.Values([]harness.Row{
			{Name: "lookups", Case: func() harness.Case { return newLispCase(true) }},
			{Name: "all", Case: func() harness.Case { return newLispCase(false) }},
		}),
	}
}

func newLispCase(isLookupOnly bool) harness.Case {
	run := unwrapResult(input.RecordLispRun())
	timedSteps := run.Steps
	if isLookupOnly {
		timedSteps = slices.DeleteFunc(slices.Clone(run.Steps), func(s input.LispStep) bool { return s.Op != trace.UseIn })
	}
	hints := make([]table.Hint, run.NodeCount)
	return newCheckedCase(len(timedSteps),
		newLispVariant("selforg", run, timedSteps, func(scopes []*lispScope, steps []input.LispStep) int { return replayLispOnScopes(scopes, steps, hints) }),
		newLispVariant("map", run, timedSteps, replayLispOnMaps),
		newLispVariant("unhinted", run, timedSteps, func(scopes []*lispScope, steps []input.LispStep) int { return replayLispOnScopes(scopes, steps, nil) }))
}

type lispScope = symtab.Scope[symtab.Symbol, int]

// newLispVariant replays the whole run once, which creates every scope, and then times timedSteps.
func newLispVariant[S any](name string, run input.LispRun, timedSteps []input.LispStep, replay func([]*S, []input.LispStep) int) variant {
	scopes := make([]*S, run.ScopeCount)
	scopes[0] = new(S)
	replay(scopes, run.Steps)
	return variant{name, func() int { return replay(scopes, timedSteps) }}
}

// replayLispOnScopes returns the sum of the values looked up. It uses no hints if hints is nil.
func replayLispOnScopes(scopes []*lispScope, steps []input.LispStep, hints []table.Hint) (sum int) {
	for i, s := range steps {
		switch {
		case s.Op == trace.Open:
			scopes[s.Scope] = scopes[s.Parent].Child()
		case s.Op == trace.DefineIn:
			scopes[s.Scope].Set(s.Name, i)
		case hints != nil:
			value, _ := scopes[s.Scope].GetWithHint(s.Name, &hints[s.Node])
			sum += value
		default:
			value, _ := scopes[s.Scope].Get(s.Name)
			sum += value
		}
	}
	return sum
}

func replayLispOnMaps(scopes []*mapScope[symtab.Symbol], steps []input.LispStep) (sum int) {
	for i, s := range steps {
		switch s.Op {
		case trace.Open:
			scopes[s.Scope] = &mapScope[symtab.Symbol]{parent: scopes[s.Parent]}
		case trace.DefineIn:
			scopes[s.Scope].setValue(s.Name, i)
		default:
			sum += scopes[s.Scope].getValue(s.Name)
		}
	}
	return sum
}
