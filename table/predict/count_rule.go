package predict

import (
	"cmp"
	"slices"
	"sort"

	"github.com/selforg-go/selforg/adapt"
)

var countRule = adapt.MustParse("count")

// applyCountRule returns the new count of the successor at index, and the move that the
// count rule decides for it.
func (s *listStore) applyCountRule(index int, count uint64) (uint64, adapt.Move) {
	s.ruleState.Records = append(s.ruleState.Records[:0], adapt.Record{Count: count})
	move := countRule.Decide(adapt.Access{Position: index + 1}, &s.ruleState)
	return s.ruleState.Records[0].Count, move
}

// recordAccess counts one occurrence of word in list. The successors that it passes have
// equal counts, so it is swapped with the first of them, which avoids shifting them all.
func (s *listStore) recordAccess(list *successorList, word wordID) {
	source := s.findOrAppendSuccessor(list, word)
	successors := s.getSuccessors(*list)
	count, move := s.applyCountRule(source, successors[source].count)
	successors[source].count = count

	target := source
	if source > 0 && successors[source-1].count < move.Below {
		target = sort.Search(source-1, func(i int) bool { return successors[i].count < move.Below })
		successors[source], successors[target] = successors[target], successors[source]
	}
	if long := s.getLongList(*list); long != nil {
		long.totalCount++
		if target != source {
			long.indexSuccessor(source)
			long.indexSuccessor(target)
		}
	}
}

// sortList restores the order, index and total of list after its counts were changed.
func (s *listStore) sortList(list successorList) {
	slices.SortStableFunc(s.getSuccessors(list), func(a, b successor) int { return cmp.Compare(b.count, a.count) })
	if long := s.getLongList(list); long != nil {
		long.rebuildIndex()
	}
}
