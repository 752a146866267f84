package syncmap

import (
	"reflect"

	"github.com/selforg-go/selforg/internal/inline"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/table/internal/config"
)

// A Map is a typed [Table] with a lock per segment. The zero Map is empty and has the
// default options. Its only field is written once, so a copy of a used Map shares its Table.
type Map[K comparable, V any] struct {
	table tablePointer
}

// The compiler inlines a helper into an importer's instantiation only if this package has
// inlined it too. These instantiations ensure that.
var (
	_ Map[string, int]
	_ Map[uint64, int]
)

// Configure applies options to an unused Map, or returns an error for an unsupported one.
func (m *Map[K, V]) Configure(options config.Options) error {
	err := validateOptions(&options)
	if err == nil {
		m.initialize(&options)
	}
	return err
}

//go:noinline
func (m *Map[K, V]) initialize(options *config.Options) *Table {
	t := newTable(config.NewHasher[K](options), options)
	t.valueAccess = selectValueAccess(t.hasher.Kind(), reflect.TypeFor[K](), reflect.TypeFor[V]())
	m.table.CompareAndSwap(nil, t)
	return m.table.Load()
}

// GetTable returns the Map's Table, or nil before the first write.
func (m *Map[K, V]) GetTable() *Table { return m.table.Load() }

// Load returns the value of key and whether it is present. It takes no lock, and is inlined with [Find].
func (m *Map[K, V]) Load(key K) (V, bool) {
	return inline.Pair(func() (value V, ok bool) {
		if t := m.table.Load(); t == nil {
			checkHashable(key)
		} else if n := Find(t, key); n != nil {
			return loadValue(t.valueAccess, &AsNode[K, V](n).Value), true
		}
		return value, false
	})
}

// checkHashable panics if key is unhashable, as a lookup in a nil map does.
//
//go:noinline
func checkHashable[K comparable](key K) { _ = map[K]struct{}(nil)[key] }

// GetKey returns the key of a node of m.
func (m *Map[K, V]) GetKey(n *Header) K {
	if keys.MaybeString[K]() && m.table.Load().hasher.Kind() == keys.KindString {
		return keys.FromString[K](n.getStringKey().load())
	}
	return AsNode[K, V](n).Key
}

// GetValue returns the value of a node of m.
func (m *Map[K, V]) GetValue(n *Header) V {
	return loadValue(m.table.Load().valueAccess, &AsNode[K, V](n).Value)
}

// Lock locks slot at key, and returns key's value and whether it is present.
func (m *Map[K, V]) Lock(slot *Slot, key K) (value V, ok bool) {
	t := m.table.Load()
	if t == nil {
		t = m.initialize(new(config.Options))
	}
	t.lockSlot(slot, Hash(t, key))
	if slot.Node = findInChain(slot.Node, key, slot.hash); slot.Node == nil {
		return value, false
	}
	return AsNode[K, V](slot.Node).Value, true
}

// Set stores key and value at slot, which was locked at an equal key.
func (m *Map[K, V]) Set(slot *Slot, key K, value V) {
	t, n := slot.table, slot.Node
	if n == nil || t.valueAccess == immutableValue {
		slot.put(NewNode(t, key, slot.hash, value))
		return
	}
	if keys.MaybeString[K]() && t.hasher.Kind() == keys.KindString {
		n.getStringKey().store(keys.AsString(key))
	}
	storeValue(t.valueAccess, &AsNode[K, V](n).Value, value)
	t.countOverwrite(slot.segment, n)
}
