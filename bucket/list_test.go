package bucket_test

import (
	"flag"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/internal/seeded"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.steps", "120"); err != nil {
		panic(err)
	}
	seeded.Main(m)
}

type record struct {
	key, value int
	hits       int
	serial     int // tells a record from a later one with its key
}

// A model is a list as a plain slice, beside the List that must match it.
type model struct {
	list    *bucket.List[int, int]
	options bucket.ListOptions
	records []record
	monitor adapt.Monitor
	cost    int
	serial  int
}

func (m *model) findIndex(key int) int {
	return slices.IndexFunc(m.records, func(r record) bool { return r.key == key })
}

func (m *model) add(key, value int) int {
	m.serial++
	m.records = append(m.records, record{key: key, value: value, serial: m.serial})
	return len(m.records) - 1
}

// move applies the rule to the record at index i, without the help of adapt.
func (m *model) move(i int) {
	m.records[i].hits++
	moved, to := m.records[i], 0
	isTransposing := m.monitor.Accesses >= 20 && 5*m.monitor.Entries <= 2*m.monitor.Accesses
	switch rule := m.options.Rule.String(); {
	case rule == "static", rule == "wait:2" && moved.hits%2 == 1:
		to = i
	case rule == "transpose", rule == "hybrid:0.4:20" && isTransposing:
		to = max(0, i-1)
	case rule == "count":
		for to = i; to > 0 && m.records[to-1].hits < moved.hits; {
			to--
		}
	}
	m.records = slices.Insert(slices.Delete(m.records, i, i+1), to, moved)
}

// access returns the value that key had, if any, and enters an absent key if asked.
func (m *model) access(key, value int, enter bool) (int, bool) {
	m.monitor.Accesses++
	if i := m.findIndex(key); i >= 0 {
		m.cost, value = i+1, m.records[i].value
		m.move(i)
		return value, true
	}
	if enter {
		m.monitor.Entries++
		if i := m.add(key, value); m.options.MoveNew {
			m.move(i)
		}
	}
	m.cost = len(m.records)
	return value, false
}

// step makes one random call on both lists, and compares the results.
func (m *model) step(t *rapid.T) {
	key, value := rapid.IntRange(0, 24).Draw(t, "key"), m.serial+m.cost+1
	i := m.findIndex(key)
	switch rapid.SampledFrom([]string{"insert", "findOrInsert", "delete", "find", "peek", "preload"}).Draw(t, "call") {
	case "insert":
		m.access(key, value, true)
		m.records[m.findIndex(key)].value = value
		require.Equal(t, i < 0, m.list.Insert(key, value))
	case "findOrInsert":
		require.Equal(t, newResult(m.access(key, value, true)), newResult(m.list.FindOrInsert(key, value)))
	case "delete":
		m.records = slices.DeleteFunc(m.records, func(r record) bool { return r.key == key })
		require.Equal(t, i >= 0, m.list.Delete(key))
	case "find":
		require.Equal(t, newResult(m.access(key, 0, false)), newResult(m.list.Find(key)))
	case "peek":
		expected := result{}
		if i >= 0 {
			expected = result{m.records[i].value, true}
		}
		require.Equal(t, expected, newResult(m.list.Peek(key)))
	case "preload":
		if i < 0 {
			m.monitor.Entries++ // α is distinct / t, as in Kim's definition
			i = m.add(key, value)
		}
		m.records[i].value = value
		m.list.Preload(key, value)
	}
}

type result struct {
	value int
	found bool
}

func newResult(value int, found bool) result { return result{value, found} }

func (m *model) clearRarely(t *rapid.T) {
	if rapid.IntRange(0, 40).Draw(t, "clear") == 20 {
		m.list.Clear()
		m.records, m.monitor, m.cost = nil, adapt.Monitor{}, 0
	}
}

// swapForClone goes on with a clone, and spoils the original.
func (m *model) swapForClone(*rapid.T) {
	original := m.list
	m.list = original.Clone()
	original.Clear()
	original.Insert(-1, -1)
}

// rangeAndMutate expects the records that were there at first and still are.
func (m *model) rangeAndMutate(t *rapid.T) {
	pending := slices.Clone(m.records)
	gone := func(r record) bool {
		i := m.findIndex(r.key)
		return i < 0 || m.records[i].serial != r.serial
	}
	for key, value := range m.list.All() {
		require.NotEmpty(t, pending)
		require.Equal(t, [2]int{pending[0].key, m.records[m.findIndex(key)].value}, [2]int{key, value})
		m.step(t)
		m.clearRarely(t)
		pending = slices.DeleteFunc(pending[1:], gone)
	}
	require.Empty(t, pending)
}

func (m *model) check(t *rapid.T) {
	var expected, got [][2]int
	for _, r := range m.records {
		expected = append(expected, [2]int{r.key, r.value})
	}
	for key, value := range m.list.All() {
		got = append(got, [2]int{key, value})
	}
	require.Equal(t, expected, got)
	require.Equal(t, len(expected), m.list.Len())
	require.Equal(t, m.cost, m.list.Cost())
	require.Equal(t, m.monitor, m.list.Monitor())
}

func TestListMatchesASlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rule := rapid.SampledFrom([]string{"count", "hybrid:0.4:20", "wait:2", "mtf", "transpose", "static"}).Draw(t, "rule")
		options := bucket.ListOptions{Rule: adapt.MustParse(rule), MoveNew: rapid.Bool().Draw(t, "moveNew")}
		m := model{list: bucket.NewList[int, int](options), options: options}
		t.Repeat(map[string]func(*rapid.T){
			"": m.check, "call": m.step, "clear": m.clearRarely, "clone": m.swapForClone, "range": m.rangeAndMutate,
		})
	})
}

func TestZeroListIsEmpty(t *testing.T) {
	var list bucket.List[string, int]
	list.Clear()
	assert.Equal(t, result{}, newResult(list.Peek("a")))
	assert.Empty(t, slices.Collect(list.Clone().Keys()))
	assert.Zero(t, list.Alpha())
	assert.Equal(t, "hybrid", list.Rule().String())
	assert.False(t, list.Delete("a"))
	assert.Equal(t, result{}, newResult(list.Find("a")))
	assert.Equal(t, uint64(1), list.Accesses())
}

func TestKeysCompareAsInAMap(t *testing.T) {
	var list bucket.List[float64, int]
	assert.True(t, list.Insert(0, 1))
	assert.False(t, list.Insert(math.Copysign(0, -1), 2))
	assert.True(t, list.Insert(math.NaN(), 3))
	assert.True(t, list.Insert(math.NaN(), 4))
	assert.Len(t, slices.Collect(list.Keys()), 3)
}

func TestCloneAndClearCarryTheRulesState(t *testing.T) {
	run := func(list *bucket.List[int, int]) (costs []int) {
		for i := range 500 {
			costs = append(costs, list.Access(i*i%41))
		}
		return costs
	}
	for _, rule := range []string{"auto", "rfc", "jump:0.5", "in-a-row:2"} {
		list := bucket.NewList[int, int](bucket.ListOptions{Rule: adapt.MustParse(rule).WithSeed(3)})
		fresh := run(list)
		clone := list.Clone()
		assert.Equal(t, run(list), run(clone), rule)
		list.Clear()
		assert.Equal(t, fresh, run(list), rule)
	}
}

func TestHitsDoNotAllocate(t *testing.T) {
	for _, rule := range []string{"hybrid", "count", "auto"} {
		list := bucket.NewList[string, int](bucket.ListOptions{Rule: adapt.MustParse(rule)})
		assert.Zero(t, testing.AllocsPerRun(10, func() { list.Access("a"); list.Access("b") }), rule)
	}
}
