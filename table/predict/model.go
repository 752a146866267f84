// Package predict is a self-organizing model of the next word (Kim 1990, chapter
// 6), for uses such as completion in a REPL.
//
// A context is the zero, one or two words before a position in a text. Each context
// stores its successors, the words that have followed it, in a list under the count
// rule, so the most probable words are at its head. A word's probability in a context
// is its count divided by the list's total. A word is any string of bytes.
package predict

import (
	"slices"
	"strings"

	"github.com/selforg-go/selforg/internal/nojson"
	"github.com/selforg-go/selforg/table"
)

// MaxContext is the number of trailing words of a history that a model uses.
const MaxContext = 2

// A Model predicts the next word from the two before it. The zero Model is empty
// and ready to use. It must not be copied.
//
// Goroutines may share a Model as long as none of them trains or updates it.
type Model struct {
	nojson.Unsupported
	vocabulary   vocabulary
	contexts     pagedArray[context] // indexed by contextID-1
	lists        listStore
	emptyContext contextID

	// unlinkedContexts holds each context (a, b) that was inserted while b was not a
	// successor of (a). Its keys are from contextKey.packWords.
	unlinkedContexts table.Table[uint64, contextID]
}

// A Prediction is one candidate for the next word.
type Prediction struct {
	Word        string  `json:"word"`
	Probability float64 `json:"probability"` // within the context that predicted the word
	Context     int     `json:"context"`     // the number of words in that context: 2, 1 or 0
}

// Words returns the number of distinct words.
func (m *Model) Words() int { return m.vocabulary.getWordCount() }

// Contexts returns the number of distinct contexts.
func (m *Model) Contexts() int { return int(m.contexts.length) }

// Knows reports whether word is in the model's vocabulary.
func (m *Model) Knows(word string) bool { return m.vocabulary.findWord(word) != 0 }

// resolveHistory returns the longest context that ends history and has only words for which
// getID returns a nonzero ID.
func resolveHistory(history []string, getID func(string) wordID) (key contextKey) {
	if len(history) > 0 {
		key.latest = getID(history[len(history)-1])
	}
	if len(history) > 1 && key.latest != 0 {
		key.older = getID(history[len(history)-2])
	}
	return key
}

// listSuffixes returns the suffixes of key, indexed by their number of words. Those up to
// index key.countWords() are valid.
func listSuffixes(key contextKey) [MaxContext + 1]contextKey {
	return [...]contextKey{{}, {latest: key.latest}, key}
}

// Train learns each word of one text from the words before it. If the vocabulary would
// exceed [MaxWords], it returns [ErrTooManyWords] and does not change the model.
func (m *Model) Train(text []string) error {
	if err := m.vocabulary.checkCapacity(text); err != nil {
		return err
	}
	var key contextKey
	for _, word := range text {
		id := m.vocabulary.internWord(word)
		m.countSuccessor(key, id)
		key = contextKey{key.latest, id}
	}
	return nil
}

// Learn counts one occurrence of word after history. The next prediction reflects it. If
// the vocabulary would exceed [MaxWords], it returns [ErrTooManyWords] and does not change
// the model.
func (m *Model) Learn(history []string, word string) error {
	history = history[max(0, len(history)-MaxContext):]
	var buffer [MaxContext + 1]string
	if err := m.vocabulary.checkCapacity(append(append(buffer[:0], history...), word)); err != nil {
		return err
	}
	key := resolveHistory(history, m.vocabulary.internWord)
	m.countSuccessor(key, m.vocabulary.internWord(word))
	return nil
}

// countSuccessor counts one occurrence of word in each suffix of the context with key.
func (m *Model) countSuccessor(key contextKey, word wordID) {
	suffixes := listSuffixes(key)
	for _, suffix := range suffixes[:key.countWords()+1] {
		m.lists.recordAccess(m.getOrInsertList(suffix), word)
	}
}

// Next returns up to n predictions of the word after history. Those of the longest known
// context come first, in descending order of probability, then those of shorter contexts.
func (m *Model) Next(history []string, n int) []Prediction { return m.Complete(history, "", n) }

// Complete is [Model.Next] for the words that start with prefix.
func (m *Model) Complete(history []string, prefix string, n int) []Prediction {
	// The result is collected on the stack, so that a typical call allocates once.
	var buffer [16]Prediction
	return append([]Prediction(nil), m.AppendPredictions(buffer[:0], history, prefix, n)...)
}

// AppendPredictions appends the result of [Model.Complete] to predictions. It does not
// allocate if predictions has enough capacity.
func (m *Model) AppendPredictions(predictions []Prediction, history []string, prefix string, n int) []Prediction {
	longerLists := make([]successorList, 0, MaxContext+1)
	key := resolveHistory(history, m.vocabulary.findWord)
	suffixes := listSuffixes(key)
	for wordCount := key.countWords(); wordCount >= 0 && n > 0; wordCount-- {
		id, _ := m.findContext(suffixes[wordCount])
		if id == 0 {
			continue
		}
		list := m.getContext(id).list
		totalCount := float64(m.lists.getTotalCount(list))
		for _, candidate := range m.lists.getSuccessors(list) {
			if n == 0 || candidate.count == 0 {
				break
			}
			// A word of a longer context is already predicted, or has probability 0.
			word := m.vocabulary.getEntry(candidate.word).text
			if strings.HasPrefix(word, prefix) && !m.isInAnyList(longerLists, candidate.word) {
				predictions = append(predictions, Prediction{word, float64(candidate.count) / totalCount, wordCount})
				n--
			}
		}
		longerLists = append(longerLists, list)
	}
	return predictions
}

func (m *Model) isInAnyList(lists []successorList, word wordID) bool {
	return slices.ContainsFunc(lists, func(list successorList) bool {
		_, found := m.lists.findSuccessor(list, word)
		return found
	})
}
