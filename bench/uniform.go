package main

import (
	"fmt"
	"slices"

	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
)

// The sizes fall at different points of each implementation's growth cycle.
var (
	allSizes = []int{8, 100, 1_000, 12_000, 150_000, 1_000_000}
	fewSizes = []int{8, 1_000, 150_000}
)

const hugeSize = 10_000_000

func listUniformSuites() []harness.Suite {
	return []harness.Suite{
		newUniformSuite[string, int]("string", "names of 6 to 16 bytes", input.MakeName, allSizes),
		newUniformSuite[uint64, int]("integer", "scattered integers", input.MakeScatteredInteger, allSizes),
		newUniformSuite[int, int]("sequential", "0, 1, 2 and so on", input.MakeSequentialInteger, fewSizes),
		newUniformSuite[uint64, int]("strided", "multiples of 4,096", input.MakeStridedInteger, fewSizes),
		newUniformSuite[string, int]("uuid", "UUIDs as text", input.MakeUUID, fewSizes, 100, 12_000, 1_000_000, hugeSize),
		newUniformSuite[string, int]("url", "URLs", input.MakeURL, fewSizes),
		newUniformSuite[string, int]("prefix", "a common prefix of 100 bytes", input.MakePrefixedKey, fewSizes),
		newUniformSuite[string, [16]int64]("wide", "names with 128-byte values", input.MakeName, fewSizes),
		newUniformSuite[input.Point, int]("struct", "structs of three integers", input.MakePoint, allSizes),
		newUniformSuite[input.Member, int]("member", "structs that hold a string", input.MakeMember, allSizes),
		newUniformSuite[any, int]("interface", "integers and strings in interfaces", input.MakeBoxedKey, allSizes, hugeSize),
		newLuaKeySuite(),
		newUniformSuite[string, int]("huge-string", "names, 10 million", input.MakeName, []int{hugeSize}),
		newUniformSuite[uint64, int]("huge-integer", "integers, 10 million", input.MakeScatteredInteger, []int{hugeSize}),
	}
}

func newUniformSuite[K comparable, V any](name, description string, makeKey func(int) K, sizes []int, lookupOnlySizes ...int) harness.Suite {
	return harness.Suite{
		Name: name, Description: "uniform access to " + description,
		Peers: []string{"map", "swiss"}, Rows: slices.Values(listUniformRows[K, V]("", makeKey, sizes, lookupOnlySizes)),
	}
}

func newLuaKeySuite() harness.Suite {
	sizes := []int{8, 1_000, 300_000}
	return harness.Suite{
		Name: "lua-keys", Description: "uniform access to interface keys that hold a named float64 or a pointer",
		Peers: []string{"map", "swiss"}, Rows: slices.Values(slices.Concat(
			listUniformRows[input.LuaValue, int]("float/", input.MakeLuaNumber, sizes, nil),
			listUniformRows[input.LuaValue, int]("pointer/", input.MakeLuaObject, sizes, nil))),
	}
}

// listUniformRows returns every workload at sizes. At lookupOnlySizes it returns only hits and
// misses, and only against Go's map, which keeps a full run short.
func listUniformRows[K comparable, V any](prefix string, makeKey func(int) K, sizes, lookupOnlySizes []int) (rows []harness.Row) {
	for _, workload := range []struct {
		name       string
		newCase    func(factories []mapFactory[K, V], makeKey func(int) K, n int) harness.Case
		extraSizes []int
	}{
		{"hit", newHitCase[K, V], lookupOnlySizes}, {"miss", newMissCase[K, V], lookupOnlySizes},
		{"insert", newInsertCase[K, V], nil}, {"delete", newDeleteCase[K, V], nil}, {"churn", newChurnCase[K, V], nil},
	} {
		for _, n := range slices.Sorted(slices.Values(slices.Concat(sizes, workload.extraSizes))) {
			factories := listMapFactories[K, V]()
			if slices.Contains(workload.extraSizes, n) {
				factories = factories[:2]
			}
			rows = append(rows, harness.Row{
				Name: fmt.Sprintf("%s%s/%d", prefix, workload.name, n),
				Case: func() harness.Case { return workload.newCase(factories, makeKey, n) },
			})
		}
	}
	return rows
}

func getPassLength(n int) int { return min(max(n, minPassLength), 2_000_000) }

// newMultiTableCase times lookups of keys drawn from getCandidates. The time of a small table
// depends on a few hash values, so a pass covers several tables, each with its own keys.
func newMultiTableCase[K comparable, V any](factories []mapFactory[K, V], makeKey func(int) K, n int, getCandidates func(keys []K, tableIndex int) []K) harness.Case {
	tableCount := min(max(4_000/n, 1), 16)
	var keySets, accessSets [][]K
	for i := range tableCount {
		keys := input.GenerateSlice(makeKey, i*n, (i+1)*n)
		keySets = append(keySets, keys)
		accessSets = append(accessSets, input.SampleUniform(getCandidates(keys, i), getPassLength(n)/tableCount))
	}
	return newLookupCase(factories, keySets, accessSets)
}

func newHitCase[K comparable, V any](factories []mapFactory[K, V], makeKey func(int) K, n int) harness.Case {
	return newMultiTableCase(factories, makeKey, n, func(keys []K, _ int) []K { return keys })
}

func newMissCase[K comparable, V any](factories []mapFactory[K, V], makeKey func(int) K, n int) harness.Case {
	const firstAbsentKey = 20_000_000
	return newMultiTableCase(factories, makeKey, n, func(_ []K, tableIndex int) []K {
		count := min(max(n, 1_000), 2_000_000)
		return input.GenerateSlice(makeKey, firstAbsentKey+tableIndex*count, firstAbsentKey+(tableIndex+1)*count)
	})
}

// makeKeyBatches returns enough sets of n keys for one pass.
func makeKeyBatches[K comparable](makeKey func(int) K, n int) [][]K {
	return slices.Collect(slices.Chunk(input.GenerateSlice(makeKey, 0, max(minPassLength/4/n, 1)*n), n))
}

// newInsertCase fills new tables, growth included.
func newInsertCase[K comparable, V any](factories []mapFactory[K, V], makeKey func(int) K, n int) harness.Case {
	sets := makeKeyBatches(makeKey, n)
	return newFactoryCase(factories, len(sets)*n, func(m mapFactory[K, V]) harness.Implementation {
		return harness.Implementation{Pass: func() {
			for _, keys := range sets {
				m.createFilled(keys)
			}
		}}
	})
}

// newDeleteCase empties full tables, in an order other than that of insertion.
func newDeleteCase[K comparable, V any](factories []mapFactory[K, V], makeKey func(int) K, n int) harness.Case {
	sets := makeKeyBatches(makeKey, n)
	orders := input.GenerateSlice(func(i int) []K { return input.ShuffleKeys(sets[i]) }, 0, len(sets))
	var adapters []mapAdapter[K, V] // shared, so that one implementation's tables are live at a time
	return newFactoryCase(factories, len(sets)*n, func(m mapFactory[K, V]) harness.Implementation {
		return harness.Implementation{
			Setup: func() {
				adapters = input.GenerateSlice(func(i int) mapAdapter[K, V] { return m.createFilled(sets[i]) }, 0, len(sets))
			},
			Pass: func() {
				for i, s := range adapters {
					s.deleteKeys(orders[i])
				}
			},
		}
	})
}

// newChurnCase deletes the oldest key and inserts a new one, so that the size stays n.
func newChurnCase[K comparable, V any](factories []mapFactory[K, V], makeKey func(int) K, n int) harness.Case {
	ring := input.GenerateSlice(makeKey, 0, n+max(n, minPassLength/4))
	newKeys := slices.Concat(ring[n:], ring[:n])
	return newFactoryCase(factories, len(ring), func(m mapFactory[K, V]) harness.Implementation {
		var value V
		s := m.createFilled(ring[:n])
		return harness.Implementation{Pass: func() { s.replaceKeys(ring, newKeys, value) }}
	})
}
