package main

import (
	"github.com/cockroachdb/swiss"

	"github.com/selforg-go/selforg/table"
)

// The loops in this file are written as a user writes them: not generic, and with direct calls.

// fillTable maps each key to its index, and returns t.
func fillTable(t *table.Table[string, int], keys []string) *table.Table[string, int] {
	for i, key := range keys {
		t.Set(key, i)
	}
	return t
}

// buildMap maps each key to its index.
func buildMap(keys []string) map[string]int {
	m := map[string]int{}
	for i, key := range keys {
		m[key] = i
	}
	return m
}

func newTableSumVariant(name string, keys, accesses []string, options ...table.Option) variant {
	t := fillTable(table.New[string, int](options...), keys)
	return variant{name, func() int { return sumFromTable(t, accesses) }}
}

func newMapSumVariant(keys, accesses []string) variant {
	m := buildMap(keys)
	return variant{"map", func() int { return sumFromMap(m, accesses) }}
}

func sumFromTable(t *table.Table[string, int], accesses []string) (sum int) {
	for _, key := range accesses {
		value, _ := t.Get(key)
		sum += value
	}
	return sum
}

func sumFromMap(m map[string]int, accesses []string) (sum int) {
	for _, key := range accesses {
		sum += m[key]
	}
	return sum
}

func sumFromSwiss(m *swiss.Map[string, int], accesses []string) (sum int) {
	for _, key := range accesses {
		value, _ := m.Get(key)
		sum += value
	}
	return sum
}
