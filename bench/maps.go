package main

import (
	"runtime"

	"github.com/cockroachdb/swiss"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table"
)

// A mapAdapter is one map under test. Each method is a whole loop, so that no
// implementation pays for an indirect call on each operation.
type mapAdapter[K comparable, V any] interface {
	setKeys(keys []K, value V)
	getKeys(keys []K) (found int)
	deleteKeys(keys []K)
	// replaceKeys deletes oldKeys[i] and sets newKeys[i], for each i.
	replaceKeys(oldKeys, newKeys []K, value V)
}

// A mapFactory names an implementation, and creates an empty container of it.
type mapFactory[K comparable, V any] struct {
	name   string
	create func() mapAdapter[K, V]
}

func newTableFactory[K comparable, V any](name string, options ...table.Option) mapFactory[K, V] {
	return mapFactory[K, V]{name, func() mapAdapter[K, V] { return tableAdapter[K, V]{table.New[K, V](options...)} }}
}

func newBuiltinFactory[K comparable, V any]() mapFactory[K, V] {
	return mapFactory[K, V]{"map", func() mapAdapter[K, V] { return builtinAdapter[K, V]{} }}
}

func listMapFactories[K comparable, V any]() []mapFactory[K, V] {
	return []mapFactory[K, V]{
		newTableFactory[K, V]("selforg"),
		newBuiltinFactory[K, V](),
		{"swiss", func() mapAdapter[K, V] { return swissAdapter[K, V]{swiss.New[K, V](0)} }},
		newTableFactory[K, V]("static", table.WithRule(adapt.MustParse("static"))),
	}
}

// newFactoryCase builds one implementation per factory.
func newFactoryCase[K comparable, V any](factories []mapFactory[K, V], operationCount int, newImplementation func(mapFactory[K, V]) harness.Implementation) harness.Case {
	benchmark := harness.Case{OperationCount: operationCount}
	for _, m := range factories {
		implementation := newImplementation(m)
		implementation.Name = m.name
		benchmark.Implementations = append(benchmark.Implementations, implementation)
	}
	return benchmark
}

func (m mapFactory[K, V]) createFilled(keys []K) mapAdapter[K, V] {
	var value V
	s := m.create()
	s.setKeys(keys, value)
	return s
}

// measureBytesPerEntry returns the live bytes per entry of a container of keys, without the keys' text.
func (m mapFactory[K, V]) measureBytesPerEntry(keys []K) float64 {
	defer runtime.KeepAlive(keys) // or its release would be subtracted
	return harness.MeasureRetainedBytes(func() mapAdapter[K, V] { return m.createFilled(keys) }) / float64(len(keys))
}

// newLookupCase times Get on one container per key set, with the access set of the same index.
func newLookupCase[K comparable, V any](factories []mapFactory[K, V], keySets, accessSets [][]K) harness.Case {
	var variants []variant
	for _, factory := range factories {
		adapters := input.GenerateSlice(func(i int) mapAdapter[K, V] { return factory.createFilled(keySets[i]) }, 0, len(keySets))
		variants = append(variants, variant{factory.name, func() (hitCount int) {
			for i, adapter := range adapters {
				hitCount += adapter.getKeys(accessSets[i])
			}
			return hitCount
		}})
	}
	return newCheckedCase(len(accessSets)*len(accessSets[0]), variants...)
}

// consumeValue makes a loop read the value that it has looked up.
//
//go:noinline
func consumeValue[V any](V) {}

type tableAdapter[K comparable, V any] struct{ t *table.Table[K, V] }

func (s tableAdapter[K, V]) setKeys(keys []K, value V) {
	for _, key := range keys {
		s.t.Set(key, value)
	}
}

func (s tableAdapter[K, V]) getKeys(keys []K) (found int) {
	var last V
	for _, key := range keys {
		if value, ok := s.t.Get(key); ok {
			found, last = found+1, value
		}
	}
	consumeValue(last)
	return found
}

func (s tableAdapter[K, V]) deleteKeys(keys []K) {
	for _, key := range keys {
		s.t.Delete(key)
	}
}

func (s tableAdapter[K, V]) replaceKeys(oldKeys, newKeys []K, value V) {
	for i, key := range oldKeys {
		s.t.Delete(key)
		s.t.Set(newKeys[i], value)
	}
}

type builtinAdapter[K comparable, V any] map[K]V

func (m builtinAdapter[K, V]) setKeys(keys []K, value V) {
	for _, key := range keys {
		m[key] = value
	}
}

func (m builtinAdapter[K, V]) getKeys(keys []K) (found int) {
	var last V
	for _, key := range keys {
		if value, ok := m[key]; ok {
			found, last = found+1, value
		}
	}
	consumeValue(last)
	return found
}

func (m builtinAdapter[K, V]) deleteKeys(keys []K) {
	for _, key := range keys {
		delete(m, key)
	}
}

func (m builtinAdapter[K, V]) replaceKeys(oldKeys, newKeys []K, value V) {
	for i, key := range oldKeys {
		delete(m, key)
		m[newKeys[i]] = value
	}
}

type swissAdapter[K comparable, V any] struct{ m *swiss.Map[K, V] }

func (s swissAdapter[K, V]) setKeys(keys []K, value V) {
	for _, key := range keys {
		s.m.Put(key, value)
	}
}

func (s swissAdapter[K, V]) getKeys(keys []K) (found int) {
	var last V
	for _, key := range keys {
		if value, ok := s.m.Get(key); ok {
			found, last = found+1, value
		}
	}
	consumeValue(last)
	return found
}

func (s swissAdapter[K, V]) deleteKeys(keys []K) {
	for _, key := range keys {
		s.m.Delete(key)
	}
}

func (s swissAdapter[K, V]) replaceKeys(oldKeys, newKeys []K, value V) {
	for i, key := range oldKeys {
		s.m.Delete(key)
		s.m.Put(newKeys[i], value)
	}
}
