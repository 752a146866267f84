package symtab

import (
	"iter"
	"math"
	"slices"

	"github.com/selforg-go/selforg/internal/inline"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nojson"
	"github.com/selforg-go/selforg/table"
)

// A Scope is a set of bindings and a link to the enclosing scope. It lives as long as something
// refers to it, so closures and later passes can keep it. The zero Scope is an empty root. A
// Scope must not be copied.
//
// Lookups write, as [table.Table.Get] does. To share a scope between goroutines, freeze it and
// give each goroutine a child.
type Scope[K comparable, V any] struct {
	_ noCopy
	nojson.Unsupported
	parent   *Scope[K, V]
	filter   uint64 // a bit per name, so that a lookup passes most scopes without a search
	names    table.Table[K, V]
	config   *scopeConfig[K] // nil if there are no options and no observer
	depth    int32
	kind     keys.Kind // that of K; may be KindOther while a root is empty
	isFrozen bool
}

// noCopy makes go vet report a copy of the struct that holds it.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}

// A scopeConfig is what a scope passes on to its children.
type scopeConfig[K comparable] struct {
	options  []table.Option
	observer ScopeObserver[K] // that of one scope
}

// A Binding is the result of a lookup.
type Binding[K comparable, V any] struct {
	Value    V
	Owner    *Scope[K, V] // the scope that defines the name
	Distance int          // the number of steps outward to Owner; 0 for a local name
}

// NewScope returns an empty root. The options apply to it and to each descendant.
func NewScope[K comparable, V any](options ...table.Option) *Scope[K, V] {
	s := new(Scope[K, V])
	if len(options) > 0 {
		s.config = &scopeConfig[K]{options: slices.Clone(options)}
	}
	return s
}

// Child returns an empty scope inside s. It makes one small allocation, and does not write to s.
func (s *Scope[K, V]) Child() *Scope[K, V] {
	child := &Scope[K, V]{parent: s, config: s.config, depth: s.depth + 1, kind: s.kind}
	if child.kind == keys.KindOther {
		child.kind = keys.KindOf[K]()
	}
	if isObserved(s) {
		child.config = &scopeConfig[K]{s.config.options, s.config.observer.Child()}
	}
	return child
}

// Parent returns the enclosing scope, or nil for a root.
func (s *Scope[K, V]) Parent() *Scope[K, V] { return s.parent }

// Depth returns the number of scopes that enclose s.
func (s *Scope[K, V]) Depth() int { return int(s.depth) }

// Len returns the number of names that s itself defines.
func (s *Scope[K, V]) Len() int { return s.names.Len() }

// All yields the bindings of s itself, in order of definition.
func (s *Scope[K, V]) All() iter.Seq2[K, V] { return s.names.All() }

// Define binds name in s, and returns value and false. If s already binds it, nothing changes,
// and Define returns the existing value and true.
func (s *Scope[K, V]) Define(name K, value V) (bound V, clash bool) {
	prepareDefinition(s, name)
	return s.names.GetOrInsert(name, value)
}

// Set binds name in s, and replaces any binding that s has.
func (s *Scope[K, V]) Set(name K, value V) {
	prepareDefinition(s, name)
	s.names.Set(name, value)
}

func prepareDefinition[K comparable, V any](s *Scope[K, V], name K) {
	checkMutable(s)
	if s.kind == keys.KindOther {
		s.kind = keys.KindOf[K]()
	}
	if s.config != nil {
		if s.filter == 0 {
			s.names.Configure(s.config.options...)
		}
		if s.config.observer != nil {
			s.config.observer.Defined(name)
		}
	}
	s.filter |= getFilterBits(s.kind, name)
}

// getFilterBits returns the bit of name in a filter, or every bit if that would take a full hash.
func getFilterBits[K comparable](kind keys.Kind, name K) uint64 {
	return inline.Value3(func() uint64 {
		if keys.MaybeString[K]() && kind == keys.KindString {
			return 1 << keys.Fingerprint(keys.Spread(keys.SampleString(keys.AsString(name))))
		} else if keys.MaybeWord[K]() && kind == keys.KindWord {
			return 1 << keys.Fingerprint(keys.Spread(keys.AsWord(name)))
		}
		return math.MaxUint64
	})
}

func checkMutable[K comparable, V any](s *Scope[K, V]) {
	if s.isFrozen {
		panic("symtab: write to a frozen Scope")
	}
}

// findBinding returns the innermost scope that binds name and the address of the value, or two
// nils. hint may be nil. Every scope on the way is tested, so a hint cannot skip a definition.
func findBinding[K comparable, V any](s *Scope[K, V], name K, hint *table.Hint) (owner *Scope[K, V], value *V) {
	if isObserved(s) {
		s.config.observer.Used(keys.CloneKey(name))
	}
	bits := getFilterBits(s.kind, name)
	for owner = s; owner != nil; owner = owner.parent {
		if owner.filter&bits != 0 {
			if hint != nil {
				value = getWithHint(owner, name, hint)
			} else {
				value = owner.names.GetPointer(name)
			}
			if value != nil {
				return owner, value
			}
		}
		if owner.isFrozen {
			return peekBinding(owner.parent, name, bits)
		}
	}
	if keys.MaybeInterface[K]() && bits == math.MaxUint64 {
		keys.CheckHashable(name) // every scope may have been empty
	}
	return nil, nil
}

//go:noinline
func getWithHint[K comparable, V any](s *Scope[K, V], name K, hint *table.Hint) *V {
	return s.names.GetWithHint(name, hint)
}

// findHinted is the common case of findBinding with a hint, which is inlined and makes no call:
// the first scope whose filter has name holds it in the hinted slot. Otherwise it returns nil.
func findHinted[K comparable, V any](s *Scope[K, V], name K, hint *table.Hint) *V {
	return inline.Value4(func() *V {
		if hint == nil || isObserved(s) {
			return nil
		}
		bits := getFilterBits(s.kind, name)
		for s.filter&bits == 0 {
			if s = s.parent; s == nil {
				return nil
			}
		}
		return table.TryHint(&s.names, name, hint)
	})
}

// peekBinding is findBinding beyond a frozen scope, where goroutines may be sharing the scopes.
func peekBinding[K comparable, V any](s *Scope[K, V], name K, bits uint64) (owner *Scope[K, V], value *V) {
	for owner = s; owner != nil; owner = owner.parent {
		if owner.filter&bits != 0 {
			if value = owner.names.PeekPointer(name); value != nil {
				return owner, value
			}
		}
	}
	keys.CheckHashable(name)
	return nil, nil
}

// Lookup returns the innermost binding of name, searching outward from s.
func (s *Scope[K, V]) Lookup(name K) (Binding[K, V], bool) { return s.LookupWithHint(name, nil) }

// LookupWithHint is [Scope.Lookup] that tries the slot in hint first, as
// [table.Table.GetWithHint] does. It finds a name that a nearer scope has defined since.
func (s *Scope[K, V]) LookupWithHint(name K, hint *table.Hint) (Binding[K, V], bool) {
	if owner, value := findBinding(s, name, hint); owner != nil {
		return Binding[K, V]{*value, owner, int(s.depth - owner.depth)}, true
	}
	return Binding[K, V]{}, false
}

// Get returns the value of the innermost binding of name.
func (s *Scope[K, V]) Get(name K) (value V, found bool) {
	if _, pointer := findBinding(s, name, nil); pointer != nil {
		return *pointer, true
	}
	return value, false
}

// GetWithHint is [Scope.Get] with a hint, as for [Scope.LookupWithHint].
func (s *Scope[K, V]) GetWithHint(name K, hint *table.Hint) (value V, found bool) {
	pointer := findHinted(s, name, hint)
	if pointer == nil {
		if _, pointer = findBinding(s, name, hint); pointer == nil {
			return value, false
		}
	}
	return *pointer, true
}

// Local returns the value that s itself binds to name.
func (s *Scope[K, V]) Local(name K) (value V, found bool) {
	if pointer := s.names.GetPointer(name); pointer != nil {
		return *pointer, true
	}
	return value, false
}

// Assign stores value in the innermost binding of name, and reports whether there is one. It
// searches once, and panics if the owner is frozen.
func (s *Scope[K, V]) Assign(name K, value V) bool { return s.AssignWithHint(name, value, nil) }

// AssignWithHint is [Scope.Assign] with a hint, as for [Scope.LookupWithHint].
func (s *Scope[K, V]) AssignWithHint(name K, value V, hint *table.Hint) bool {
	owner, pointer := findBinding(s, name, hint)
	if owner != nil {
		checkMutable(owner)
		*pointer = value
	}
	return owner != nil
}

// Freeze makes s permanently read-only. A lookup then writes nothing to s, nor to the scopes that
// it reaches through s, so goroutines may share s as a parent. Those outer scopes must not be used
// directly meanwhile, unless they are frozen too.
func (s *Scope[K, V]) Freeze() {
	if s.isFrozen {
		return
	}
	if s.isFrozen = true; s.filter != 0 {
		s.names.Freeze()
	}
}

// Frozen reports whether Freeze has been called.
func (s *Scope[K, V]) Frozen() bool { return s.isFrozen }

// Stats describes the buckets of s itself.
func (s *Scope[K, V]) Stats() table.Stats { return s.names.Stats() }
