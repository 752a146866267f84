package engine

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/selforg-go/selforg/table/symtab"
	"github.com/selforg-go/selforg/table/trace"
)

const (
	stepsPerBatch = 4096
	noIndex       = -1

	// keysPerTable is how many keys a table or a linked scope counts as, towards
	// Config.MaxKeys. A trace never says that one is dead, so all are kept.
	keysPerTable = 16
)

type tableKind uint8

const (
	recordedTable tableKind = iota
	scopeNames              // of one linked scope
	stackNames              // of all the scopes of a stack
)

// A tableOrigin says what a numbered table stands for.
type tableOrigin struct {
	kind       tableKind
	name, file string
}

// A translator turns events into steps. It resolves names through real scopes, whose
// answers no rule changes, and leaves the search of their tables to each rule.
type translator struct {
	config   Config
	summary  OpsSummary
	workload opsWorkload
	steps    []probeStep // not yet emitted

	keys        symtab.Interner
	tables      []tableOrigin
	tableWeight int64 // of the tables and scopes, in keys
	lineNumber  int
	*recording
}

// A recording is what the names in one file stand for.
type recording struct {
	file          string
	tableIndexes  idTable
	stack         symtab.Stack[string, uint32]
	stackIndex    int32  // in the workload
	stackTable    int32  // a Stack has one table of names
	hasDefinition []bool // by depth, for the stack's open scopes
	scopes        map[uint64]*linkedScope
}

// A linkedScope binds each of its names to the index of its table.
type linkedScope struct {
	names             *symtab.Scope[string, uint32]
	index, tableIndex int32 // in the workload, and in translator.tables
}

func (t *translator) startRecording(file string) {
	t.recording = &recording{file: file, stackIndex: t.workload.stackCount, stackTable: noIndex, hasDefinition: []bool{true}}
	t.workload.stackCount++
	t.scopes = map[uint64]*linkedScope{0: t.addScope(symtab.NewScope[string, uint32]())}
}

func (t *translator) translateInput(in Input, emit func(*stepBatch) error) error {
	err := in.ReadEvents(func(e trace.Event, file string) error {
		if t.recording == nil || file != t.file || e.Line <= t.lineNumber {
			t.startRecording(file)
		}
		if t.lineNumber = e.Line; len(t.steps) == cap(t.steps) {
			if err := emit(t.takeBatch()); err != nil {
				return err
			}
		}
		if err := t.translateEvent(e); err != nil {
			return fmt.Errorf("%s:%d: %w", file, e.Line, err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return emit(t.takeBatch())
}

func (t *translator) takeBatch() *stepBatch {
	batch := &stepBatch{t.steps, len(t.tables), t.keys.Len(), int64(t.config.MaxKeys) - t.tableWeight}
	t.steps = make([]probeStep, 0, stepsPerBatch)
	return batch
}

func (t *translator) translateEvent(e trace.Event) (err error) {
	t.summary.Operations++
	var symbol symtab.Symbol
	if e.Op.HasKey() {
		symbol = t.keys.Intern(e.Key)
		e.Key = t.keys.Name(symbol)
	}
	switch {
	case e.Op <= trace.Clear:
		t.translateTableEvent(e, symbol)
	case e.Op <= trace.Use:
		err = t.translateStackEvent(e, symbol)
	default:
		err = t.translateScopeEvent(e, symbol)
	}
	if err == nil && int64(t.keys.Len())+t.tableWeight > int64(t.config.MaxKeys) {
		err = t.newLimitError()
	}
	return err
}

func (t *translator) newLimitError() error {
	return newKeyLimitError(t.config.MaxKeys, fmt.Sprintf(", with each table and scope counted as %d", t.getTableWeight()))
}

// getTableWeight allows for fixed buckets, of which four take about the memory of a key.
func (t *translator) getTableWeight() int64 { return keysPerTable + int64(t.config.Buckets/4) }

func (t *translator) addTable(kind tableKind, name string) int32 {
	t.tables = append(t.tables, tableOrigin{kind, name, t.file})
	t.tableWeight += t.getTableWeight()
	t.workload.tableCount++
	return t.workload.tableCount - 1
}

func (t *translator) addStep(op trace.Op, tableIndex int32, key string, symbol symtab.Symbol) {
	t.steps = append(t.steps, probeStep{key, t.lineNumber, tableIndex, symbol, op})
}

// recordStep stores the start of the run for the measurements of time and memory.
func (t *translator) recordStep(s step) {
	if (t.config.Time || t.config.measuresMemory()) && len(t.workload.steps) < maxTimedOperations {
		t.workload.steps = append(t.workload.steps, s)
	}
}

func (t *translator) translateTableEvent(e trace.Event, symbol symtab.Symbol) {
	index, isKnown := t.tableIndexes.Get(e.Table)
	if !isKnown {
		index = uint32(t.addTable(recordedTable, strings.Clone(e.Table)))
		t.tableIndexes.Set(t.tables[index].name, index)
	}
	t.recordStep(step{key: e.Key, index: int32(index), op: max(e.Op, trace.Get)}) // Hit and Miss become Get
	t.addStep(e.Op, int32(index), e.Key, symbol)
}

var errTooDeep = fmt.Errorf("scopes are nested more than %d deep; replay the part of the trace before this line", MaxScopeDepth)

func (t *translator) translateStackEvent(e trace.Event, symbol symtab.Symbol) error {
	t.summary.StackOperations++
	t.recordStep(step{key: e.Key, index: t.stackIndex, op: e.Op})
	depth := t.stack.Depth()
	if e.Op.HasKey() && t.stackTable == noIndex {
		t.stackTable = t.addTable(stackNames, "")
	}
	switch e.Op {
	case trace.Enter:
		if depth == MaxScopeDepth {
			return errTooDeep
		}
		t.stack.Enter()
		t.hasDefinition = append(t.hasDefinition, false)
		t.countScope()
	case trace.Leave:
		if depth == 0 {
			return errors.New("leave with no scope open; each leave needs an enter before it")
		}
		t.stack.Leave()
		t.hasDefinition = t.hasDefinition[:depth]
	case trace.Define:
		if t.stack.Define(e.Key, 0); !t.hasDefinition[depth] {
			t.hasDefinition[depth] = true
			t.summary.EmptyScopes--
		}
		t.addStep(trace.Set, t.stackTable, e.Key, symbol)
	default:
		_, distance, found := t.stack.Lookup(e.Key)
		t.countUse(distance, found)
		t.addStep(trace.Use, t.stackTable, e.Key, symbol)
	}
	return nil
}

func (t *translator) translateScopeEvent(e trace.Event, symbol symtab.Symbol) error {
	scope, isKnown := t.scopes[e.Scope]
	switch {
	case e.Op == trace.Open && isKnown:
		return fmt.Errorf("scope %d exists already; give each scope a unique ID", e.Scope)
	case e.Op == trace.Open:
		return t.openScope(e.Scope, e.Parent)
	case !isKnown:
		return newUnknownScopeError(e.Scope)
	case e.Op == trace.DefineIn:
		if scope.tableIndex == noIndex {
			if scope.tableIndex = t.addTable(scopeNames, "scope "+strconv.FormatUint(e.Scope, 10)); e.Scope != 0 {
				t.summary.EmptyScopes--
				t.tableWeight -= keysPerTable // openScope has counted it
			}
		}
		scope.names.Define(e.Key, uint32(scope.tableIndex))
		t.addStep(trace.Set, scope.tableIndex, e.Key, symbol)
	default:
		binding, found := scope.names.Lookup(e.Key)
		if t.countUse(binding.Distance, found); found {
			t.addStep(trace.Use, int32(binding.Value), e.Key, symbol)
		}
	}
	t.recordStep(step{key: e.Key, index: scope.index, op: e.Op})
	return nil
}

func (t *translator) openScope(id, parentID uint64) error {
	parent, isKnown := t.scopes[parentID]
	switch {
	case !isKnown:
		return newUnknownScopeError(parentID)
	case parent.names.Depth() == MaxScopeDepth:
		return errTooDeep
	}
	scope := t.addScope(parent.names.Child())
	t.scopes[id] = scope
	t.recordStep(step{index: scope.index, parentIndex: parent.index, op: trace.Open})
	t.tableWeight += keysPerTable
	t.summary.LinkedScopes++
	t.countScope()
	return nil
}

func (t *translator) addScope(names *symtab.Scope[string, uint32]) *linkedScope {
	t.workload.scopeCount++
	return &linkedScope{names, t.workload.scopeCount - 1, noIndex}
}

func newUnknownScopeError(id uint64) error {
	return fmt.Errorf("no scope %d; a line \"scope %d PARENT\" must come first", id, id)
}

func (t *translator) countScope() {
	t.summary.Scopes++
	t.summary.EmptyScopes++
}

func (t *translator) countUse(distance int, found bool) {
	t.summary.Uses++
	t.summary.Hops += int64(distance)
	if !found {
		t.summary.Unresolved++
	}
}

// getKeys yields the keys in the order of their Symbols.
func (t *translator) getKeys(yield func(string) bool) {
	for _, key := range t.keys.All() {
		if !yield(key) {
			return
		}
	}
}
