package table_test

import (
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"log/slog"
	"maps"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table"
)

type codec struct {
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
}

func forEachCodec(t *testing.T, test func(t *testing.T, c codec)) {
	t.Run("v1", func(t *testing.T) { test(t, codec{jsonv1.Marshal, jsonv1.Unmarshal}) })
	t.Run("v2", func(t *testing.T) {
		test(t, codec{func(v any) ([]byte, error) { return json.Marshal(v) }, func(b []byte, v any) error { return json.Unmarshal(b, v) }})
	})
}

type document struct {
	Table      stringTable
	Pointer    *stringTable
	Custom     table.CustomOf[string, int, caseInsensitive]
	Concurrent table.Concurrent[string, int]
}

func TestJSONKeepsEntriesAndOrder(t *testing.T) {
	var members []string
	for i := range 20 {
		members = append(members, fmt.Sprintf(`"k%d":%d`, 20-i, i))
	}
	forEachCodec(t, func(t *testing.T, c codec) {
		for _, count := range []int{0, 3, 20} {
			text := fmt.Sprintf(`{"Table":{%[1]s},"Pointer":{%[1]s},"Custom":{%[1]s},"Concurrent":{"a":1}}`, strings.Join(members[:count], ","))
			var decoded document
			require.NoError(t, c.unmarshal([]byte(text), &decoded))
			for _, value := range []any{decoded, &decoded} {
				encoded, err := c.marshal(value)
				require.NoError(t, err)
				assert.Equal(t, text, string(encoded))
			}
			require.NoError(t, c.unmarshal([]byte(`{"Table":null,"Custom":null,"Concurrent":null}`), &decoded))
			assert.Zero(t, decoded.Table.Len()+decoded.Custom.Len()+decoded.Concurrent.Len())
		}
	})
}

// checkJSONMatchesMap encodes a table and a map of one entry, and decodes the texts into both.
func checkJSONMatchesMap[K comparable](t *testing.T, key K, texts ...string) {
	forEachCodec(t, func(t *testing.T, c codec) {
		builtin := map[K]int{key: 1}
		expected, expectedErr := c.marshal(builtin)
		actual, err := c.marshal(table.Collect(maps.All(builtin)))
		if assert.Equal(t, expectedErr != nil, err != nil, "%#v: %v, %v", key, expectedErr, err); err == nil {
			assert.Equal(t, string(expected), string(actual))
		}
		for _, text := range append(texts, string(expected), `[1]`, `{"1":"x"}`, `{"1":1`) {
			decoded, subject := map[K]int{}, table.New[K, int]()
			expectedErr, err := c.unmarshal([]byte(text), &decoded), c.unmarshal([]byte(text), subject)
			if assert.Equal(t, expectedErr != nil, err != nil, "%T %s: %v, %v", key, text, expectedErr, err); err == nil {
				assert.Equal(t, decoded, maps.Collect(subject.All()))
			}
		}
	})
}

type upperCaseKey string

func (k upperCaseKey) MarshalText() ([]byte, error) { return []byte(strings.ToUpper(string(k))), nil }

func TestJSONKeysFollowTheRulesOfAMap(t *testing.T) {
	checkJSONMatchesMap(t, "<é>", `{"a":1,"a":2}`)
	checkJSONMatchesMap(t, "\xff")
	checkJSONMatchesMap(t, -7, `{"x":1}`, `{"1.5":1}`, `{"0":1,"-0":2}`)
	checkJSONMatchesMap(t, 1.5, `{"2":1}`)
	checkJSONMatchesMap(t, upperCaseKey("a"))
	checkJSONMatchesMap(t, netip.MustParseAddr("::1"), `{"x":1}`)
	checkJSONMatchesMap(t, [2]int64{1, 2}, `{"x":1}`)
	checkJSONMatchesMap[any](t, "a", `{"x":1}`)
}

func TestJSONHonorsOptionsAndReportsErrors(t *testing.T) {
	numbers := table.Collect(slices.All([]int{5, 6}))
	encoded, err := json.Marshal(numbers, jsontext.WithIndent(" "), json.StringifyNumbers(true))
	require.NoError(t, err)
	assert.Equal(t, "{\n \"0\": \"5\",\n \"1\": \"6\"\n}", string(encoded)) //nolint:testifylint // the white space is under test
	encoded, err = numbers.MarshalJSON()
	require.NoError(t, err)
	require.NoError(t, numbers.UnmarshalJSON(encoded))
	assert.Equal(t, "map[0:5 1:6]", fmt.Sprint(numbers))

	forEachCodec(t, func(t *testing.T, c codec) {
		var boxes table.Table[string, any]
		boxes.Set("a", func() {})
		_, err := c.marshal(boxes)
		require.Error(t, err)
		boxes.Set("a", &boxes)
		_, err = c.marshal(boxes)
		require.Error(t, err, "a cycle")
		boxes.Freeze()
		require.ErrorContains(t, c.unmarshal([]byte(`{"b":1}`), &boxes), "frozen")
		require.ErrorContains(t, c.unmarshal([]byte(`{"b":1}`), new(table.Custom[string, int])), "NewCustom")
	})
}

func TestFormatPrintsAsAMapInInsertionOrder(t *testing.T) {
	forEachContainer(t, func(t *testing.T, subject container[string]) {
		subject.Set("pear", 2)
		subject.Set("fig", 1)
		assert.Equal(t, "map[pear:2 fig:1] map[70656172:2 666967:1]", fmt.Sprintf("%v %x", subject, subject))
		assert.Contains(t, fmt.Sprintf("%#v", subject), `]{"pear":2, "fig":1}`)
		var text, object strings.Builder
		slog.New(slog.NewTextHandler(&text, nil)).Info("", "stock", subject)
		slog.New(slog.NewJSONHandler(&object, nil)).Info("", "stock", subject)
		assert.Contains(t, text.String(), `stock="map[pear:2 fig:1]"`)
		assert.Contains(t, object.String(), `"stock":{"pear":2,"fig":1}`)
	})
	var d document
	d.Table.Set("a", 1)
	d.Concurrent.Store("b", 2)
	assert.Equal(t, "{map[a:1] <nil> map[] map[b:2]}", fmt.Sprint(d))

	builtin := map[string]any{"a": &struct{ n int }{1}}
	assert.Equal(t, fmt.Sprint(builtin), fmt.Sprint(table.Collect(maps.All(builtin))), "a pointer prints as an address")
}

func TestEqualIgnoresOrderAndCounters(t *testing.T) {
	for _, count := range []int{1, 3, 20} {
		var a, b document
		a.Pointer, b.Pointer = table.New[string, int](), table.New[string, int](table.WithCapacity(100))
		for i := range count {
			for d, n := range map[*document]int{&a: i, &b: count - 1 - i} {
				key := fmt.Sprint("key", n)
				d.Table.Set(key, n)
				d.Pointer.Set(key, n)
				d.Custom.Set(key, n)
				d.Concurrent.Store(key, n)
			}
		}
		a.Table.Get("key0")
		assert.Empty(t, cmp.Diff(a, b))
		for _, set := range []func(string, int){b.Table.Set, b.Pointer.Set, b.Custom.Set, b.Concurrent.Store} {
			set("key0", -1)
			assert.False(t, cmp.Equal(&a, &b))
			set("key0", 0)
		}
		b.Table.Set("extra", 0)
		assert.False(t, a.Table.Equal(b.Table))
		assert.False(t, cmp.Equal(a.Pointer, (*stringTable)(nil)))
	}
	assert.True(t, table.EqualFunc(nil, new(stringTable), func(a, b int) bool { return a == b }))

	var first, second table.Table[string, any]
	inner, _ := newFilledTable(3)
	first.Set("inner", inner.Clone())
	second.Set("inner", inner)
	inner.Get("key2")
	assert.True(t, first.Equal(second), "a nested table is compared by its entries")
}

func TestDeepEqualNeverCallsDifferentTablesEqual(t *testing.T) {
	for count := 1; count <= 20; count++ {
		for changed := range count {
			var reference, otherValue, otherKey stringTable
			for i := range count {
				key, value := getCollidingKey(i*256), i // the keys have one hash and one first byte
				reference.Set(key, value)
				if i != changed {
					otherValue.Set(key, value)
					otherKey.Set(key, value)
				} else {
					otherValue.Set(key, -1)
					otherKey.Set(getCollidingKey(100*256), value)
				}
			}
			assert.False(t, reflect.DeepEqual(reference, otherValue), "entry %d of %d", changed, count)
			assert.False(t, reflect.DeepEqual(reference, otherKey), "entry %d of %d", changed, count)
		}
	}
}

func TestEqualHandlesTablesThatContainThemselves(t *testing.T) {
	var a, b table.Table[string, any]
	a.Set("self", &a)
	b.Set("self", &b)
	assert.True(t, a.Equal(b))
	a.Set("x", 1)
	b.Set("x", 2)
	assert.False(t, a.Equal(b))
}

func TestJSONV1ContinuesAfterATypeErrorAsAMapDoes(t *testing.T) {
	const text = `{"a":1,"b":"x","c":[2],"d":3}`
	var subject stringTable
	builtin := map[string]int{}
	require.Error(t, jsonv1.Unmarshal([]byte(text), &builtin))
	require.Error(t, jsonv1.Unmarshal([]byte(text), &subject))
	assert.Equal(t, builtin, maps.Collect(subject.All()))
}
