package bucket

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
)

// A wordSet is the minimal container over an Index.
type wordSet struct{ index Index }

var wordAllocator = nodes.GetAllocator[uint64, struct{}]()

func newWordSet(config Config) *wordSet {
	s := new(wordSet)
	array, stride := wordAllocator.Allocate(InitialCapacity, false)
	s.index.Init(keys.KindWord, keys.GetSize[uint64](), array, stride)
	s.index.SetConfig(config, wordAllocator)
	return s
}

// insertRange inserts the words from start up to end.
func (s *wordSet) insertRange(start, end uint64) {
	for word := start; word < end; word++ {
		slot, _ := s.index.PutWord(word, wordAllocator)
		nodes.Get[uint64, struct{}](s.index.nodes, slot, s.index.stride).Key = word
		s.index.EndWrite()
	}
}

func (s *wordSet) deleteRange(start, end uint64) {
	for word := start; word < end; word++ {
		s.index.DeleteWord(word)
	}
}

// findTombstones returns the words below end that have a tombstone.
func (s *wordSet) findTombstones(end uint64) (words []uint64) {
	for word := range end {
		if s.index.FindTombstone(word, nil) != NoSlot {
			words = append(words, word)
		}
	}
	return words
}

func TestInsertionDropsEveryTombstone(t *testing.T) {
	for name, count := range map[string]uint64{"small": 5, "chained": 100} {
		t.Run(name, func(t *testing.T) {
			s := newWordSet(Config{})
			s.insertRange(0, count)
			s.deleteRange(1, count)
			require.Len(t, s.findTombstones(count), int(count-1))
			s.insertRange(count, count+1)
			require.Empty(t, s.findTombstones(count))
			s.deleteRange(0, 1)
			require.Equal(t, []uint64{0}, s.findTombstones(count))
			require.NoError(t, s.index.CheckInvariants())
		})
	}
}

func TestTombstonesAreFoundWhileTheirIndexGrows(t *testing.T) {
	s := newWordSet(Config{})
	s.insertRange(0, 200)
	for end := uint64(10); end <= 200; end += 10 {
		s.deleteRange(end-10, end)
		require.Len(t, s.findTombstones(200), int(end))
		require.Equal(t, int(end/2), s.index.FindTombstone(end/2, nil))
	}
	s.insertRange(200, 300)
	s.deleteRange(250, 300)
	require.Equal(t, uint64(250), s.findTombstones(300)[0])
}

func TestCopyHasItsOwnTombstones(t *testing.T) {
	source := newWordSet(Config{})
	source.insertRange(0, 100)
	source.deleteRange(1, 3)
	clone := new(wordSet)
	clone.index.CopyFrom(&source.index, wordAllocator)
	source.insertRange(100, 101)
	require.Empty(t, source.findTombstones(100))
	require.Equal(t, []uint64{1, 2}, clone.findTombstones(100))
}

func TestClearResetsCountsThatOverflowed(t *testing.T) {
	const accessCount = 1<<16 + 10
	for name, config := range map[string]Config{"small": {Rule: adapt.MustParse("mtf")}, "chained": {Buckets: 1}} {
		t.Run(name, func(t *testing.T) {
			s := newWordSet(config)
			s.insertRange(0, 1)
			r := s.index.FindWord(0)
			for range accessCount {
				s.index.RecordAccess(r)
			}
			require.EqualValues(t, 1+accessCount, s.index.Stats().Accesses)
			s.index.Clear(wordAllocator)
			require.Zero(t, s.index.Stats().Monitor)
		})
	}
}

func TestCheckInvariantsReportsCorruption(t *testing.T) {
	for name, corrupt := range map[string]func(x *Index){
		"zeroed heads": func(x *Index) { clear(x.chains.buckets) },
		"early end":    func(x *Index) { x.getHeader(5).Link = noLink },
		"no end":       func(x *Index) { x.getHeader(9).Link = 10 },
		"cycle":        func(x *Index) { x.getHeader(0).Link = 0 },
		"wrong filter": func(x *Index) { x.chains.buckets[0].head ^= x.chains.getFilterBit(x.getHeader(0).Tag) },
	} {
		s := newWordSet(Config{Buckets: 1})
		s.insertRange(0, 10)
		require.NoError(t, s.index.CheckInvariants())
		corrupt(&s.index)
		require.Error(t, s.index.CheckInvariants(), name)
	}
}
