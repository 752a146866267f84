package engine

import (
	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/symtab"
	"github.com/selforg-go/selforg/table/trace"
)

// A step is an operation on a table, a stack or a linked scope. A lookup in a table is trace.Get.
type step struct {
	key         string
	index       int32 // of the table, stack or scope
	parentIndex int32 // for trace.Open
	op          trace.Op
}

// An opsWorkload is the start of a recorded run. Each pass starts from nothing, and
// creates a table at its first set, and a stack or a root scope at its first use.
type opsWorkload struct {
	steps                              []step
	tableCount, stackCount, scopeCount int32
}

func (w opsWorkload) countOperations() int { return len(w.steps) }

func (w opsWorkload) newTableRunner(options []table.Option) runner {
	return &tableSteps{
		w.steps, options, make([]*idTable, w.tableCount),
		make([]*symtab.Stack[string, uint32], w.stackCount), make([]*symtab.Scope[string, uint32], w.scopeCount),
	}
}

func (w opsWorkload) fillTables(options []table.Option) (runner, int) {
	r := w.newTableRunner(options)
	r.runOperations(0, len(w.steps))
	return r, len(w.steps)
}

func (w opsWorkload) newMapRunner() runner {
	return &mapSteps{w.steps, make([]map[string]uint32, w.tableCount), make([]*mapScope, w.stackCount), make([]*mapScope, w.scopeCount)}
}

// tableSteps runs steps on the library's containers.
type tableSteps struct {
	steps   []step
	options []table.Option
	tables  []*idTable
	stacks  []*symtab.Stack[string, uint32]
	scopes  []*symtab.Scope[string, uint32]
}

func (r *tableSteps) reset() {
	clear(r.tables)
	clear(r.stacks)
	clear(r.scopes)
}

func (r *tableSteps) runOperations(start, end int) (sum uint32) {
	for i := start; i < end; i++ {
		s := &r.steps[i]
		if s.op > trace.Clear {
			sum += r.runScopeStep(s, uint32(i))
			continue
		}
		switch t := r.tables[s.index]; {
		case s.op == trace.Set:
			if t == nil {
				t = newIDTable(r.options)
				r.tables[s.index] = t
			}
			t.Set(s.key, uint32(i))
		case t == nil:
		case s.op == trace.Get:
			value, _ := t.Get(s.key)
			sum += value
		case s.op == trace.Delete:
			t.Delete(s.key)
		default:
			t.Clear()
		}
	}
	return sum
}

func (r *tableSteps) runScopeStep(s *step, value uint32) (found uint32) {
	switch s.op {
	case trace.Enter:
		r.getStack(s.index).Enter()
	case trace.Leave:
		r.getStack(s.index).Leave()
	case trace.Define:
		r.getStack(s.index).Define(s.key, value)
	case trace.Use:
		found, _, _ = r.getStack(s.index).Lookup(s.key)
	case trace.Open:
		r.scopes[s.index] = r.getScope(s.parentIndex).Child()
	case trace.DefineIn:
		r.getScope(s.index).Define(s.key, value)
	default:
		found, _ = r.getScope(s.index).Get(s.key)
	}
	return found
}

func (r *tableSteps) getStack(index int32) *symtab.Stack[string, uint32] {
	if r.stacks[index] == nil {
		r.stacks[index] = symtab.NewStack[string, uint32](r.options...)
	}
	return r.stacks[index]
}

func (r *tableSteps) getScope(index int32) *symtab.Scope[string, uint32] {
	if r.scopes[index] == nil {
		r.scopes[index] = symtab.NewScope[string, uint32](r.options...)
	}
	return r.scopes[index]
}

// mapSteps runs steps on Go maps, one for each table or scope that has an entry.
type mapSteps struct {
	steps  []step
	tables []map[string]uint32
	stacks []*mapScope // the innermost open scope of each
	scopes []*mapScope
}

type mapScope struct {
	parent *mapScope
	names  map[string]uint32
}

func (r *mapSteps) reset() {
	clear(r.tables)
	clear(r.stacks)
	clear(r.scopes)
}

func (r *mapSteps) runOperations(start, end int) (sum uint32) {
	for i := start; i < end; i++ {
		s := &r.steps[i]
		if s.op > trace.Clear {
			sum += r.runScopeStep(s, uint32(i))
			continue
		}
		switch m := r.tables[s.index]; {
		case s.op == trace.Set:
			if m == nil {
				m = make(map[string]uint32)
				r.tables[s.index] = m
			}
			m[s.key] = uint32(i)
		case m == nil:
		case s.op == trace.Get:
			sum += m[s.key]
		case s.op == trace.Delete:
			delete(m, s.key)
		default:
			clear(m)
		}
	}
	return sum
}

func (r *mapSteps) runScopeStep(s *step, value uint32) (found uint32) {
	scopes, index := r.scopes, s.index
	if s.op <= trace.Use {
		scopes = r.stacks
	} else if s.op == trace.Open {
		index = s.parentIndex
	}
	if scopes[index] == nil {
		scopes[index] = new(mapScope)
	}
	switch scope := scopes[index]; s.op {
	case trace.Enter, trace.Open:
		scopes[s.index] = &mapScope{parent: scope}
	case trace.Leave:
		scopes[index] = scope.parent
	case trace.Define, trace.DefineIn:
		if scope.names == nil {
			scope.names = make(map[string]uint32)
		}
		if _, exists := scope.names[s.key]; !exists {
			scope.names[s.key] = value
		}
	default:
		for exists := false; scope != nil && !exists; scope = scope.parent {
			found, exists = scope.names[s.key]
		}
	}
	return found
}
