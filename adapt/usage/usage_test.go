package usage_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/adapt/usage"
	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/internal/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }

func newProfile(counts ...uint64) usage.Profile { return usage.NewProfile(slices.Values(counts)) }

// visitPermutations visits each distinct stream in which key k occurs remaining[k] times.
func visitPermutations(remaining []uint64, prefix []int, visit func([]int)) {
	if slices.Max(remaining) == 0 {
		visit(prefix)
	}
	for key := range remaining {
		if remaining[key] > 0 {
			remaining[key]--
			visitPermutations(remaining, append(prefix, key), visit)
			remaining[key]++
		}
	}
}

func TestShuffledCostIsMeanOverPermutations(t *testing.T) {
	for _, counts := range [][]uint64{{1}, {5}, {1, 1}, {2, 1}, {1, 1, 1, 1}, {6, 3}, {2, 2, 2}, {4, 2, 1, 1}, {3, 3, 2, 1}} {
		for _, moveNew := range []bool{false, true} {
			total, permutationCount := 0, 0
			visitPermutations(counts, nil, func(keys []int) {
				list := bucket.NewList[int, struct{}](bucket.ListOptions{Rule: adapt.MustParse("mtf"), MoveNew: moveNew})
				for _, key := range keys {
					total += list.Access(key)
				}
				permutationCount++
			})
			assert.InDelta(t, float64(total)/float64(permutationCount), newProfile(counts...).ShuffledCost(moveNew), 1e-9, "%v, moveNew %v", counts, moveNew)
		}
	}
}

func TestProfileAgreesWithTheSortedCounts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		counts := rapid.SliceOfN(rapid.Uint64Range(1, 30), 1, 40).Draw(t, "counts")
		profile := newProfile(counts...)
		slices.Sort(counts)
		slices.Reverse(counts)
		expected := [3]usage.Class{{Name: "A"}, {Name: "B"}, {Name: "C"}}
		var sum uint64
		for i, count := range counts {
			class := &expected[2]
			if 100*sum < 80*profile.Accesses() {
				class = &expected[0]
			} else if 100*sum < 95*profile.Accesses() {
				class = &expected[1]
			}
			class.Keys++
			class.Accesses += count
			sum += count
			require.Equal(t, count, profile.CountAt(i+1))
			require.InDelta(t, float64(sum)/float64(profile.Accesses()), profile.Share(float64(i+1)/float64(len(counts))), 1e-12)
		}
		require.Equal(t, sum, profile.Accesses())
		require.Equal(t, expected, profile.Classes())
	})
}

func TestGroups(t *testing.T) {
	profile := newProfile(1, 0, 7, 1, 2)
	assert.Equal(t, []usage.Group{{Count: 7, Keys: 1}, {Count: 2, Keys: 1}, {Count: 1, Keys: 2}}, slices.Collect(profile.Groups()))
	assert.Equal(t, 4, profile.Distinct())
	assert.Equal(t, 2, profile.KeysWith(1))
	assert.Zero(t, profile.KeysWith(3))
	assert.Zero(t, profile.CountAt(0))
	assert.Zero(t, profile.CountAt(5))
	assert.Equal(t, 1.0, profile.Share(2))
}

func TestUniformCountsHaveNoSkew(t *testing.T) {
	assert.InDelta(t, 0.2, newProfile(9).Share(0.2), 1e-12)
	assert.InDelta(t, 0.2, newProfile(1, 1, 1).Share(0.2), 1e-12)
}

func TestEmptyStream(t *testing.T) {
	var stream usage.Stream[string]
	assert.Zero(t, stream.Count("a"))
	assert.Zero(t, stream.Profile().Share(0.2))
	assert.Equal(t, 1.0, stream.Profile().Locality(0, false))
	assert.Equal(t, usage.Class{Name: "A"}, stream.Profile().Classes()[0])
	assert.Empty(t, stream.EntryRate().History())
}

func TestBoothMatchesPublishedRatios(t *testing.T) {
	assert.Equal(t, 0.5, usage.Booth(1))
	for count, ratio := range []float64{0, 1, 0.33, 0.17, 0.10, 0.07} {
		assert.InDelta(t, ratio, usage.Booth(count)/usage.Booth(1), 0.005)
	}
}

func TestHybridSwitchesAtTheBoundaryAndBack(t *testing.T) {
	var stream usage.Stream[int]
	rate := stream.EntryRate()
	for i := range 179 {
		stream.Add(i % 72)
	}
	_, switched := rate.FirstSwitch()
	assert.False(t, switched)

	stream.Add(0)
	assert.Equal(t, adapt.ModeTranspose, rate.Mode())
	stream.Add(72)
	assert.Equal(t, adapt.ModeMTF, rate.Mode())
	first, _ := rate.FirstSwitch()
	assert.Equal(t, uint64(180), first)
	assert.Equal(t, uint64(2), rate.Switches())
	assert.Equal(t, uint64(4), stream.Count(0))

	var sampled []uint64
	for _, m := range rate.History() {
		sampled = append(sampled, m.Accesses)
	}
	assert.Equal(t, []uint64{1, 2, 5, 10, 20, 50, 100, 181}, sampled)
	assert.Equal(t, adapt.Monitor{Entries: 72, Accesses: 100}, rate.History()[6])
}
