package predict

import (
	"errors"
	"fmt"
	"math"
)

// UpdateExact is the update that Kim prints in section 6.6. Each probability p[i]
// is weighted by its word's frequency in the run, counts[i] / Σcounts, and the results
// are normalized. A word that the run did not use gets probability 0,
// and no later run can raise it.
func UpdateExact(p []float64, counts []int) ([]float64, error) {
	if len(p) != len(counts) {
		return nil, fmt.Errorf("len(p) = %d and len(counts) = %d must be equal", len(p), len(counts))
	}
	updated, sum := make([]float64, len(p)), 0.0
	for i, count := range counts {
		if math.IsNaN(p[i]) || p[i] < 0 || p[i] > 1 {
			return nil, fmt.Errorf("p[%d] = %v must be from 0 to 1", i, p[i])
		}
		if count < 0 {
			return nil, fmt.Errorf("counts[%d] = %d must not be negative", i, count)
		}
		// Σcounts cancels in the scaling. The conversion forbids a fused
		// multiply-add, so that every machine gives the same result.
		updated[i] = float64(p[i] * float64(count))
		sum += updated[i]
	}
	if sum == 0 {
		return nil, errors.New("the update is undefined: p[i] × counts[i] is 0 for every word")
	}
	for i := range updated {
		updated[i] /= sum
	}
	return updated, nil
}

// Update adds the counts of run, a separate Model that has learned the words used since the
// last update. In a context with a total count of N, to which run adds F, a word that run
// counted f times goes from probability P to (N·P + f) / (N + F). New words and contexts
// are added. If the vocabulary would exceed [MaxWords], Update returns [ErrTooManyWords]
// and does not change the model.
func (m *Model) Update(run *Model) error {
	ids, newWordCount := m.translateWords(run)
	if !m.vocabulary.hasCapacityFor(newWordCount) {
		return ErrTooManyWords
	}
	internID := func(runID wordID) wordID {
		if runID != 0 && ids[runID] == 0 {
			ids[runID] = m.vocabulary.internWord(run.vocabulary.getEntry(runID).text)
		}
		return ids[runID]
	}
	for runContext := range run.iterateContexts {
		// The words are interned in the order that Learn uses.
		list := m.getOrInsertList(contextKey{latest: internID(runContext.key.latest), older: internID(runContext.key.older)})
		for _, added := range run.lists.getSuccessors(runContext.list) {
			index := m.lists.findOrAppendSuccessor(list, internID(added.word))
			m.lists.getSuccessors(*list)[index].count += added.count
		}
		m.lists.sortList(*list)
	}
	return nil
}

// UpdateExact is [Model.Update] by the printed formula; see the function [UpdateExact]. In
// each context of run, the words that run did not count get probability 0, and no word or
// context is added. A context does not change if run counted none of its possible words.
func (m *Model) UpdateExact(run *Model) {
	ids, _ := m.translateWords(run)
	for runContext := range run.iterateContexts {
		key := contextKey{ids[runContext.key.older], ids[runContext.key.latest]}
		if key.countWords() != runContext.key.countWords() {
			continue // a word of the context is unknown
		}
		id, _ := m.findContext(key)
		if id == 0 {
			continue
		}
		list := m.getContext(id).list
		runCounts := make([]int, list.length)
		for _, counted := range run.lists.getSuccessors(runContext.list) {
			if index, found := m.lists.findSuccessor(list, ids[counted.word]); found {
				runCounts[index] = int(min(counted.count, math.MaxInt))
			}
		}
		reweightCounts(m.lists.getSuccessors(list), runCounts)
		m.lists.sortList(list)
	}
}

// translateWords maps each wordID of run to m's ID for the same word, or to 0 if m does not
// know it. It also returns the number of unknown words.
func (m *Model) translateWords(run *Model) (ids []wordID, unknownCount int) {
	ids = make([]wordID, run.Words()+1)
	for runID := 1; runID < len(ids); runID++ {
		if ids[runID] = m.vocabulary.findWord(run.vocabulary.getEntry(wordID(runID)).text); ids[runID] == 0 {
			unknownCount++
		}
	}
	return ids, unknownCount
}

// reweightCounts gives successors the probabilities of [UpdateExact], if they are defined.
func reweightCounts(successors []successor, runCounts []int) {
	// Scaled by the sum of the products, the new counts are integers. The scale is capped,
	// since repeated updates would otherwise overflow the counts.
	const maxScale = 1 << 40
	p, totalCount, scale := make([]float64, len(runCounts)), float64(sumCounts(successors)), 0.0
	for i, runCount := range runCounts {
		p[i] = float64(successors[i].count) / totalCount
		scale += float64(float64(successors[i].count) * float64(runCount))
	}
	updated, err := UpdateExact(p, runCounts)
	if err != nil {
		return
	}
	for i, probability := range updated {
		successors[i].count = uint64(math.Round(probability * min(scale, maxScale)))
		if probability > 0 {
			successors[i].count = max(successors[i].count, 1)
		}
	}
}
