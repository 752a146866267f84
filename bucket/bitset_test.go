package bucket

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// checkBitSet compares every query of s with a scan of expected, whose last element is false.
func checkBitSet(t *testing.T, s *bitSet, expected []bool) {
	t.Helper()
	previousAbsent := -1
	for slot, isMember := range expected {
		if !isMember {
			previousAbsent = slot
		}
		if s.contains(slot) != isMember || s.findAbsentBackward(slot) != previousAbsent {
			t.Fatalf("slot %d: contains = %v, findAbsentBackward = %d; expected %v, %d",
				slot, s.contains(slot), s.findAbsentBackward(slot), isMember, previousAbsent)
		}
	}
	nextAbsent, nextMember := 0, -1
	for slot, isMember := range slices.Backward(expected) {
		if isMember {
			nextMember = slot
		} else {
			nextAbsent = slot
			if count := s.countAbsent(slot); count < 1 || nextMember >= 0 && count > nextMember-slot {
				t.Fatalf("countAbsent(%d) = %d, but the next member is %d", slot, count, nextMember)
			}
		}
		if actual := s.findAbsent(slot); actual != nextAbsent {
			t.Fatalf("findAbsent(%d) = %d, expected %d", slot, actual, nextAbsent)
		}
	}
}

func TestBitSetMatchesAScanAcrossReset(t *testing.T) {
	const slotCount = 3 * 64 * 64 // three levels
	random := rand.New(rand.NewPCG(1, 2))
	var s bitSet
	for _, gapCount := range []int{0, 1, 3, 50, slotCount} {
		expected := append(slices.Repeat([]bool{true}, slotCount), false)
		for range gapCount {
			expected[random.IntN(slotCount)] = false
		}
		for _, slot := range random.Perm(slotCount) {
			if expected[slot] {
				s.add(slot)
			}
		}
		checkBitSet(t, &s, expected)

		var clone bitSet
		clone.copyFrom(&s)
		s.reset()
		checkBitSet(t, &s, make([]bool, slotCount))
		checkBitSet(t, &clone, expected)
	}
	require.Equal(t, -1, s.findAbsentBackward(-1))
}
