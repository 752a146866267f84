package cache

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFindPositionBeyondTheRangeOfATag(t *testing.T) {
	// The queue is longer than positionRange. Only the two chunks that are read are allocated.
	var q queues
	const front = ^uint32(0) - 5
	first, second := new(node), new(node)
	q.main.chunks, q.main.front, q.main.length = make([]*[chunkLength]*node, 2*positionRange/chunkLength), front, positionRange+1
	positions := map[*node]uint32{first: q.main.front, second: q.main.front + positionRange}
	for n, position := range positions {
		*q.main.getChunk(position) = new([chunkLength]*node)
		*q.main.getItem(position) = n
		storeTag(n, mainQueueBit, position)
	}
	for n, expected := range positions {
		_, position := q.findPosition(n)
		assert.Equal(t, expected, position)
	}
}

func TestDequeGrowsAtBothEnds(t *testing.T) {
	const count = 5 * chunkLength
	var d deque[int]
	for i := range count {
		d.pushFront(-1 - i)
		d.pushBack(i)
	}
	for i := range count {
		assert.Equal(t, i-count, d.popFront())
		assert.Equal(t, count-1-i, d.popBack())
	}
}
