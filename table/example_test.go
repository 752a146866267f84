package table_test

import (
	"fmt"
	"hash/maphash"
	"strings"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/table"
)

func Example() {
	var counts table.Table[string, int]
	for word := range strings.FieldsSeq("to be or not to be") {
		counts.Update(word, func(n int, _ bool) int { return n + 1 })
	}
	for word, n := range counts.All() {
		fmt.Println(word, n)
	}
	// Output:
	// to 2
	// be 2
	// or 1
	// not 1
}

func ExampleNew() {
	t := table.New[string, int](table.WithRule(adapt.MustParse("mtf")), table.WithBuckets(1))
	t.Set("a", 1)
	t.Set("b", 2)
	t.Get("b")
	fmt.Println(t.Chain(0), t.Stats().Accesses)
	// Output: [b a] 3
}

func ExampleTable_Next() {
	var t table.Table[string, int]
	t.Set("a", 1)
	t.Set("b", 2)
	for key, value, ok := t.First(); ok; key, value, ok = t.Next(key) {
		fmt.Println(key, value)
		t.Delete(key)
	}
	// Output:
	// a 1
	// b 2
}

type caseInsensitive struct{}

func (caseInsensitive) Hash(h *maphash.Hash, key string) { _, _ = h.WriteString(strings.ToLower(key)) }

func (caseInsensitive) Equal(a, b string) bool {
	return strings.ToLower(a) == strings.ToLower(b) //nolint:staticcheck // EqualFold would not agree with Hash
}

func ExampleCustomOf() {
	var headers table.CustomOf[string, string, caseInsensitive]
	headers.Set("Content-Type", "text/plain")
	fmt.Println(headers.Get("content-type"))
	// Output: text/plain true
}

func ExampleTable_GetWithHint() {
	var object table.Table[string, int]
	object.Set("x", 1)
	object.Set("y", 2)

	var hint table.Hint // one per instruction or syntax node
	if y := object.GetWithHint("y", &hint); y != nil {
		object.SetWithHint("y", *y+1, &hint)
	}
	fmt.Println(object)
	// Output: map[x:1 y:3]
}

func ExampleConcurrent() {
	var hits table.Concurrent[string, int]
	hits.Compute("/", func(n int, _ bool) (int, table.Action) { return n + 1, table.Replace })
	fmt.Println(hits.Load("/"))
	// Output: 1 true
}
