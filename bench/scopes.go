package main

import (
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table/symtab"
	"github.com/selforg-go/selforg/table/trace"
)

// A mapScope is a scope as go/types has it: a lazily made map and a link to the parent.
type mapScope[K comparable] struct {
	parent *mapScope[K]
	names  map[K]int
}

func (s *mapScope[K]) setValue(name K, value int) {
	if s.names == nil {
		s.names = map[K]int{}
	}
	s.names[name] = value
}

// getValue returns the value of the innermost binding of name, or 0.
func (s *mapScope[K]) getValue(name K) int {
	for owner := s; owner != nil; owner = owner.parent {
		if value, found := owner.names[name]; found {
			return value
		}
	}
	return 0
}

func replayOnStack(run input.Run) (sum int) {
	var stack symtab.Stack[string, int]
	for i, s := range run.Steps {
		switch s.Op {
		case trace.Enter:
			stack.Enter()
		case trace.Leave:
			stack.Leave()
		case trace.Define:
			stack.Define(s.Key, i)
		default:
			value, _, _ := stack.Lookup(s.Key)
			sum += value
		}
	}
	return sum
}

func replayOnScopes(run input.Run) (sum int) {
	scope := symtab.NewScope[string, int]()
	for i, s := range run.Steps {
		switch s.Op {
		case trace.Enter:
			scope = scope.Child()
		case trace.Leave:
			scope = scope.Parent()
		case trace.Define:
			scope.Define(s.Key, i)
		default:
			value, _ := scope.Get(s.Key)
			sum += value
		}
	}
	return sum
}

func replayOnMapChain(run input.Run) (sum int) {
	scope := new(mapScope[string])
	for i, s := range run.Steps {
		switch s.Op {
		case trace.Enter:
			scope = &mapScope[string]{parent: scope}
		case trace.Leave:
			scope = scope.parent
		case trace.Define:
			if _, isDefined := scope.names[s.Key]; !isDefined {
				scope.setValue(s.Key, i)
			}
		default:
			sum += scope.getValue(s.Key)
		}
	}
	return sum
}
