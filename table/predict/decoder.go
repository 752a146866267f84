package predict

import (
	"encoding/binary"
	"math"
)

// maxTotalCount limits the total count of a stored list, so that further counting cannot
// overflow it.
const maxTotalCount = 1 << 62

// A decoder fills a model from the body of a file. Its methods that return a bool report
// whether the input is valid.
type decoder struct {
	remaining  []byte
	model      *Model
	successors []successor // a buffer for the list being read
	hasFailed  bool        // a number was missing or out of range
}

func (d *decoder) readNumber(minimum, maximum uint64) uint64 {
	number, size := binary.Uvarint(d.remaining)
	if size <= 0 || number < minimum || number > maximum {
		d.hasFailed = true
		return 0
	}
	d.remaining = d.remaining[size:]
	return number
}

// readLength reads the length of a sequence, each element of which takes at least one of
// the remaining bytes.
func (d *decoder) readLength(minimum uint64) int {
	length := d.readNumber(minimum, math.MaxInt32)
	if length > uint64(len(d.remaining)) {
		d.hasFailed = true
		return 0
	}
	return int(length)
}

func (d *decoder) readWordID(minimum wordID) wordID {
	return wordID(d.readNumber(uint64(minimum), uint64(d.model.Words())))
}

func (d *decoder) readWords() bool {
	wordCount := d.readLength(0)
	d.model.vocabulary.ids.Grow(min(wordCount, MaxWords))
	for i := range wordCount {
		size := d.readLength(0)
		if d.hasFailed || d.model.vocabulary.internWord(string(d.remaining[:size])) != wordID(i+1) {
			return false
		}
		d.remaining = d.remaining[size:]
	}
	return !d.hasFailed
}

func (d *decoder) readContexts() bool {
	for range d.readLength(0) {
		older := d.readWordID(0)
		latest := d.readWordID(min(older, 1))
		if !d.readSuccessors() {
			return false
		}
		key, list := contextKey{older, latest}, d.model.lists.addList(d.successors)
		id := d.model.appendContext(context{key, list})
		if d.model.lists.hasDuplicates(list) || older == 0 && !d.linkUniqueContext(key, id) {
			return false
		}
	}
	return !d.hasFailed && d.linkTwoWordContexts()
}

// linkUniqueContext maps key to id. It fails if key is a duplicate.
func (d *decoder) linkUniqueContext(key contextKey, id contextID) bool {
	duplicate, link := d.model.findContext(key)
	d.model.linkContext(key, id, link)
	return duplicate == 0
}

// linkTwoWordContexts links the contexts in order of their older word, by a counting sort.
// Consecutive links then search the same successor list. In file order, each would wait
// for several dependent cache misses.
func (d *decoder) linkTwoWordContexts() bool {
	offsets := make([]uint32, d.model.Words()+2) // per older word, the next index in sorted
	for c := range d.model.iterateContexts {
		offsets[c.key.older+1]++
	}
	for older := 1; older < len(offsets); older++ {
		offsets[older] += offsets[older-1]
	}
	type pendingLink struct {
		latest wordID
		id     contextID
	}
	sorted, id := make([]pendingLink, d.model.Contexts()), contextID(0)
	for c := range d.model.iterateContexts {
		id++
		sorted[offsets[c.key.older]] = pendingLink{c.key.latest, id}
		offsets[c.key.older]++
	}
	for older := 1; older <= d.model.Words(); older++ {
		for _, pending := range sorted[offsets[older-1]:offsets[older]] {
			if !d.linkUniqueContext(contextKey{wordID(older), pending.latest}, pending.id) {
				return false
			}
		}
	}
	return true
}

// readSuccessors reads one list into d.successors.
func (d *decoder) readSuccessors() bool {
	d.successors = d.successors[:0]
	previousCount, totalCount := uint64(maxTotalCount), uint64(0)
	for range d.readLength(1) {
		word, count := d.readWordID(1), d.readNumber(0, min(previousCount, maxTotalCount-totalCount))
		if d.hasFailed {
			return false
		}
		d.successors = append(d.successors, successor{word: word, count: count})
		previousCount = count
		totalCount += count
	}
	return !d.hasFailed && totalCount > 0
}
