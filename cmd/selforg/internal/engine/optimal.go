package engine

import "slices"

// A fixedOrder sums, bucket by bucket, the cost of the best fixed order in hindsight.
type fixedOrder struct {
	extraCost int64 // the probes past the head
	extraHits int64 // the hits past the head
}

// addBucket orders one bucket whose keys have these counts, which it sorts.
func (f *fixedOrder) addBucket(counts []int64) {
	slices.Sort(counts)
	for i, count := range counts[:len(counts)-1] {
		f.extraCost += count * int64(len(counts)-1-i)
		f.extraHits += count - 1
	}
}

// addTable orders each bucket of t.
func (f *fixedOrder) addTable(t *idTable, countsByID []int64) {
	// Each key is linked to the previous one in its bucket, by its ID plus 1.
	last, previous := make([]uint32, t.Buckets()), make([]uint32, 1, t.Len()+1)
	clear(last) // writing first saves a second page fault on each new page
	for bucketIndex := range t.Homes() {
		previous = append(previous, last[bucketIndex])
		last[bucketIndex] = uint32(len(previous) - 1)
	}
	var counts []int64
	for end := len(previous) - 1; end > 0; end-- {
		if previous[end] == 0 {
			continue
		}
		counts = counts[:0]
		for link := uint32(end); link != 0; link, previous[link] = previous[link], 0 {
			counts = append(counts, countsByID[link-1])
		}
		f.addBucket(counts)
	}
}

// getResult returns the cost of the order on the trace that measured has counted.
func (f *fixedOrder) getResult(measured *costMeter) Result {
	m := costMeter{hits: measured.hits, headHits: measured.hits - f.extraHits}
	m.accesses, m.cost = measured.accesses, measured.accesses+f.extraCost
	return m.getResult(Optimal)
}
