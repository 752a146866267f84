package main

import (
	jsonv1 "encoding/json"
	jsonv2 "encoding/json/v2"
	"hash/maphash"
	"slices"

	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table"
)

func newOperationSuite(source input.Source) harness.Suite {
	marshalV2 := func(value any) ([]byte, error) { return jsonv2.Marshal(value) }
	unmarshalV2 := func(data []byte, value any) error { return jsonv2.Unmarshal(data, value) }
	return harness.Suite{
		Name: "operations", Description: "further operations on the first stream, each against its equivalent with a map",
		Peers: []string{"map"}, Rows: slices.Values([]harness.Row{
			newStreamRow("get-pointer", source, newGetPointerCase),
			newStreamRow("get-or-insert-pointer", source, newGetOrInsertPointerCase),
			newStreamRow("get-and-delete", source, newGetAndDeleteCase),
			newStreamRow("iterate-existing", source, newIterateExistingCase),
			newStreamRow("backward", source, newBackwardCase),
			newStreamRow("next", source, newNextCase),
			newStreamRow("custom-get", source, newCustomGetCase),
			newEncodeRow("json-encode", source, jsonv1.Marshal),
			newDecodeRow("json-decode", source, jsonv1.Unmarshal),
			newEncodeRow("json-v2-encode", source, marshalV2),
			newDecodeRow("json-v2-decode", source, unmarshalV2),
		}),
	}
}

func newGetPointerCase(s input.Stream) harness.Case {
	return newReadCase(s, func(t *table.Table[string, int], accesses []string) (sum int) {
		for _, key := range accesses {
			if value := t.GetPointer(key); value != nil {
				sum += *value
			}
		}
		return sum
	})
}

func newGetOrInsertPointerCase(s input.Stream) harness.Case {
	return newMapComparison(len(s.Lexed), func() int { return countWithPointer(s.Lexed) }, func() int { return countWithMap(s.Lexed) })
}

// newGetAndDeleteCase empties a full container in random order. Refilling it is not timed.
func newGetAndDeleteCase(s input.Stream) harness.Case {
	var (
		t *table.Table[string, int]
		m map[string]int
	)
	refillTable := func() { t = fillTable(table.New[string, int](), s.Keys) }
	refillMap := func() { m = buildMap(s.Keys) }
	refillTable()
	refillMap()
	order := input.ShuffleKeys(s.Keys)
	benchmark := newMapComparison(len(order), func() (sum int) {
		for _, key := range order {
			value, _ := t.GetAndDelete(key)
			sum += value
		}
		return sum + t.Len()
	}, func() (sum int) {
		for _, key := range order {
			sum += m[key]
			delete(m, key)
		}
		return sum + len(m)
	})
	benchmark.Implementations[0].Setup, benchmark.Implementations[1].Setup = refillTable, refillMap
	return benchmark
}

// newIterateExistingCase compares with a plain range, although that may yield inserted entries.
func newIterateExistingCase(s input.Stream) harness.Case {
	t, m := fillTable(table.New[string, int](), s.Keys), buildMap(s.Keys)
	return newMapComparison(len(s.Keys), func() (sum int) {
		for key, value := range t.IterateExisting() {
			sum += len(key) + value
		}
		return sum
	}, func() int { return sumMapEntries(m) })
}

// newBackwardCase compares with a map and a slice of its keys in insertion order.
func newBackwardCase(s input.Stream) harness.Case {
	t, m := fillTable(table.New[string, int](), s.Keys), buildMap(s.Keys)
	return newMapComparison(len(s.Keys), func() (sum int) {
		for key, value := range t.Backward() {
			sum += len(key) + value
		}
		return sum
	}, func() (sum int) {
		for _, key := range slices.Backward(s.Keys) {
			sum += len(key) + m[key]
		}
		return sum
	})
}

// newNextCase compares with slices of the keys and values, and a map from each key to its index.
func newNextCase(s input.Stream) harness.Case {
	t, indexes := fillTable(table.New[string, int](), s.Keys), buildMap(s.Keys)
	values := slices.Collect(t.Values())
	return newMapComparison(len(s.Keys), func() (sum int) {
		for key, value, ok := t.First(); ok; key, value, ok = t.Next(key) {
			sum += len(key) + value
		}
		return sum
	}, func() (sum int) {
		for i := 0; i < len(s.Keys); i = indexes[s.Keys[i]] + 1 {
			sum += len(s.Keys[i]) + values[i]
		}
		return sum
	})
}

func newCustomGetCase(s input.Stream) harness.Case {
	seed := maphash.MakeSeed()
	t := table.NewCustom[string, int](func(key string) uint64 { return maphash.String(seed, key) }, func(a, b string) bool { return a == b })
	for i, key := range s.Keys {
		t.Set(key, i)
	}
	return newCheckedCase(len(s.Lexed), variant{"selforg", func() (sum int) {
		for _, key := range s.Lexed {
			value, _ := t.Get(key)
			sum += value
		}
		return sum
	}}, newMapSumVariant(s.Keys, s.Lexed))
}

func newEncodeRow(name string, source input.Source, marshal func(any) ([]byte, error)) harness.Row {
	return newStreamRow(name, source, func(s input.Stream) harness.Case {
		t, m := fillTable(table.New[string, int](), s.Keys), buildMap(s.Keys)
		return newMapComparison(len(s.Keys), func() int { return len(unwrapResult(marshal(t))) }, func() int { return len(unwrapResult(marshal(m))) })
	})
}

func newDecodeRow(name string, source input.Source, unmarshal func([]byte, any) error) harness.Row {
	return newStreamRow(name, source, func(s input.Stream) harness.Case {
		data := unwrapResult(jsonv1.Marshal(buildMap(s.Keys)))
		return newMapComparison(len(s.Keys), func() int {
			var t table.Table[string, int]
			exitOnError(unmarshal(data, &t))
			return t.Len()
		}, func() int {
			var m map[string]int
			exitOnError(unmarshal(data, &m))
			return len(m)
		})
	})
}
