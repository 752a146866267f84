package adapt_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bucket"
)

func TestHybridSwitchesExactlyAtItsThresholds(t *testing.T) {
	for _, rule := range []adapt.Rule{{}, adapt.MustParse("hybrid:0.4:180")} {
		for _, testCase := range []struct {
			entries, accesses int
			mode              adapt.Mode
			target            int
		}{
			{10, 179, adapt.ModeMTF, 1},
			{10, 180, adapt.ModeTranspose, 4},
			{72, 180, adapt.ModeTranspose, 4},
			{73, 180, adapt.ModeMTF, 1},
			{73, 182, adapt.ModeMTF, 1},
			{73, 183, adapt.ModeTranspose, 4},
		} {
			// Hits at position 1 advance t. The last two accesses are to the fifth record.
			keys := generateKeys(testCase.accesses+1, func(i int) int {
				switch {
				case i < testCase.entries:
					return i
				case i < testCase.accesses-1:
					return 0
				}
				return 4
			})
			options := bucket.ListOptions{Rule: rule}
			tableCosts, _ := measureTableCosts(options, 1, keys)
			assert.Equal(t, testCase.target, measureListCosts(options, keys)[testCase.accesses], "%s: %+v", rule, testCase)
			assert.Equal(t, testCase.target, tableCosts[testCase.accesses], "%s: %+v", rule, testCase)
			assert.Equal(t, testCase.mode, rule.Mode(adapt.Monitor{Entries: uint64(testCase.entries), Accesses: uint64(testCase.accesses)}))
		}
	}
}

func TestBurstOfNewKeysRestoresMTF(t *testing.T) {
	var list bucket.List[int, int]
	for i := range 200 {
		list.Access(i % 10)
	}
	require.Equal(t, "transpose", list.Mode().String())
	for key := 10; key < 200; key++ {
		list.Access(key)
	}
	assert.Equal(t, "mtf", list.Mode().String())
	assert.Equal(t, []int{200, 1}, []int{list.Access(199), list.Access(199)})
}

func TestListCountsExactlyPastSixteenBits(t *testing.T) {
	const accesses = 140_000
	list := bucket.NewList[int, int](bucket.ListOptions{Rule: adapt.MustParse("hybrid:0.5:140000")})
	var defaultList bucket.List[int, int]
	for i := range accesses {
		if i == accesses-1 {
			assert.Equal(t, adapt.ModeMTF, list.Mode())
		}
		list.Access(i / 20_000)
		defaultList.Access(i / 20_000)
	}
	assert.Equal(t, adapt.ModeTranspose, list.Mode())
	assert.Equal(t, adapt.Monitor{Entries: 7, Accesses: accesses}, list.Monitor())
	assert.Equal(t, list.Monitor(), defaultList.Monitor())
}

func TestHybridIsExactWhereProductsOverflow(t *testing.T) {
	rule := adapt.MustParse("hybrid:0.25:0")
	assert.Equal(t, adapt.ModeTranspose, rule.Mode(adapt.Monitor{Entries: 1 << 60, Accesses: 1 << 62}))
	assert.Equal(t, adapt.ModeMTF, rule.Mode(adapt.Monitor{Entries: 1<<60 + 1, Accesses: 1 << 62}))
}

func TestHalvingPackedCountersPreservesAlpha(t *testing.T) {
	for _, period := range []int{1, 4, 50} {
		var counters adapt.PackedCounters
		for i := range 300_000 {
			if counters >= adapt.CountersFull {
				full := counters.Monitor()
				counters = counters.Halved()
				require.GreaterOrEqual(t, full.Accesses, uint64(65_535))
				require.InDelta(t, full.Accesses/2, counters.Monitor().Accesses, 1)
			}
			if i%period == 0 {
				counters += adapt.EntryIncrement
			} else {
				counters += adapt.AccessIncrement
			}
		}
		assert.InDelta(t, 1/float64(period), counters.Monitor().Alpha(), 1e-4)
	}
}

func TestAddingSamplesToPackedCountersPreservesAlpha(t *testing.T) {
	var counters adapt.PackedCounters
	for range 1000 {
		counters = counters.Plus(256, 1024)
	}
	assert.InDelta(t, 0.25, counters.Monitor().Alpha(), 1e-4)

	for range 1000 {
		counters = counters.Plus(0, 1024)
	}
	assert.Equal(t, counters, counters.Plus(0, 1024), "full counters at the minimum entry rate do not change")
}
