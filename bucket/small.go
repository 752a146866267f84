package bucket

import (
	"math/bits"

	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
	"github.com/selforg-go/selforg/internal/relaxed"
)

// The small form has one of two capacities. Most tables of an interpreter never exceed the first.
const (
	InitialCapacity = 2
	SmallCapacity   = nodes.SmallCapacity
)

// A smallList is the whole chain of the small form, so that a relink is a single store.
// Byte i describes position i+1: the slot in the low three bits, and above them a tag from
// 2 to 31 that is derived from the key. Unused bytes are 0.
type smallList uint64

// A lane is a position of a smallList, as the mask of the bytes from the head through it.
type lane uint64

// A laneSet has the top bit of the byte of each of its lanes.
type laneSet uint64

const everyByte = 0x0101010101010101

func (x *Index) loadList() smallList { return smallList(relaxed.Load64(&x.list)) }

func (x *Index) storeList(list smallList) { relaxed.Store64(&x.list, uint64(list)) }

func getLane(position int) lane { return ^lane(0) >> (64 - 8*position) }

func (l lane) getPosition() int { return bits.Len64(uint64(l)) / 8 }

func (s laneSet) getFirst() lane { return lane(s ^ (s - 1)) }

func (s laneSet) removeFirst() laneSet { return s & (s - 1) }

// tagPatterns has a tag in each byte of each element. A load is faster than scaling and
// broadcasting the tag.
var tagPatterns = func() (patterns [64]smallList) {
	for i := range smallList(len(patterns)) {
		patterns[i] = (i%30 + 2) * 8 * everyByte
	}
	return patterns
}()

func getTagPattern(hash uint32) smallList { return tagPatterns[keys.Fingerprint(hash)] }

// matchTag returns the lanes that have the tag of hash. A borrow can add a lane whose tag
// differs by 1, which that of an unused lane never does.
func (s smallList) matchTag(hash uint32) laneSet {
	differences := s ^ getTagPattern(hash)
	return laneSet((differences - 8*everyByte) &^ differences & (0x80 * everyByte))
}

// matchSlot returns a set whose first lane is that of slot, which is in s.
func (s smallList) matchSlot(slot int) laneSet {
	differences := s&(7*everyByte) ^ smallList(slot)*everyByte
	return laneSet((differences - everyByte) & (0x80 * everyByte))
}

// getFirstByte returns the byte of the first of lanes, which is not empty.
func (s smallList) getFirstByte(lanes laneSet) smallList {
	return s >> (bits.TrailingZeros64(uint64(lanes)) & 56) & 0xff
}

func (s smallList) getLength() int { return (bits.Len64(uint64(s)) + 7) / 8 }

// appendSlot requires a list that is not full.
func (s smallList) appendSlot(hash uint32, slot int) smallList {
	return s | (getTagPattern(hash)&0xff|smallList(slot))<<(8*s.getLength()&63)
}

func (s smallList) removeLane(l lane) smallList {
	before := smallList(l >> 8)
	return s&before | s>>8&^before
}

// movePosition moves the byte at position forward to position target.
func (s smallList) movePosition(position, target int) smallList {
	shift := 8 * (target - 1) & 63
	moved := smallList(getLane(position)) >> shift << shift
	return s&^moved | s>>shift<<8<<shift&moved | s>>(8*(position-1)&63)&0xff<<shift
}

// moveToFront takes the byte of l as entry.
func (s smallList) moveToFront(l lane, entry smallList) smallList {
	return s ^ (s^s<<8)&smallList(l) | entry
}

// transpose exchanges the last byte of l with the one before it, if there is one.
func (s smallList) transpose(l lane) smallList {
	swap := (s ^ s>>8) & smallList(l>>8^l>>16)
	return s ^ swap ^ swap<<8
}

// closeGap decrements every slot above deletedSlot.
func (s smallList) closeGap(deletedSlot int) smallList {
	return s - (s&(7*everyByte)+smallList(7-deletedSlot)*everyByte)>>3&everyByte
}

// appendSlots appends the slots of s, head first.
func (s smallList) appendSlots(slots []int) []int {
	for ; s != 0; s >>= 8 {
		slots = append(slots, int(s&7))
	}
	return slots
}
