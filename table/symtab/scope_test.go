package symtab_test

import (
	"encoding/json"
	"maps"
	"math"
	"runtime"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/cache"
	"github.com/selforg-go/selforg/table/predict"
	"github.com/selforg-go/selforg/table/symtab"
)

// outcome is a value, a distance and a flag, as the methods under test return them.
type outcome struct {
	value, distance int
	ok              bool
}

func newOutcome(value int, ok bool) outcome                  { return outcome{value, 0, ok} }
func newDistantOutcome(value, distance int, ok bool) outcome { return outcome{value, distance, ok} }

func checkAgainstMaps[K comparable](t *testing.T, key func(int) K) {
	rapid.Check(t, func(t *rapid.T) {
		scope, stack := new(symtab.Scope[K, int]), new(symtab.Stack[K, int])
		if rapid.Bool().Draw(t, "options") {
			rule := table.WithRule(adapt.MustParse("count"))
			scope, stack = symtab.NewScope[K, int](rule), symtab.NewStack[K, int](rule)
		}
		model, hints := []map[K]int{{}}, [2]table.Hint{}
		find := func(name K) outcome {
			for i := range model {
				if value, ok := model[len(model)-1-i][name]; ok {
					return outcome{value, i, true}
				}
			}
			return outcome{}
		}
		for i, n := range rapid.SliceOfN(rapid.IntRange(0, 199), 100, 300).Draw(t, "steps") {
			name, top := key(n/10), model[len(model)-1]
			expected := find(name)
			switch step := n % 10; {
			case step == 0:
				scope, model = scope.Child(), append(model, map[K]int{})
				stack.Enter()
			case step == 1 && len(model) > 1:
				require.Equal(t, top, maps.Collect(scope.All()))
				scope, model = scope.Parent(), model[:len(model)-1]
				stack.Leave()
			case step < 5:
				if !expected.ok || expected.distance > 0 {
					top[name], expected = i, outcome{value: i}
				}
				require.Equal(t, expected, newOutcome(scope.Define(name, i)))
				require.Equal(t, expected, newOutcome(stack.Define(name, i)))
			case step == 5:
				require.Equal(t, [2]bool{expected.ok, expected.ok}, [2]bool{scope.Assign(name, i), stack.Assign(name, i)})
				if expected.ok {
					model[len(model)-1-expected.distance][name] = i
				}
			case step == 6:
				require.Equal(t, expected.ok, scope.AssignWithHint(name, expected.value, &hints[i%2]))
				require.Equal(t, newOutcome(expected.value, expected.ok), newOutcome(scope.GetWithHint(name, &hints[n%2])))
			default:
				binding, ok := scope.LookupWithHint(name, []*table.Hint{nil, &hints[0]}[n%2])
				require.Equal(t, expected, outcome{binding.Value, binding.Distance, ok})
				require.Equal(t, expected, newDistantOutcome(stack.Lookup(name)))
				if ok {
					require.Equal(t, newOutcome(expected.value, true), newOutcome(binding.Owner.Local(name)))
				}
			}
			require.Equal(t, [2]int{len(model) - 1, len(model) - 1}, [2]int{scope.Depth(), stack.Depth()})
		}
	})
}

func TestScopeAndStackMatchAChainOfMaps(t *testing.T) {
	checkAgainstMaps(t, func(i int) string { return "abcdefghijklmnopqrstuvwxyz"[:i] })
	checkAgainstMaps(t, func(i int) symtab.Symbol { return symtab.Symbol(i) })
	checkAgainstMaps(t, func(i int) any { return i }) // a Stack deletes these at Leave
}

func TestChildSeesALaterDefinitionInAnAncestor(t *testing.T) {
	var root symtab.Scope[string, int]
	inner := root.Child().Child()
	root.Define("late", 1)
	root.Set("late", 2)
	binding, _ := inner.Lookup("late")
	assert.Equal(t, symtab.Binding[string, int]{Value: 2, Owner: &root, Distance: 2}, binding)
}

func TestEmptyScopeIsOneAllocation(t *testing.T) {
	scope := symtab.NewScope[string, int](table.WithRule(adapt.MustParse("mtf")))
	assert.Equal(t, 1.0, testing.AllocsPerRun(10, func() {
		scope = scope.Child()
		scope.Get("absent")
	}))
	scope.Define("x", 1)
	stats := scope.Stats()
	assert.Equal(t, stats.Buckets, stats.MTF)
}

func TestFrozenParentIsShared(t *testing.T) {
	outer := symtab.NewScope[int, int](table.WithBuckets(1))
	universe := outer.Child()
	for name := range 20 {
		outer.Define(name, name)
		universe.Define(20+name, 20+name)
	}
	universe.Freeze()
	runInParallel(func() {
		child := universe.Child()
		child.Define(-1, -1)
		for name := -1; name < 40; name++ {
			assert.Equal(t, newOutcome(name, true), newOutcome(child.Get(name)))
		}
		assert.PanicsWithValue(t, "symtab: write to a frozen Scope", func() { child.Assign(20, 0) })
		assert.Panics(t, func() { universe.Define(99, 0) })
	})
}

func TestWarmStackAllocatesNothing(t *testing.T) {
	var stack symtab.Stack[int, int]
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		for depth := range 200 {
			stack.Enter()
			stack.Define(depth%50, depth)
			stack.Lookup(depth)
		}
		for range 200 {
			stack.Leave()
		}
	}))
	assert.PanicsWithValue(t, "symtab: Leave without Enter", stack.Leave)
}

func TestStackForgetsNamesThatStayUnbound(t *testing.T) {
	var stack symtab.Stack[int, int]
	stack.Define(-1, 7)
	for name := range 200_000 {
		stack.Enter()
		stack.Define(name, name)
		if actual := newDistantOutcome(stack.Lookup(name - 1)); actual.ok != (name == 0) {
			t.Fatalf("name %d gave %v", name-1, actual)
		}
		stack.Leave()
	}
	assert.Less(t, stack.Stats().Len, 70_000)
	assert.Equal(t, outcome{7, 0, true}, newDistantOutcome(stack.Lookup(-1)))
}

func TestHintSeesALaterDefinitionInANearerScope(t *testing.T) {
	var (
		root symtab.Scope[string, int]
		hint table.Hint
	)
	middle := root.Child()
	inner := middle.Child()
	root.Define("x", 1)
	assert.Equal(t, newOutcome(1, true), newOutcome(inner.GetWithHint("x", &hint)))
	middle.Define("y", 0)
	middle.Define("x", 2)
	assert.True(t, inner.AssignWithHint("x", 3, &hint))
	assert.Equal(t, newOutcome(3, true), newOutcome(middle.Local("x")))
	assert.Equal(t, newOutcome(1, true), newOutcome(root.Local("x")))
}

func TestAssignIsOneAccess(t *testing.T) {
	var root symtab.Scope[string, int]
	root.Define("x", 1)
	root.Child().Assign("x", 2)
	assert.EqualValues(t, 2, root.Stats().Accesses)
}

func TestUnhashableNamePanicsInAnEmptyScope(t *testing.T) {
	assert.Panics(t, func() { new(symtab.Scope[any, int]).Get([]int{}) })
	assert.Panics(t, func() { new(symtab.Stack[any, int]).Lookup([]int{}) })
}

func checkLeaveReleases[K comparable](t *testing.T, getName func(buffer *[1024]byte) K) {
	var stack symtab.Stack[K, int]
	buffer := new([1024]byte)
	pointer := weak.Make(buffer)
	for range 2 {
		stack.Enter()
		stack.Define(getName(buffer), 1)
	}
	stack.Leave()
	stack.Leave()
	runtime.GC()
	assert.Nil(t, pointer.Value())
	assert.Zero(t, stack.Depth())
}

func TestLeaveReleasesNames(t *testing.T) {
	for _, length := range []int{5, 50, 1000} {
		checkLeaveReleases(t, func(buffer *[1024]byte) string { return keys.View(buffer[:length]) })
	}
	checkLeaveReleases(t, func(buffer *[1024]byte) any { return buffer })
	checkLeaveReleases(t, func(buffer *[1024]byte) any { return [2]any{math.NaN(), buffer} })
}

func TestContainersWithNoJSONFormReturnAnError(t *testing.T) {
	for _, container := range []any{
		new(symtab.Scope[string, int]), new(symtab.Stack[string, int]), new(symtab.Interner), new(symtab.ConcurrentInterner),
		new(bucket.List[string, int]), new(cache.Cache[string, int]), new(predict.Model),
	} {
		_, err := json.Marshal(container)
		require.ErrorContains(t, err, "no JSON form", "%T", container)
		require.ErrorContains(t, json.Unmarshal([]byte(`{"a":1}`), container), "no JSON form", "%T", container)
	}
}
