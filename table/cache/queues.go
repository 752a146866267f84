package cache

import "sync/atomic"

// queues are the two FIFO queues of the policy. Every entry is in exactly one, and its tag
// records which, and at what position.
type queues struct {
	small, main deque[*node]
}

func (q *queues) countEntries() int { return q.small.length + q.main.length }

func (q *queues) getQueue(tag uint32) *deque[*node] {
	if tag&mainQueueBit != 0 {
		return &q.main
	}
	return &q.small
}

// enqueueNew appends n, which is not yet in the table, to the queue that queueState names.
func (q *queues) enqueueNew(n *node, queueState uint32) {
	n.Tag |= q.getQueue(queueState).pushBack(n)<<positionShift | queueState
}

// enqueueColdest makes n, which is not yet in the table, the main queue's next victim.
func (q *queues) enqueueColdest(n *node) {
	n.Tag |= q.main.pushFront(n)<<positionShift | mainQueueBit
}

// requeue appends a popped node to the queue that tag names, and gives it that tag's state.
func (q *queues) requeue(n *node, tag uint32) { storeTag(n, tag, q.getQueue(tag).pushBack(n)) }

func storeTag(n *node, tag, position uint32) {
	atomic.StoreUint32(&n.Tag, position<<positionShift|tag&(metadataBit|queueStateMask))
}

// findPosition returns n's queue and its position there. The tag determines the position
// only in a queue of at most positionRange nodes; a longer one has several candidates.
func (q *queues) findPosition(n *node) (*deque[*node], uint32) {
	tag := loadTag(n)
	queue := q.getQueue(tag)
	position := queue.front + (tag>>positionShift-queue.front)%positionRange
	for *queue.getItem(position) != n {
		position += positionRange
	}
	return queue, position
}

// replace gives n, which is not yet in the table, the position and the state of old. An
// overwrite counts as a use only of an unused entry, so one that follows a hit changes nothing.
func (q *queues) replace(old, n *node) {
	queue, position := q.findPosition(old)
	*queue.getItem(position) = n
	tag := loadTag(old) &^ metadataBit
	if tag&maxUseCount == 0 {
		tag++
	}
	n.Tag |= tag
}

// dequeue takes n out of its queue. The front node fills the gap, so that a queue never
// holds a removed node or a hole.
func (q *queues) dequeue(n *node) {
	queue, position := q.findPosition(n)
	if front := queue.popFront(); front != n {
		*queue.getItem(position) = front
		storeTag(front, loadTag(front), position)
	}
}

// listNodes returns the main queue and then the small one, each from back to front.
func (q *queues) listNodes() []*node {
	nodes := make([]*node, 0, q.countEntries())
	for _, queue := range []*deque[*node]{&q.main, &q.small} {
		for i := queue.length - 1; i >= 0; i-- {
			nodes = append(nodes, *queue.getItem(queue.front + uint32(i)))
		}
	}
	return nodes
}
