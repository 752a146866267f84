package trace

import (
	"errors"
	"iter"
	"strconv"

	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/symtab"
)

// A Table is a *[table.Table] or a *[table.Custom] with keys of type K.
type Table[K any] interface {
	SetObserver(table.Observer[K])
	Keys() iter.Seq[K]
}

// A Scope is a *[symtab.Scope] with keys of type K.
type Scope[K any] interface{ SetObserver(symtab.ScopeObserver[K]) }

// A Stack is a *[symtab.Stack] with keys of type K.
type Stack[K any] interface{ SetObserver(symtab.StackObserver[K]) }

func getStringName(key string) string { return key }

// Table records t from now on, starting with a set for each key that it holds.
func (r *Recorder) Table(t Table[string]) { TableFunc(r, t, getStringName) }

// Scope records s and the scopes made inside it from now on, starting with the
// bindings that s and its ancestors hold.
func (r *Recorder) Scope(s Scope[string]) { ScopeFunc(r, s, getStringName) }

// Stack records s from now on, starting with its open scopes. A trace holds at most
// one stack; Close reports a second.
func (r *Recorder) Stack(s Stack[string]) { StackFunc(r, s, getStringName) }

// TableFunc is [Recorder.Table] for any key type. Keys must have the same name
// exactly when they are equal.
func TableFunc[K any](r *Recorder, t Table[K], name func(K) string) {
	if r == nil {
		return
	}
	observer := &tableObserver[K]{keyedRecorder[K]{r, name}, strconv.FormatUint(r.tableCount.Add(1), 10)}
	t.SetObserver(observer)
	for key := range t.Keys() {
		observer.Observe(table.OpSet, key)
	}
}

// ScopeFunc is [Recorder.Scope] for any key type. For Symbols, name is the Name
// method of their interner.
func ScopeFunc[K any](r *Recorder, s Scope[K], name func(K) string) {
	if r != nil {
		// Scope 0 stays empty, so that several roots can share a trace.
		s.SetObserver(&scopeObserver[K]{keyedRecorder[K]{r, name}, 0})
	}
}

// StackFunc is [Recorder.Stack] for any key type.
func StackFunc[K any](r *Recorder, s Stack[K], name func(K) string) {
	switch {
	case r == nil:
	case r.stackCount.Add(1) > 1:
		r.setError(errors.New("trace: a second Stack was not recorded; use one Recorder per Stack"))
	default:
		s.SetObserver(&stackObserver[K]{keyedRecorder[K]{r, name}})
	}
}

type keyedRecorder[K any] struct {
	*Recorder
	name func(K) string
}

type tableObserver[K any] struct {
	keyedRecorder[K]
	id string
}

var tableOps = [...]Op{table.OpHit: Hit, table.OpMiss: Miss, table.OpSet: Set, table.OpDelete: Delete, table.OpClear: Clear}

func (o *tableObserver[K]) Observe(op table.Op, key K) {
	e := Event{Op: tableOps[op], Table: o.id}
	if e.Op.HasKey() {
		e.Key = o.name(key)
	}
	o.recordEvent(e)
}

type scopeObserver[K any] struct {
	keyedRecorder[K]
	id uint64
}

func (o *scopeObserver[K]) Child() symtab.ScopeObserver[K] {
	child := &scopeObserver[K]{o.keyedRecorder, o.scopeCount.Add(1)}
	o.recordEvent(Event{Op: Open, Scope: child.id, Parent: o.id})
	return child
}

func (o *scopeObserver[K]) Defined(key K) {
	o.recordEvent(Event{Op: DefineIn, Key: o.name(key), Scope: o.id})
}
func (o *scopeObserver[K]) Used(key K) {
	o.recordEvent(Event{Op: UseIn, Key: o.name(key), Scope: o.id})
}

type stackObserver[K any] struct{ keyedRecorder[K] }

func (o *stackObserver[K]) Entered()      { o.recordEvent(Event{Op: Enter}) }
func (o *stackObserver[K]) Left()         { o.recordEvent(Event{Op: Leave}) }
func (o *stackObserver[K]) Defined(key K) { o.recordEvent(Event{Op: Define, Key: o.name(key)}) }
func (o *stackObserver[K]) Used(key K)    { o.recordEvent(Event{Op: Use, Key: o.name(key)}) }
