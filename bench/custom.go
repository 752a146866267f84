package main

import (
	"runtime"
	"slices"

	"go.starlark.net/starlark"

	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table"
)

const dictionarySize = 5

type customDictionary = table.Custom[starlark.Value, starlark.Value]

func newCustomSuite() harness.Suite {
	return harness.Suite{
		Name: "custom", Description: "creating, filling and reading once 2,000 heap-allocated Custom tables of 5 starlark.Value strings; per table",
		Peers: []string{"starlark.Dict"}, Rows: slices.Values([]harness.Row{
			newCustomRow("with-hash", fillAndReadWithHash),
			newCustomRow("new-custom", fillAndReadNewCustom),
		}),
	}
}

func newCustomRow(name string, fillAndRead func(keys []starlark.Value) (*customDictionary, int)) harness.Row {
	return harness.Row{Name: name, Case: func() harness.Case {
		keySets := makeKeySets(func(i int) starlark.Value { return starlark.String(input.MakeName(i)) }, dictionarySize, dictionarySize)
		return newCheckedCase(len(keySets),
			newDictionaryVariant("selforg", keySets, fillAndRead),
			newDictionaryVariant("starlark.Dict", keySets, fillAndReadDict))
	}}
}

// newDictionaryVariant calls fillAndRead per key set. That function maps each key to itself, reads
// each value, and returns the dictionary and the total length of the values.
func newDictionaryVariant[D any](name string, keySets [][]starlark.Value, fillAndRead func([]starlark.Value) (*D, int)) variant {
	return variant{name, func() (sum int) {
		dictionaries := make([]*D, len(keySets))
		for i, keys := range keySets {
			dictionary, length := fillAndRead(keys)
			dictionaries[i], sum = dictionary, sum+length
		}
		runtime.KeepAlive(dictionaries)
		return sum
	}}
}

func setFallible(dictionary *customDictionary, key, value starlark.Value) error {
	hash, err := key.Hash()
	if err != nil {
		return err
	}
	return dictionary.SetWithHash(key, value, uint64(hash), starlark.Equal)
}

func getFallible(dictionary *customDictionary, key starlark.Value) (*starlark.Value, error) {
	hash, err := key.Hash()
	if err != nil {
		return nil, err
	}
	return dictionary.GetWithHash(key, uint64(hash), starlark.Equal)
}

func fillAndReadWithHash(keys []starlark.Value) (dictionary *customDictionary, length int) {
	dictionary = new(customDictionary)
	for _, key := range keys {
		exitOnError(setFallible(dictionary, key, key))
	}
	for _, key := range keys {
		value, err := getFallible(dictionary, key)
		exitOnError(err)
		length += len((*value).(starlark.String))
	}
	return dictionary, length
}

func hashStarlarkValue(key starlark.Value) uint64 { return uint64(unwrapResult(key.Hash())) }

func areStarlarkValuesEqual(a, b starlark.Value) bool { return unwrapResult(starlark.Equal(a, b)) }

func fillAndReadNewCustom(keys []starlark.Value) (dictionary *customDictionary, length int) {
	dictionary = table.NewCustom[starlark.Value, starlark.Value](hashStarlarkValue, areStarlarkValuesEqual)
	for _, key := range keys {
		dictionary.Set(key, key)
	}
	for _, key := range keys {
		value, _ := dictionary.Get(key)
		length += len(value.(starlark.String))
	}
	return dictionary, length
}

func fillAndReadDict(keys []starlark.Value) (dictionary *starlark.Dict, length int) {
	dictionary = new(starlark.Dict)
	for _, key := range keys {
		exitOnError(dictionary.SetKey(key, key))
	}
	for _, key := range keys {
		value, _, err := dictionary.Get(key)
		exitOnError(err)
		length += len(value.(starlark.String))
	}
	return dictionary, length
}
