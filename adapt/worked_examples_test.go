package adapt_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/table"
)

// A workedExample is one of Kim's Tables 3.1 to 3.11, corrected, or a longer
// sequence from an independent model of the rules. Each letter is a key.
type workedExample struct {
	Source                   string
	Rule                     adapt.Rule
	MoveNew                  bool
	Initial, Accesses, Final string
	Costs                    []int
	Lists                    []string // after each access, for Kim's tables
}

func loadWorkedExamples(t *testing.T) (examples []workedExample) {
	data, err := os.ReadFile("testdata/examples.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &examples))
	require.NotEmpty(t, examples)
	return examples
}

func (w workedExample) String() string {
	return fmt.Sprintf("%s: %s from %q, move-new %v", w.Source, w.Rule, w.Initial, w.MoveNew)
}

func newPreloadedList(options bucket.ListOptions, initial string) *bucket.List[rune, struct{}] {
	list := bucket.NewList[rune, struct{}](options)
	for _, key := range initial {
		list.Preload(key, struct{}{})
	}
	return list
}

func getOrder(list *bucket.List[rune, struct{}]) string { return string(slices.Collect(list.Keys())) }

// measureListCosts returns the cost of each access on a new list.
func measureListCosts[K comparable](options bucket.ListOptions, keys []K) []int {
	list, costs := bucket.NewList[K, struct{}](options), make([]int, len(keys))
	for i, key := range keys {
		costs[i] = list.Access(key)
	}
	return costs
}

// measureTableCosts is measureListCosts for a table. It also returns the table.
func measureTableCosts(options bucket.ListOptions, bucketCount int, keys []string) ([]int, *table.Table[string, int]) {
	tableOptions := []table.Option{table.WithRule(options.Rule), table.WithBuckets(bucketCount), table.WithSeed(1)}
	if options.MoveNew {
		tableOptions = append(tableOptions, table.WithMoveNew())
	}
	symbols, costs := table.New[string, int](tableOptions...), make([]int, len(keys))
	for i, key := range keys {
		costs[i], _ = symbols.Probes(key)
		if _, found := symbols.GetOrInsert(key, i); !found {
			costs[i]++
		}
	}
	return costs, symbols
}

func sumCosts(costs []int) (sum int) {
	for _, cost := range costs {
		sum += cost
	}
	return sum
}

func TestWorkedExamplesOnList(t *testing.T) {
	for _, example := range loadWorkedExamples(t) {
		list := newPreloadedList(bucket.ListOptions{Rule: example.Rule, MoveNew: example.MoveNew}, example.Initial)
		var costs []int
		var lists []string
		for _, key := range example.Accesses {
			costs, lists = append(costs, list.Access(key)), append(lists, getOrder(list))
		}
		assert.Equal(t, example.Costs, costs, "%v", example)
		assert.Equal(t, example.Final, getOrder(list), "%v", example)
		if example.Lists != nil {
			assert.Equal(t, example.Lists, lists, "%v", example)
		}
	}
}

func TestWorkedExamplesOnTable(t *testing.T) {
	for _, example := range loadWorkedExamples(t) {
		if example.Initial != "" {
			continue
		}
		options := bucket.ListOptions{Rule: example.Rule, MoveNew: example.MoveNew}
		costs, symbols := measureTableCosts(options, 1, strings.Split(example.Accesses, ""))
		assert.Equal(t, example.Costs, costs, "%v", example)
		assert.Equal(t, example.Final, strings.Join(symbols.Chain(0), ""), "%v", example)
	}
}
