package symtab

import "slices"

// A ScopeObserver is notified of the operations on one [Scope]. Package trace has one that
// writes a file.
type ScopeObserver[K any] interface {
	// Child is notified of a new scope inside this one, and returns its observer.
	Child() ScopeObserver[K]
	// Defined is notified of each Define and Set.
	Defined(name K)
	// Used is notified of each Lookup, Get and Assign.
	Used(name K)
}

func isObserved[K comparable, V any](s *Scope[K, V]) bool {
	return s.config != nil && s.config.observer != nil
}

// SetObserver observes s and the descendants that are created from now on. outside represents
// an empty scope around the root. It is first notified of s, its ancestors and their
// bindings, as if they were being created. nil detaches the observer of s.
func (s *Scope[K, V]) SetObserver(outside ScopeObserver[K]) {
	config := &scopeConfig[K]{observer: outside}
	if s.config != nil {
		config.options = s.config.options
	}
	var ancestors []*Scope[K, V]
	for scope := s; scope != nil && outside != nil; scope = scope.parent {
		ancestors = append(ancestors, scope)
	}
	for _, scope := range slices.Backward(ancestors) {
		config.observer = config.observer.Child()
		for name := range scope.names.Keys() {
			config.observer.Defined(name)
		}
	}
	s.config = config
}

// A StackObserver is notified of the operations on a [Stack]. Package trace has one that
// writes a file.
type StackObserver[K any] interface {
	Entered()
	Left()
	// Defined is notified of each Define.
	Defined(name K)
	// Used is notified of each Lookup and Assign.
	Used(name K)
}

// SetObserver attaches an observer and replaces any other. It is first notified of the
// open scopes and their bindings, as if they were being created. nil detaches it.
func (s *Stack[K, V]) SetObserver(observer StackObserver[K]) {
	if s.observer = observer; observer == nil {
		return
	}
	names := make([]K, len(s.bindings))
	for name, index := range s.indexes.All() {
		names[index] = name
	}
	start := 0
	for depth, end := range append(slices.Clone(s.scopeOffsets), len(s.shadowed)) {
		if depth > 0 {
			observer.Entered()
		}
		for _, old := range s.shadowed[start:end] {
			observer.Defined(names[old.index])
		}
		start = end
	}
}
