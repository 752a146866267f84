package cache

// chunkLength is the number of items that a deque or the ghost table allocates at a time.
const chunkLength = 256

// A deque grows and shrinks by one chunk at a time, so no call copies its items. An
// item keeps its position until it is popped. Positions wrap around.
type deque[T any] struct {
	chunks     []*[chunkLength]T // a ring whose length is a power of two; nil where there is no item
	spareChunk *[chunkLength]T   // saves an allocation when a push follows a pop
	front      uint32            // the position of the first item
	length     int
}

func (d *deque[T]) getChunk(position uint32) **[chunkLength]T {
	return &d.chunks[int(position/chunkLength)&(len(d.chunks)-1)]
}

func (d *deque[T]) getItem(position uint32) *T {
	return &d.chunks[int(position/chunkLength)&(len(d.chunks)-1)][position%chunkLength]
}

// pushBack appends item and returns its position.
func (d *deque[T]) pushBack(item T) uint32 {
	position := d.front + uint32(d.length)
	if position%chunkLength == 0 {
		d.addChunk(position)
	}
	*d.getItem(position) = item
	d.length++
	return position
}

// pushFront prepends item and returns its position.
func (d *deque[T]) pushFront(item T) uint32 {
	if d.front%chunkLength == 0 {
		d.addChunk(d.front - 1)
	}
	d.front--
	*d.getItem(d.front) = item
	d.length++
	return d.front
}

// addChunk allocates the chunk of position, which is adjacent to the front or the back.
func (d *deque[T]) addChunk(position uint32) {
	if len(d.chunks) == 0 || *d.getChunk(position) != nil {
		old := *d
		d.chunks = make([]*[chunkLength]T, max(2*len(old.chunks), 1))
		for i := range uint32(len(old.chunks)) {
			*d.getChunk(d.front + i*chunkLength) = *old.getChunk(d.front + i*chunkLength)
		}
	}
	if d.spareChunk == nil {
		d.spareChunk = new([chunkLength]T)
	}
	*d.getChunk(position), d.spareChunk = d.spareChunk, nil
}

func (d *deque[T]) popFront() T {
	position := d.front
	d.front++
	return d.takeItem(position, d.front%chunkLength == 0)
}

func (d *deque[T]) popBack() T {
	position := d.front + uint32(d.length-1)
	return d.takeItem(position, position%chunkLength == 0)
}

func (d *deque[T]) takeItem(position uint32, isLastOfChunk bool) (item T) {
	chunk := d.getChunk(position)
	stored := &(*chunk)[position%chunkLength]
	item, *stored = *stored, item
	if isLastOfChunk {
		d.spareChunk, *chunk = *chunk, nil
	}
	d.length--
	return item
}
