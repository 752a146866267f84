package cache

import (
	"sync/atomic"
	"time"
)

// heapArity is the number of children per item. Four items fill one cache line.
const heapArity = 4

// An expiryHeap is a min-heap of the nodes that have a deadline. It does not use
// container/heap, which boxes each item and calls through an interface at each step.
type expiryHeap struct {
	layout           layout
	items            deque[heapItem]
	earliestDeadline atomic.Int64 // that of the first item, or noDeadline; read without the mutex
}

type heapItem struct {
	deadline time.Duration // when last positioned; a hit may since have extended the node's own
	node     *node
}

func (h *expiryHeap) reset() {
	h.items = deque[heapItem]{}
	h.earliestDeadline.Store(int64(noDeadline))
}

func (h *expiryHeap) canExpire() bool { return h.earliestDeadline.Load() != int64(noDeadline) }

// isDue reports whether the first node may have expired at now.
func (h *expiryHeap) isDue(now time.Duration) bool { return h.earliestDeadline.Load() <= int64(now) }

// add inserts n, unless it has no deadline.
func (h *expiryHeap) add(n *node) {
	if deadline := h.layout.getDeadline(n); deadline != noDeadline {
		h.fixHeap(heapItem{deadline, n}, h.items.pushBack(heapItem{}))
	}
}

// remove deletes n, which has a deadline.
func (h *expiryHeap) remove(n *node) {
	if last := h.items.popBack(); last.node != n {
		h.fixHeap(last, h.layout.getMetadata(n).heapIndex)
	} else if h.items.length == 0 {
		h.earliestDeadline.Store(int64(noDeadline))
	}
}

// checkFirst returns the first node if it has expired at now. Otherwise it repositions that
// node by its extended deadline and returns nil. The heap is due.
func (h *expiryHeap) checkFirst(now time.Duration) *node {
	n := h.items.getItem(0).node
	if h.layout.hasExpired(n, now) {
		return n
	}
	h.fixHeap(heapItem{h.layout.getDeadline(n), n}, 0)
	return nil
}

// fixHeap stores item, sifting up or down from the vacant index.
func (h *expiryHeap) fixHeap(item heapItem, index uint32) {
	for index > 0 {
		parent := (index - 1) / heapArity
		if h.items.getItem(parent).deadline <= item.deadline {
			break
		}
		h.setItem(index, *h.items.getItem(parent))
		index = parent
	}
	for length := uint32(h.items.length); heapArity*index+1 < length; {
		earliestChild, earliest := index, item
		for child := heapArity*index + 1; child < min(heapArity*(index+1)+1, length); child++ {
			if candidate := h.items.getItem(child); candidate.deadline < earliest.deadline {
				earliestChild, earliest = child, *candidate
			}
		}
		if earliestChild == index {
			break
		}
		h.setItem(index, earliest)
		index = earliestChild
	}
	h.setItem(index, item)
}

func (h *expiryHeap) setItem(index uint32, item heapItem) {
	*h.items.getItem(index), h.layout.getMetadata(item.node).heapIndex = item, index
	if index == 0 {
		h.earliestDeadline.Store(int64(item.deadline))
	}
}
