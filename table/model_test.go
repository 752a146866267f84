package table_test

import (
	"iter"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/selforg-go/selforg/table"
)

// A model is a map, and a list of every entry that was ever inserted, beside the table that must match them.
type model[K comparable] struct {
	subject  container[K]
	clone    func(container[K]) container[K]
	isCustom bool
	getKey   func(int) K
	keyCount int

	indexes     map[K]int // of the live entries
	entries     []testEntry[K]
	deletedKeys map[K]int // the index of each deleted key that Next must know
	isWalking   bool      // First or Next has been called since the last insertion

	cursor      table.Cursor[K, int]
	cursorIndex int // the number of entries that cursor has passed
	hints       [3]table.Hint
}

func (m *model[K]) get(key K) result {
	if i, ok := m.indexes[key]; ok {
		return result{m.entries[i].value, true}
	}
	return result{}
}

func (m *model[K]) set(key K, value int) {
	if i, ok := m.indexes[key]; ok {
		m.entries[i].value = value
		return
	}
	m.indexes[key], m.isWalking = len(m.entries), false
	m.entries = append(m.entries, testEntry[K]{key, value, true})
	clear(m.deletedKeys)
}

func (m *model[K]) remove(key K) bool {
	i, ok := m.indexes[key]
	if ok {
		m.entries[i].isLive = false
		if delete(m.indexes, key); m.isWalking || !m.isCustom {
			m.deletedKeys[key] = i
		}
	}
	return ok
}

// findLive returns the first live entry from start up to end, and the index after it.
func (m *model[K]) findLive(start, end int) (testEntry[K], int) {
	for i := start; i < end; i++ {
		if m.entries[i].isLive {
			return m.entries[i], i + 1
		}
	}
	return testEntry[K]{}, start
}

func (m *model[K]) checkNext(t *rapid.T, key K) {
	expected, expectedStatus := testEntry[K]{}, table.NextUnknownKey
	i, isKnown := m.indexes[key]
	if !isKnown {
		i, isKnown = m.deletedKeys[key]
	}
	if isKnown {
		expected, _ = m.findLive(i+1, len(m.entries))
		if expectedStatus, m.isWalking = table.NextEnd, true; expected.isLive {
			expectedStatus = table.NextFound
		}
	}
	next, value, status := m.subject.FindNext(key)
	requireEqual(t, expectedStatus, status)
	requireEqual(t, expected, newEntry(next, value, status == table.NextFound))
}

// accessKey performs one random operation on a key.
func (m *model[K]) accessKey(t *rapid.T) {
	value := rapid.IntRange(0, 1<<16).Draw(t, "access")
	key, hint := m.getKey(value/16%m.keyCount), &m.hints[value%len(m.hints)]
	if value%5 == 0 {
		hint = table.NewHint([]uint32{0, 1, 7, 8, 15, 40, 1 << 31, math.MaxUint32}[value/5%8])
	}
	expected := m.get(key)
	switch value % 16 {
	case 0, 1:
		requireEqual(t, expected, newResult(m.subject.Get(key)))
	case 2:
		requireEqual(t, expected, newResult(m.subject.Peek(key)))
	case 3, 4:
		requireEqual(t, expected, loadResult(m.subject.GetWithHint(key, hint)))
	case 5:
		m.checkNext(t, key)
	case 6, 7:
		m.subject.Set(key, value)
		m.set(key, value)
	case 8:
		m.subject.SetWithHint(key, value, hint)
		m.set(key, value)
	case 9:
		if !expected.found {
			expected.value = value
		}
		requireEqual(t, expected, newResult(m.subject.GetOrInsert(key, value)))
		m.set(key, expected.value)
	case 10:
		pointer, found := m.subject.GetOrInsertPointer(key)
		requireEqual(t, expected, result{*pointer, found})
		*pointer = value
		m.set(key, value)
	case 11:
		requireEqual(t, value, m.subject.Update(key, func(old int, found bool) int {
			requireEqual(t, expected, result{old, found})
			other := m.getKey(value / 9 % m.keyCount) // a read inside the callback may relink the chain
			requireEqual(t, m.get(other), loadResult(m.subject.GetPointer(other)))
			return value
		}))
		m.set(key, value)
	case 12:
		m.remove(key)
		requireEqual(t, expected, newResult(m.subject.GetAndDelete(key)))
	default:
		requireEqual(t, m.remove(key), m.subject.Delete(key))
	}
}

// runStep performs a burst of accesses or, less often, an operation on the whole table.
func (m *model[K]) runStep(t *rapid.T) {
	switch n := rapid.IntRange(0, 23).Draw(t, "step"); n {
	case 20:
		m.subject.Clear()
		for key := range m.indexes {
			m.remove(key)
		}
	case 21:
		m.subject.Shrink()
	case 22:
		m.subject.Grow(len(m.entries) % (m.keyCount / 2))
	case 23:
		m.subject.DeleteFunc(func(key K, value int) bool { return value%3 == 0 && m.remove(key) })
		return
	default:
		for range n*m.keyCount/60 + 2 {
			m.accessKey(t)
		}
		return
	}
	clear(m.deletedKeys)
}

// checkIteration changes the table in the loop of one of the three iterators.
func (m *model[K]) checkIteration(t *rapid.T) {
	start, end, stepBudget := 0, len(m.entries), 6
	mode := rapid.SampledFrom([]string{"all", "existing", "backward"}).Draw(t, "iterator")
	entries := map[string]iter.Seq2[K, int]{"all": m.subject.All(), "existing": m.subject.IterateExisting(), "backward": m.subject.Backward()}[mode]
	getExpected := func() (expected testEntry[K]) {
		if mode == "backward" {
			for end > 0 && !expected.isLive {
				if end--; m.entries[end].isLive {
					expected = m.entries[end]
				}
			}
			return expected
		}
		if mode == "all" {
			end = len(m.entries)
		}
		expected, start = m.findLive(start, end)
		return expected
	}
	for key, value := range entries {
		if requireEqual(t, getExpected(), newEntry(key, value, true)); value%3 == 0 && stepBudget > 0 {
			stepBudget--
			m.runStep(t)
		}
	}
	requireEqual(t, testEntry[K]{}, getExpected())
}

func (m *model[K]) checkWalk(t *rapid.T) {
	actual := newEntry(m.subject.First())
	m.isWalking = true
	expected, next := m.findLive(0, len(m.entries))
	for requireEqual(t, expected, actual); actual.isLive; requireEqual(t, expected, actual) {
		if actual.value%2 == 0 {
			other := m.getKey(actual.value % m.keyCount)
			requireEqual(t, m.remove(actual.key), m.subject.Delete(actual.key))
			requireEqual(t, m.remove(other), m.subject.Delete(other))
		}
		actual = newEntry(m.subject.Next(actual.key))
		expected, next = m.findLive(next, len(m.entries))
	}
}

func (m *model[K]) checkCursor(t *rapid.T) {
	var expected testEntry[K]
	expected, m.cursorIndex = m.findLive(m.cursorIndex, len(m.entries))
	requireEqual(t, expected, newEntry(m.cursor.Next()))
}

// replaceWithClone clears the original, which must not affect the clone.
func (m *model[K]) replaceWithClone(*rapid.T) {
	original := m.subject
	m.subject, m.isWalking = m.clone(original), false
	m.cursor, m.cursorIndex = m.subject.Cursor(), 0
	original.Clear()
	original.Set(m.getKey(0), -1)
}

func (m model[K]) check(t *rapid.T) {
	rules := []string{"hybrid", "hybrid", "hybrid", "hybrid", "hybrid:0.9:3", "static", "mtf", "transpose", "count", "jump:0.5", "wait:2", "auto"}
	layouts := [][]table.Option{
		nil, nil, nil, nil, {table.WithMoveNew()}, {table.WithBuckets(1)}, {table.WithBuckets(3), table.WithMoveNew()},
		{table.WithMaxLoad(4), table.WithSeed(7)}, {table.WithCapacity(40)},
	}
	options := slices.Clone(layouts[rapid.IntRange(0, len(layouts)-1).Draw(t, "layout")])
	m.subject.Configure(append(options, withRule(rapid.SampledFrom(rules).Draw(t, "rule")))...)
	m.keyCount = rapid.SampledFrom([]int{3, 8, 12, 90, 250}).Draw(t, "keyCount")
	m.indexes, m.deletedKeys, m.cursor = map[K]int{}, map[K]int{}, m.subject.Cursor()
	t.Repeat(map[string]func(*rapid.T){
		"step": m.runStep, "second step": m.runStep, "third step": m.runStep,
		"iterate": m.checkIteration, "walk": m.checkWalk, "cursor": m.checkCursor, "clone": m.replaceWithClone,
		"": func(t *rapid.T) {
			requireEqual(t, len(m.indexes), m.subject.Len())
			require.NoError(t, m.subject.CheckInvariants())
		},
	})
}

func newTableProperty[K comparable](getKey func(int) K) func(*rapid.T) {
	clone := func(subject container[K]) container[K] { return subject.(*table.Table[K, int]).Clone() }
	return func(t *rapid.T) { model[K]{subject: new(table.Table[K, int]), clone: clone, getKey: getKey}.check(t) }
}

// getStringKey returns the empty string, strings that differ only in length or in one byte,
// and strings of 16 bytes whose last byte is that of a tag.
func getStringKey(i int) string {
	if i%7 == 6 {
		return strings.Repeat("\x00", 14) + string([]byte{byte(i / 7 / 16), 0xf0 + byte(i/7%16)})
	}
	return strings.Repeat("\x00", i/3*i/60) + []string{"", "a", "b"}[i%3] + strings.Repeat("\x00", i/3)
}

// getInterfaceKey returns keys that hash/maphash cannot tell apart under any seed.
func getInterfaceKey(i int) any {
	type box struct{ content any }
	n := i / 8
	return []any{n, int64(n), uint64(n), float64(n), getStringKey(n), box{int64(n)}, box{uint64(n)}, [1]int{n}}[i%8]
}

func TestTableMatchesModel(t *testing.T) {
	type padded struct {
		small int8
		name  string
	}
	for name, property := range map[string]func(*rapid.T){
		"string":    newTableProperty(getStringKey),
		"int":       newTableProperty(func(i int) int { return i }),
		"array":     newTableProperty(func(i int) [2]int64 { return [2]int64{1, int64(i)} }),
		"struct":    newTableProperty(func(i int) padded { return padded{int8(i % 2), getStringKey(i / 2)} }),
		"float":     newTableProperty(func(i int) float64 { return math.Sqrt(float64(i)) }),
		"interface": newTableProperty(getInterfaceKey),
	} {
		t.Run(name, rapid.MakeCheck(property))
	}
}

func TestCustomMatchesModel(t *testing.T) {
	clone := func(subject container[string]) container[string] { return subject.(*table.Custom[string, int]).Clone() }
	for name, hash := range map[string]func(string) uint64{
		"constant hash": func(string) uint64 { return 7 },
		"weak hash":     func(key string) uint64 { return uint64(len(key)) },
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			subject := table.NewCustom[string, int](hash, func(a, b string) bool { return a == b })
			model[string]{subject: subject, clone: clone, isCustom: true, getKey: getStringKey}.check(t)
		}))
	}
}

func FuzzTable(f *testing.F) {
	for seed := range 4 {
		input := make([]byte, 1<<14)
		for i := range input {
			input[i] = byte(i*i*(2*seed+3)>>4 + i)
		}
		f.Add(input)
	}
	f.Fuzz(rapid.MakeFuzz(newTableProperty(getStringKey)))
}
