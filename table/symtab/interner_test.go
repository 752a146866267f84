package symtab_test

import (
	"encoding/binary"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/seeded"
	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/symtab"
)

func TestMain(m *testing.M) { seeded.Main(m) }

type interner interface {
	Intern(string) symtab.Symbol
	InternBytes([]byte) symtab.Symbol
	Lookup(string) (symtab.Symbol, bool)
	Name(symtab.Symbol) string
	Len() int
}

func newInterners() map[string]interner {
	return map[string]interner{
		"zero":       new(symtab.Interner),
		"count":      symtab.NewInterner(table.WithRule(adapt.MustParse("count")), table.WithBuckets(3)),
		"concurrent": new(symtab.ConcurrentInterner),
	}
}

func TestInternerMatchesAMap(t *testing.T) {
	name := rapid.Custom(func(t *rapid.T) string {
		unit := rapid.SampledFrom([]string{"\x00", "a", "\xff", "ab"}).Draw(t, "unit")
		length := rapid.OneOf(rapid.IntRange(0, 40), rapid.IntRange(200, 20_000)).Draw(t, "length")
		return strings.Repeat(unit, length)
	})
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfN(name, 30, 150).Draw(t, "names")
		for _, in := range newInterners() {
			expected := map[string]symtab.Symbol{}
			for _, name := range names {
				symbol, known := in.Lookup(name)
				require.Equal(t, expected[name], symbol)
				if _, seen := expected[name]; !seen {
					require.False(t, known)
					expected[name] = symtab.Symbol(len(expected))
				}
				require.Equal(t, expected[name], in.InternBytes([]byte(name)))
				require.Equal(t, expected[name], in.Intern(name))
			}
			require.Equal(t, len(expected), in.Len())
			for name, symbol := range expected {
				require.Equal(t, name, in.Name(symbol))
			}
		}
	})
}

func TestNamesStayValidAndSourcesAreReleased(t *testing.T) {
	for kind, in := range newInterners() {
		source := new([1 << 16]byte)
		copy(source[:], "short a_name_that_is_too_long_to_pack")
		short, long := in.Name(in.InternBytes(source[:5])), in.Name(in.InternBytes(source[6:37]))
		clear(source[:])
		weakSource := weak.Make(source)
		for i := range 3000 {
			in.Intern(fmt.Sprintf("%0*d", i%30, i))
		}
		runtime.GC()
		assert.Nil(t, weakSource.Value(), kind)
		assert.Equal(t, "short a_name_that_is_too_long_to_pack", short+" "+long, kind)
		assert.PanicsWithValue(t, "symtab: no Symbol 3002 in an interner of 3002 names", func() { in.Name(3002) })
	}
}

func TestKnownNamesAllocateNothing(t *testing.T) {
	var in symtab.Interner
	var shared symtab.ConcurrentInterner
	name := make([]byte, 40)
	assert.Zero(t, testing.AllocsPerRun(10, func() { // the first run, which interns, is not counted
		in.Name(in.InternBytes(name[:3]))
		in.Name(in.InternBytes(name))
		shared.Name(shared.InternBytes(name))
	}))
}

func TestInternerSurvivesChosenKeys(t *testing.T) {
	in := symtab.NewInterner(table.WithSeed(1))
	in.Intern("short")
	name := make([]byte, 128)
	for k := range uint64(20_000) { // these collide under XXH64
		binary.LittleEndian.PutUint64(name, 1+k*0x0BA79078168D4BAF)
		binary.LittleEndian.PutUint64(name[32:], 2+k*0x9C90005B80000000)
		in.InternBytes(name)
	}
	assert.Less(t, len(in.Stats().ChainLengths), 20)
	assert.EqualValues(t, 0, in.Intern("short"))
	assert.EqualValues(t, 20_000, in.InternBytes(name))
}

func runInParallel(work func()) {
	var group sync.WaitGroup
	for range 4 {
		group.Go(work)
	}
	group.Wait()
}

func TestFrozenInternerIsShared(t *testing.T) {
	var in symtab.Interner
	for i := range 500 {
		in.Intern(fmt.Sprint(i))
	}
	in.Freeze()
	runInParallel(func() {
		for symbol, name := range in.All() {
			assert.Equal(t, symbol, in.Intern(name))
		}
		_, known := in.Lookup("new")
		assert.False(t, known)
		assert.PanicsWithValue(t, "symtab: Intern(\"new\"): cannot insert into a frozen Interner", func() { in.Intern("new") })
	})
}
