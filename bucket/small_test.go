package bucket

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// moveElement returns a copy of slots with the element at index source moved to index target.
func moveElement(slots []int, source, target int) []int {
	return slices.Insert(slices.Delete(slices.Clone(slots), source, source+1), target, slots[source])
}

func TestSmallListMatchesASlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 50 * SmallCapacity {
		slots, hashes := random.Perm(1+round%SmallCapacity), make([]uint32, SmallCapacity)
		var list smallList
		for _, slot := range slots {
			hashes[slot] = random.Uint32()
			list = list.appendSlot(hashes[slot], slot)
		}
		require.Equal(t, slots, list.appendSlots(nil))
		require.Equal(t, len(slots), list.getLength())

		for index, slot := range slots {
			lanes := list.matchSlot(slot)
			l, entry := lanes.getFirst(), list.getFirstByte(lanes)
			require.Equal(t, index+1, l.getPosition())
			require.NotZero(t, list.matchTag(hashes[slot])&lanes&-lanes, "the tag must match its own lane")
			require.Zero(t, lane(list.matchTag(random.Uint32()))&^getLane(len(slots)), "no tag may match an unused lane")

			for target := range index + 1 {
				require.Equal(t, moveElement(slots, index, target), list.movePosition(index+1, target+1).appendSlots(nil))
			}
			require.Equal(t, list.movePosition(index+1, 1), list.moveToFront(l, entry))
			require.Equal(t, list.movePosition(index+1, max(index, 1)), list.transpose(l))

			var expected smallList
			for _, other := range slots {
				if other < slot {
					expected = expected.appendSlot(hashes[other], other)
				} else if other > slot {
					expected = expected.appendSlot(hashes[other], other-1)
				}
			}
			require.Equal(t, expected, list.removeLane(l).closeGap(slot))
		}
	}
}
