package predict

import (
	"fmt"
	"strings"

	"github.com/selforg-go/selforg/table"
)

// MaxWords is the maximum number of distinct words that a model learns. [Read] and [Load]
// accept a larger stored model, to which no new word can be added.
const MaxWords = 4_000_000

// ErrTooManyWords is returned by a call that would grow a vocabulary past [MaxWords].
var ErrTooManyWords = fmt.Errorf("the vocabulary would exceed the limit of %d distinct words", MaxWords)

// wordLimit is MaxWords, except in tests.
var wordLimit = MaxWords

// A wordID numbers a model's words from 1, in order of insertion. 0 means no word.
type wordID uint32

type wordEntry struct {
	text    string
	context contextID // the context that consists of this word alone, or 0
}

// A vocabulary maps words to IDs and back.
type vocabulary struct {
	ids     table.Table[string, wordID]
	entries pagedArray[wordEntry] // indexed by wordID-1
}

func (v *vocabulary) getWordCount() int { return int(v.entries.length) }

func (v *vocabulary) getEntry(id wordID) *wordEntry { return v.entries.getElement(uint32(id - 1)) }

// findWord returns the ID of word, or 0 if it is unknown. It does not write to v.
func (v *vocabulary) findWord(word string) wordID {
	id, _ := v.ids.Peek(word)
	return id
}

// internWord returns the ID of word, and inserts the word if it is unknown.
func (v *vocabulary) internWord(word string) wordID {
	id, found := v.ids.Get(word)
	if !found {
		word = strings.Clone(word) // a substring would keep its whole text in memory
		id = wordID(v.entries.allocate(1) + 1)
		v.getEntry(id).text = word
		v.ids.Set(word, id)
	}
	return id
}

// hasCapacityFor reports whether newWordCount more words are within the limit.
func (v *vocabulary) hasCapacityFor(newWordCount int) bool {
	return newWordCount == 0 || newWordCount <= wordLimit-v.getWordCount()
}

// checkCapacity returns ErrTooManyWords if interning words would exceed the limit.
func (v *vocabulary) checkCapacity(words []string) error {
	if v.hasCapacityFor(len(words)) {
		return nil
	}
	newWords := map[string]struct{}{}
	for _, word := range words {
		if v.findWord(word) == 0 {
			newWords[word] = struct{}{}
			if !v.hasCapacityFor(len(newWords)) {
				return ErrTooManyWords
			}
		}
	}
	return nil
}
