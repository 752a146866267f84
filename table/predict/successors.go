package predict

import (
	"math/bits"
	"slices"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/table"
)

// A successor is a word that has followed a context.
type successor struct {
	word      wordID
	extension contextID // in the list of a context (a), the context (a, word) or 0
	count     uint64
}

// A successorList locates the successors of one context in a listStore. They are in
// descending order of count. The zero successorList is empty.
//
// A short list is searched linearly. It occupies a block of the store's arena, whose size
// is its length rounded up to a power of two. A longer list is a longList.
type successorList struct {
	length   uint32
	location uint32 // an index of listStore.arena if the list is short, else of listStore.longLists
}

const (
	maxSizeClass   = 5 // a block of size class c holds 1<<c successors
	maxShortLength = 1 << maxSizeClass
)

// A longList has a hash index. With linear search, training would take quadratic time,
// since the empty context lists the whole vocabulary.
type longList struct {
	successors []successor
	totalCount uint64                      // the sum of the successors' counts
	indexes    table.Table[wordID, uint32] // maps a word to its index in successors
}

// indexSuccessor stores the index of successors[index] in the hash index.
func (l *longList) indexSuccessor(index int) { l.indexes.Set(l.successors[index].word, uint32(index)) }

// rebuildIndex recomputes indexes and totalCount from successors.
func (l *longList) rebuildIndex() {
	l.totalCount = sumCounts(l.successors)
	for i := range l.successors {
		l.indexSuccessor(i)
	}
}

func sumCounts(successors []successor) (total uint64) {
	for _, s := range successors {
		total += s.count
	}
	return total
}

// A listStore holds the successor lists of one model.
type listStore struct {
	arena      pagedArray[successor]
	freeBlocks [maxSizeClass + 1][]uint32 // per size class, the arena indexes of unused blocks
	longLists  []*longList
	ruleState  adapt.State // holds one Record: that of the successor being counted
}

// getLongList returns nil if list is short.
func (s *listStore) getLongList(list successorList) *longList {
	if list.length <= maxShortLength {
		return nil
	}
	return s.longLists[list.location]
}

// getSuccessors returns the elements of list. They are valid until the list grows.
func (s *listStore) getSuccessors(list successorList) []successor {
	if long := s.getLongList(list); long != nil {
		return long.successors
	}
	if list.length == 0 {
		return nil
	}
	return s.arena.getSlice(list.location, list.length)
}

func (s *listStore) getTotalCount(list successorList) uint64 {
	if long := s.getLongList(list); long != nil {
		return long.totalCount
	}
	return sumCounts(s.getSuccessors(list))
}

// findSuccessor returns the index of word in list. It does not write to s.
func (s *listStore) findSuccessor(list successorList, word wordID) (index int, found bool) {
	if long := s.getLongList(list); long != nil {
		index, found := long.indexes.Peek(word)
		return int(index), found
	}
	for index, candidate := range s.getSuccessors(list) {
		if candidate.word == word {
			return index, true
		}
	}
	return 0, false
}

// findOrAppendSuccessor returns the index of word in list. It appends an absent word with
// a count of 0.
func (s *listStore) findOrAppendSuccessor(list *successorList, word wordID) int {
	if index, found := s.findSuccessor(*list, word); found {
		return index
	}
	index := int(list.length)
	if index <= maxShortLength && index&(index-1) == 0 { // the list is empty or fills its block
		s.relocateList(list)
	}
	list.length++
	if long := s.getLongList(*list); long != nil {
		if index == cap(long.successors) {
			// Doubling leaves a quarter of the garbage that append's growth factor would.
			long.successors = slices.Grow(long.successors, index)
		}
		long.successors = append(long.successors, successor{word: word})
		long.indexSuccessor(index)
	} else {
		s.getSuccessors(*list)[index] = successor{word: word}
	}
	return index
}

// relocateList moves a short list to storage for one more successor. The caller must then
// increment list.length.
func (s *listStore) relocateList(list *successorList) {
	successors, oldLocation := s.getSuccessors(*list), list.location
	sizeClass := bits.Len32(list.length)
	if sizeClass > maxSizeClass {
		list.location = s.addLongList(slices.Clone(successors))
	} else {
		list.location = s.allocateBlock(sizeClass)
		copy(s.arena.getSlice(list.location, list.length), successors)
	}
	if sizeClass > 0 {
		s.freeBlocks[sizeClass-1] = append(s.freeBlocks[sizeClass-1], oldLocation)
	}
}

// addList stores a copy of successors, which must not be empty, as a new list.
func (s *listStore) addList(successors []successor) successorList {
	list := successorList{length: uint32(len(successors))}
	if list.length > maxShortLength {
		list.location = s.addLongList(slices.Clone(successors))
	} else {
		list.location = s.allocateBlock(bits.Len32(list.length - 1))
		copy(s.getSuccessors(list), successors)
	}
	return list
}

// addLongList takes ownership of successors, and returns the index of their longList.
func (s *listStore) addLongList(successors []successor) uint32 {
	long := &longList{successors: successors}
	long.indexes.Grow(len(successors))
	long.rebuildIndex()
	s.longLists = append(s.longLists, long)
	return uint32(len(s.longLists) - 1)
}

// allocateBlock returns the arena index of an unused block of sizeClass.
func (s *listStore) allocateBlock(sizeClass int) uint32 {
	free := s.freeBlocks[sizeClass]
	if len(free) == 0 {
		return s.arena.allocate(1 << sizeClass)
	}
	s.freeBlocks[sizeClass] = free[:len(free)-1]
	return free[len(free)-1]
}

// hasDuplicates reports whether a word occurs twice in list.
func (s *listStore) hasDuplicates(list successorList) bool {
	if long := s.getLongList(list); long != nil {
		return long.indexes.Len() != len(long.successors)
	}
	for i, candidate := range s.getSuccessors(list) {
		if index, _ := s.findSuccessor(list, candidate.word); index != i {
			return true
		}
	}
	return false
}
