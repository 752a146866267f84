package predict

import "math"

const pageSize = 1 << 10 // elements per page

// A pagedArray is an append-only array with 32-bit indexes. Unlike a slice, it grows
// without copying, so it leaves no garbage and pointers to its elements stay valid.
type pagedArray[T any] struct {
	pages  []*[pageSize]T
	length uint32
}

// allocate appends count zero elements on one page, and returns the index of the first.
// It skips the rest of the last page if they do not fit there. count is at most pageSize.
func (a *pagedArray[T]) allocate(count uint32) uint32 {
	if capacity := uint32(len(a.pages)) * pageSize; count > capacity-a.length {
		if capacity > math.MaxUint32-pageSize {
			panic("predict: the number of contexts or successors overflows uint32")
		}
		a.pages, a.length = append(a.pages, new([pageSize]T)), capacity
	}
	a.length += count
	return a.length - count
}

func (a *pagedArray[T]) getElement(index uint32) *T { return &a.pages[index/pageSize][index%pageSize] }

// getSlice returns the count elements from index start, which must be on one page.
func (a *pagedArray[T]) getSlice(start, count uint32) []T {
	return a.pages[start/pageSize][start%pageSize:][:count]
}
