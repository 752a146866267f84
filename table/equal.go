package table

import "github.com/selforg-go/selforg/table/internal/mapvalue"

// A comparison is the state of one call of Equal. Tables that contain themselves, as Lua's globals
// do, are equal unless a difference is found elsewhere.
type comparison struct {
	visitedPairs map[[2]any]bool // the stores of the nested tables that have been reached
}

// A nestedTable is a Table, a Custom or a Concurrent among the values of another.
type nestedTable interface {
	compareTo(other any, c *comparison) (isEqual, isCompared bool)
}

// compareValues compares *a and *b.
func (c *comparison) compareValues(a, b any) bool {
	return mapvalue.EqualValues(a, b, func(x, y any) (isEqual, isCompared bool) {
		if nested, ok := x.(nestedTable); ok {
			return nested.compareTo(y, c)
		}
		return false, false
	})
}

// visit reports whether the pair of stores is new.
func (c *comparison) visit(a, b any) bool {
	if a == b || c.visitedPairs[[2]any{a, b}] {
		return false
	}
	if c.visitedPairs == nil {
		c.visitedPairs = map[[2]any]bool{}
	}
	c.visitedPairs[[2]any{a, b}] = true
	return true
}

// containsEntries reports whether peek finds each key of s, with a value that equal accepts.
func containsEntries[K, V any](s *store[K, V], peek func(K) *V, equal func(a, b *V) bool) bool {
	return getIndex(s).VisitSlots(func(slot int) bool {
		value := peek(getKey(s, slot))
		return value != nil && equal(getValue(s, slot), value)
	})
}

// Equal reports whether the tables have the same keys with equal values, whatever their order,
// counters and options. Values are compared by their own Equal method if they have one, and
// otherwise by [reflect.DeepEqual]. It takes a value, so that go-cmp finds it on both a Table
// and a *Table.
func (t Table[K, V]) Equal(other Table[K, V]) bool {
	isEqual, _ := t.compareTo(other, new(comparison))
	return isEqual
}

// compareTo returns false twice if it has been promoted to a struct that embeds t.
func (t Table[K, V]) compareTo(other any, c *comparison) (isEqual, isCompared bool) {
	o, ok := other.(Table[K, V])
	return ok && (!c.visit(t.store, o.store) ||
		t.Len() == o.Len() && containsEntries(t.store, o.PeekPointer, func(a, b *V) bool { return c.compareValues(a, b) })), ok
}

// EqualFunc is [Table.Equal] with the caller's comparison of values. Either table may be nil.
func EqualFunc[K comparable, V any](a, b *Table[K, V], equal func(V, V) bool) bool {
	return a.Len() == b.Len() && containsEntries(getStore(a), b.PeekPointer, func(x, y *V) bool { return equal(*x, *y) })
}

// Equal is as [Table.Equal]. It looks up the keys of t with the functions of other.
func (t CustomOf[K, V, H]) Equal(other CustomOf[K, V, H]) bool {
	isEqual, _ := t.compareTo(other, new(comparison))
	return isEqual
}

func (t CustomOf[K, V, H]) compareTo(other any, c *comparison) (isEqual, isCompared bool) {
	o, ok := other.(CustomOf[K, V, H])
	return ok && (!c.visit(t.store, o.store) ||
		t.Len() == o.Len() && containsEntries(t.store, o.PeekPointer, func(a, b *V) bool { return c.compareValues(a, b) })), ok
}
