package bucket

import (
	"math"
	"math/bits"
	"slices"

	"github.com/selforg-go/selforg/internal/inline"
)

// A bitSet is a set of slots that finds the nearest slot outside the set in O(log n).
// It must not be copied; use copyFrom.
type bitSet struct {
	words     []uint64  // bits beyond it are 0
	fullWords *bitSet   // the indexes of the words that have every bit; nil if there never was one
	firstWord [1]uint64 // backs words while that is enough
}

func (s *bitSet) contains(slot int) bool {
	index := uint(slot) / 64
	return index < uint(len(s.words)) && s.words[index]>>(uint(slot)%64)&1 != 0
}

func (s *bitSet) getWord(index int) uint64 {
	if uint(index) < uint(len(s.words)) {
		return s.words[index]
	}
	return 0
}

func (s *bitSet) add(slot int) {
	inline.Do(func() {
		if index, bit := uint(slot)/64, uint64(1)<<(uint(slot)%64); index < uint(len(s.words)) && s.words[index]|bit != math.MaxUint64 {
			s.words[index] |= bit
		} else {
			s.addSlow(slot)
		}
	})
}

func (s *bitSet) addSlow(slot int) {
	index := int(uint(slot) / 64)
	if index >= len(s.words) {
		if s.words == nil {
			s.words = s.firstWord[:0]
		}
		s.words = append(s.words, make([]uint64, index+1-len(s.words))...)
	}
	if s.words[index] |= 1 << (uint(slot) % 64); s.words[index] == math.MaxUint64 {
		if s.fullWords == nil {
			s.fullWords = new(bitSet)
		}
		s.fullWords.addSlow(index)
	}
}

// findAbsent returns the first slot at or after start that is not in s.
func (s *bitSet) findAbsent(start int) int {
	if s == nil {
		return start
	}
	index := start >> 6
	if absent := ^s.getWord(index) >> (start & 63); absent != 0 {
		return start + bits.TrailingZeros64(absent)
	}
	index = s.fullWords.findAbsent(index + 1)
	return index<<6 + bits.TrailingZeros64(^s.getWord(index))
}

// findAbsentBackward returns the last slot at or before start that is not in s, or -1.
func (s *bitSet) findAbsentBackward(start int) int {
	if s == nil || start < 0 {
		return start
	}
	index := start >> 6
	if absent := ^s.getWord(index) << (63 - start&63); absent != 0 {
		return start - bits.LeadingZeros64(absent)
	}
	index = s.fullWords.findAbsentBackward(index - 1)
	return index<<6 + 63 - bits.LeadingZeros64(^s.getWord(index))
}

// countAbsent returns how many consecutive slots from start are not in s. It may return
// fewer, but not 0 for a start that is absent.
func (s *bitSet) countAbsent(start int) int {
	if start>>6 >= len(s.words) {
		return MaxLen
	}
	return min(bits.TrailingZeros64(s.words[start>>6]>>(start&63)), 64-start&63)
}

// reset empties s in O(log n) and keeps its arrays.
func (s *bitSet) reset() {
	for ; s != nil; s = s.fullWords {
		s.words = s.words[:min(len(s.words), 1)]
		clear(s.words)
	}
}

func (s *bitSet) copyFrom(source *bitSet) {
	*s = bitSet{words: slices.Clone(source.words)}
	if source.fullWords != nil {
		s.fullWords = new(bitSet)
		s.fullWords.copyFrom(source.fullWords)
	}
}
