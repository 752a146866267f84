package cachesim

import (
	"context"
	"math"
	"math/rand/v2"
)

// A Sample is every access to a random subset of a trace's keys. A cache that is scaled
// down by the same factor misses on it as the full cache does on the whole trace.
type Sample struct {
	ids      []uint32
	names    []string
	keyCount int // the distinct keys in ids
}

// NewSample selects one in period of the keys. names holds the key of each id.
func NewSample(ids []uint32, names []string, period int) *Sample {
	if period == 1 {
		return &Sample{ids, names, len(names)}
	}
	s := &Sample{names: names}
	random := rand.New(rand.NewPCG(1, 2)) // fixed, so that every run gives the same result
	isSelected := make([]bool, len(names))
	for start := 0; start < len(names); start += period {
		isSelected[start+random.IntN(min(period, len(names)-start))] = true
		s.keyCount++
	}
	for _, id := range ids {
		if isSelected[id] {
			s.ids = append(s.ids, id)
		}
	}
	return s
}

// EstimateCapacityMisses returns how many accesses of the whole trace, other than the first
// to each key, miss the real cache. It is exact for a period of 1. Unlike the hits, these
// misses hardly depend on whether the sample includes the hottest keys.
func (s *Sample) EstimateCapacityMisses(ctx context.Context, capacity int, seed uint64) (int64, error) {
	scale := float64(len(s.names)) / float64(s.keyCount)
	c, err := NewReal(max(1, int(float64(capacity)/scale)), seed)
	if err != nil {
		return 0, err
	}
	err = c.Replay(ctx, s.ids, s.names)
	return int64(math.Round(scale * float64(int64(len(s.ids)-s.keyCount)-c.Hits))), err
}
