package docs_test

import (
	"errors"
	"fmt"
	"hash/maphash"

	"github.com/selforg-go/selforg/table"
)

// The examples in this file are the Go blocks of interpreter.md.

type instruction struct {
	name string
	hint table.Hint
}

type object struct{ fields table.Table[string, any] }

func getField(o *object, operand *instruction) any {
	if value := o.fields.GetWithHint(operand.name, &operand.hint); value != nil {
		return *value
	}
	return nil
}

func setField(o *object, operand *instruction, value any) {
	o.fields.SetWithHint(operand.name, value, &operand.hint)
}

func Example_fields() {
	var first, second object
	operand := &instruction{name: "x"}
	setField(&first, operand, 1)
	fmt.Println(getField(&first, operand), getField(&second, operand))
	// Output: 1 <nil>
}

var hashSeed = maphash.MakeSeed()

func hashValue(value any) (uint64, error) {
	if _, isList := value.([]any); isList {
		return 0, errors.New("unhashable type: list")
	}
	return maphash.Comparable(hashSeed, value), nil
}

func areValuesEqual(a, b any) (bool, error) { return a == b, nil }

func setItem(dictionary *table.Custom[any, any], key, value any) error {
	hash, err := hashValue(key)
	if err != nil {
		return err
	}
	return dictionary.SetWithHash(key, value, hash, areValuesEqual)
}

func Example_fallibleHash() {
	var dictionary table.Custom[any, any]
	fmt.Println(setItem(&dictionary, "a", 1), setItem(&dictionary, []any{}, 2), dictionary.Len())
	// Output: <nil> unhashable type: list 1
}

func Example_iterateExisting() {
	var array table.Table[int, int]
	array.Set(1, 10)
	for key := range array.IterateExisting() {
		array.GetOrInsertPointer(key + 1) // in awk, reading a[k+1] inserts it
	}
	fmt.Println(array)
	// Output: map[1:10 2:0]
}

func getNextEntry(t *table.Table[any, any], key any) (nextKey, value any, err error) {
	if key == nil {
		nextKey, value, _ = t.First()
		return nextKey, value, nil
	}
	nextKey, value, status := t.FindNext(key)
	if status == table.NextUnknownKey {
		return nil, nil, errors.New("invalid key to 'next'")
	}
	return nextKey, value, nil // both nil after the last entry
}

func Example_next() {
	var t table.Table[any, any]
	t.Set("a", 1)
	for _, key := range []any{nil, "a", "b"} {
		fmt.Println(getNextEntry(&t, key))
	}
	// Output:
	// a 1 <nil>
	// <nil> <nil> <nil>
	// <nil> <nil> invalid key to 'next'
}
