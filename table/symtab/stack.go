package symtab

import (
	"reflect"

	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nojson"
	"github.com/selforg-go/selforg/table"
)

// A Stack holds the scopes that are open at one point of a one-pass resolver. A lookup is one
// search, at any depth. The zero Stack has one empty scope open, at depth 0. A Stack must not be
// copied, or shared by goroutines.
//
// Leave releases the names and values of a scope. To allocate nothing when a name recurs, the
// Stack keeps its own copy of each name that is a number or has only short strings.
type Stack[K comparable, V any] struct {
	_ noCopy
	nojson.Unsupported
	indexes        table.Table[K, int32] // per name, its index in bindings
	bindings       []binding[V]          // the innermost binding of each name
	shadowed       []shadowedBinding[V]  // one per definition in an open scope, oldest first
	scopeOffsets   []int                 // len(shadowed) at each Enter
	freeIndexes    []int32               // the elements of bindings whose names were deleted
	transientNames []K                   // the names that Leave must delete, oldest first
	observer       StackObserver[K]
}

type binding[V any] struct {
	value V
	level int32 // the depth of its scope plus 1; 0 for an unbound name
}

// A shadowedBinding is what a definition replaced.
type shadowedBinding[V any] struct {
	value V
	level int32 // as in a binding, or transientLevel
	index int32
}

// transientLevel replaces the level 0 of a name that is in transientNames.
const transientLevel = -1

// NewStack returns a Stack with the given options.
func NewStack[K comparable, V any](options ...table.Option) *Stack[K, V] {
	s := new(Stack[K, V])
	s.indexes.Configure(options...)
	return s
}

// Depth returns the number of scopes entered and not yet left.
func (s *Stack[K, V]) Depth() int { return len(s.scopeOffsets) }

// Enter opens a scope.
func (s *Stack[K, V]) Enter() {
	s.scopeOffsets = append(s.scopeOffsets, len(s.shadowed))
	if s.observer != nil {
		s.observer.Entered()
	}
}

// Leave closes the innermost scope and drops its bindings. It panics at depth 0.
func (s *Stack[K, V]) Leave() {
	if len(s.scopeOffsets) == 0 {
		panic("symtab: Leave without Enter")
	}
	offset := s.scopeOffsets[len(s.scopeOffsets)-1]
	if s.scopeOffsets = s.scopeOffsets[:len(s.scopeOffsets)-1]; offset < len(s.shadowed) {
		restoreBindings(s, offset)
	}
	if s.observer != nil {
		s.observer.Left()
	}
}

// maxUnboundNames bounds the memory of a Stack that keeps seeing new names.
const maxUnboundNames = 1 << 16

func restoreBindings[K comparable, V any](s *Stack[K, V], offset int) {
	hasUndeletedName := false
	for i := len(s.shadowed) - 1; i >= offset; i-- {
		old := &s.shadowed[i]
		if s.bindings[old.index] = (binding[V]{old.value, max(old.level, 0)}); old.level == transientLevel {
			last := len(s.transientNames) - 1
			if s.indexes.Delete(s.transientNames[last]) {
				s.freeIndexes = append(s.freeIndexes, old.index)
			} else {
				hasUndeletedName = true // it holds a NaN, which Delete cannot find
			}
			clear(s.transientNames[last:])
			s.transientNames = s.transientNames[:last]
		}
		*old = shadowedBinding[V]{}
	}
	if s.shadowed = s.shadowed[:offset]; hasUndeletedName || s.indexes.Len() > maxUnboundNames+2*offset {
		s.indexes.DeleteFunc(func(_ K, index int32) bool {
			isUnbound := s.bindings[index].level == 0
			if isUnbound {
				s.freeIndexes = append(s.freeIndexes, index)
			}
			return isUnbound
		})
	}
}

// Define binds name in the innermost scope, and returns value and false. If that scope already
// binds it, nothing changes, and Define returns the existing value and true.
func (s *Stack[K, V]) Define(name K, value V) (bound V, clash bool) {
	if s.observer != nil {
		s.observer.Defined(name)
	}
	index, isKnown := s.indexes.Get(name)
	isTransient := false
	if !isKnown {
		index, isTransient = addName(s, name)
	}
	b, level := &s.bindings[index], int32(len(s.scopeOffsets)+1)
	if b.level == level {
		return b.value, true
	} else if isTransient {
		b.level = transientLevel
	}
	s.shadowed = append(s.shadowed, shadowedBinding[V]{b.value, b.level, index})
	*b = binding[V]{value, level}
	return value, false
}

func addName[K comparable, V any](s *Stack[K, V], name K) (index int32, isTransient bool) {
	if last := len(s.freeIndexes) - 1; last >= 0 {
		index, s.freeIndexes = s.freeIndexes[last], s.freeIndexes[:last]
	} else {
		index, s.bindings = int32(len(s.bindings)), append(s.bindings, binding[V]{})
	}
	if isTransient = !isCheapToCopy(reflect.ValueOf(&name).Elem()); isTransient {
		s.transientNames = append(s.transientNames, name)
	} else if len(s.scopeOffsets) > 0 { // the outermost scope is never left
		name = keys.CloneKey(name)
	}
	s.indexes.Set(name, index)
	return index, isTransient
}

// isCheapToCopy reports whether a name has no references other than short strings.
func isCheapToCopy(name reflect.Value) bool {
	const maxCopiedLength = 128
	isCheap := true
	switch name.Kind() {
	case reflect.String:
		return name.Len() <= maxCopiedLength
	case reflect.Pointer, reflect.UnsafePointer, reflect.Chan, reflect.Interface:
		return false
	case reflect.Array:
		for i := 0; isCheap && i < name.Len(); i++ {
			isCheap = isCheapToCopy(name.Index(i))
		}
	case reflect.Struct:
		for i := 0; isCheap && i < name.NumField(); i++ {
			isCheap = isCheapToCopy(name.Field(i))
		}
	default:
	}
	return isCheap
}

// Lookup returns the value of the innermost binding of name, and the number of steps outward to
// the scope that defines it: 0 for the innermost scope.
func (s *Stack[K, V]) Lookup(name K) (value V, distance int, found bool) {
	if s.observer != nil {
		reportUse(s, name)
	}
	if index, isKnown := s.indexes.Get(name); isKnown {
		if b := &s.bindings[index]; b.level != 0 {
			return b.value, len(s.scopeOffsets) + 1 - int(b.level), true
		}
	}
	return value, 0, false
}

// Assign stores value in the innermost binding of name, and reports whether there is one.
func (s *Stack[K, V]) Assign(name K, value V) bool {
	if s.observer != nil {
		reportUse(s, name)
	}
	index := s.indexes.GetPointer(name)
	if index == nil || s.bindings[*index].level == 0 {
		return false
	}
	s.bindings[*index].value = value
	return true
}

func reportUse[K comparable, V any](s *Stack[K, V], name K) { s.observer.Used(keys.CloneKey(name)) }

// Stats describes the buckets of the table of names.
func (s *Stack[K, V]) Stats() table.Stats { return s.indexes.Stats() }
