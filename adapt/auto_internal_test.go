package adapt

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAutoRecoversFromInconsistentState(t *testing.T) {
	for _, inconsistent := range []autoState{
		{maxIndex: math.MaxInt, score: math.MinInt, recencyRun: math.MaxInt, weightShift: math.MaxUint, clock: math.MaxUint64},
		{maxIndex: -1, score: math.MaxInt, recencyRun: math.MinInt, weightShift: 63, nextDecayClock: math.MaxUint64},
	} {
		state := State{Records: []Record{{}, {math.MaxUint64, math.MaxUint64}, {1, 1}}, auto: inconsistent}
		for i := range 100 {
			new(auto).Decide(Access{Position: 2, Index: 1 + i%2}, &state)
		}
		assert.Equal(t, 2, state.auto.maxIndex)
		assert.Negative(t, state.auto.score, "count is cheaper than mtf on a cyclic scan of two records")
	}
}

func TestRescalePreservesOrderAndZeroCounts(t *testing.T) {
	records := []Record{{}, {Count: 1}, {Count: 1 << 40}, {Count: 1 << countBits}}
	state := autoState{weightShift: 60}
	state.rescaleCounts(records)
	assert.Equal(t, []Record{{}, {Count: 1}, {Count: 1 << 10}, {Count: 1 << 26}}, records)
	assert.Equal(t, uint(30), state.weightShift)
}

func TestWeightNeverOverflows(t *testing.T) {
	state := State{Records: make([]Record, 4)}
	for i := range 1000 {
		state.auto.recencyRun = 2 * decayThreshold // forces a decay
		move := new(auto).Decide(Access{Position: 2, Index: i % 4}, &state)
		assert.Less(t, max(move.Below, state.Records[i%4].Count), uint64(1)<<countBits)
		assert.Less(t, state.auto.weightShift, uint(countBits))
	}
}
