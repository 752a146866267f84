package ranked

const (
	fanout      = 31             // makes a node four cache lines
	rebuildFill = fanout * 3 / 4 // how full a rebuild leaves a node
	noNode      = ^uint32(0)
)

// A slot is an id in a leaf, or a child in an inner node.
type slot struct {
	ref  uint32
	size uint32 // the ids under it; 1 in a leaf
}

type node struct {
	parent    uint32 // noNode at the root
	slotCount uint32
	slots     [fanout]slot
}

// A tree is a sequence of ids in a B-tree whose slots count the ids under them.
// Nodes split but never merge: once many are nearly empty, the tree is rebuilt.
type tree struct {
	nodes  []node
	leaves []uint32 // by id, the node that holds it, or noNode
	length int
	root   uint32
	height int // the levels above the leaves
}

func newTree() tree { return tree{nodes: []node{{parent: noNode}}} }

// findSlot returns the index of ref's slot, and the number of ids under earlier slots.
func (n *node) findSlot(ref uint32) (index int, before uint32) {
	for ; n.slots[index].ref != ref; index++ {
		before += n.slots[index].size
	}
	return index, before
}

func (n *node) insertSlot(index int, s slot) {
	copy(n.slots[index+1:n.slotCount+1], n.slots[index:])
	n.slots[index] = s
	n.slotCount++
}

func (n *node) sumSizes() (size uint32) {
	for _, s := range n.slots[:n.slotCount] {
		size += s.size
	}
	return size
}

// findPosition returns the 1-based position of id.
func (t *tree) findPosition(id uint32) int {
	position := 1
	for ref, nodeIndex := id, t.leaves[id]; nodeIndex != noNode; ref, nodeIndex = nodeIndex, t.nodes[nodeIndex].parent {
		_, before := t.nodes[nodeIndex].findSlot(ref)
		position += int(before)
	}
	return position
}

func (t *tree) contains(id uint32) bool { return int(id) < len(t.leaves) && t.leaves[id] != noNode }

// appendID appends the next id, or one that was removed.
func (t *tree) appendID(id uint32) {
	if int(id) == len(t.leaves) {
		t.leaves = append(t.leaves, noNode)
	}
	t.insertID(id, t.length+1)
}

// moveID takes id from one position to another that is not behind it.
func (t *tree) moveID(id uint32, from, to int) {
	if from == to {
		return
	}
	leaf := &t.nodes[t.leaves[id]]
	index, _ := leaf.findSlot(id)
	if target := index - (from - to); target >= 0 {
		copy(leaf.slots[target+1:index+1], leaf.slots[target:])
		leaf.slots[target].ref = id
		return
	}
	t.removeID(id)
	t.insertID(id, to)
}

func (t *tree) removeID(id uint32) {
	nodeIndex := t.leaves[id]
	leaf := &t.nodes[nodeIndex]
	index, _ := leaf.findSlot(id)
	copy(leaf.slots[index:], leaf.slots[index+1:leaf.slotCount])
	leaf.slotCount--
	for parent := leaf.parent; parent != noNode; nodeIndex, parent = parent, t.nodes[parent].parent {
		index, _ = t.nodes[parent].findSlot(nodeIndex)
		t.nodes[parent].slots[index].size--
	}
	t.leaves[id] = noNode
	t.length--
}

// insertID puts id, which is in no leaf, at a position.
func (t *tree) insertID(id uint32, position int) {
	nodeIndex, before := t.root, uint32(position-1)
	for range t.height {
		n, index := &t.nodes[nodeIndex], 0
		for ; before > n.slots[index].size; index++ {
			before -= n.slots[index].size
		}
		n.slots[index].size++
		nodeIndex = n.slots[index].ref
	}
	t.nodes[nodeIndex].insertSlot(int(before), slot{id, 1})
	t.leaves[id] = nodeIndex
	t.length++
	for level := 0; t.nodes[nodeIndex].slotCount == fanout; level++ {
		nodeIndex = t.splitNode(nodeIndex, level)
	}
	// Half-full nodes alone stay under this bound, so each rebuild is amortized over
	// a number of moves in proportion to the length.
	if len(t.nodes) > fanout+len(t.leaves)/(fanout/4) {
		t.rebuild()
	}
}

// splitNode moves the second half of a node to a new one, and returns their parent.
func (t *tree) splitNode(nodeIndex uint32, level int) uint32 {
	if nodeIndex == t.root {
		t.root = t.addNode([]slot{{nodeIndex, t.nodes[nodeIndex].sumSizes()}}, level+1).ref
		t.height++
	}
	parent := t.nodes[nodeIndex].parent
	t.nodes[nodeIndex].slotCount = fanout / 2
	sibling := t.addNode(t.nodes[nodeIndex].slots[fanout/2:], level)
	t.nodes[sibling.ref].parent = parent
	index, _ := t.nodes[parent].findSlot(nodeIndex)
	t.nodes[parent].slots[index].size -= sibling.size
	t.nodes[parent].insertSlot(index+1, sibling)
	return parent
}

// addNode makes the parent of the given slots. level is 0 for a leaf.
func (t *tree) addNode(slots []slot, level int) slot {
	nodeIndex, n := uint32(len(t.nodes)), node{parent: noNode}
	n.slotCount = uint32(copy(n.slots[:], slots))
	for _, s := range slots {
		if level == 0 {
			t.leaves[s.ref] = nodeIndex
		} else {
			t.nodes[s.ref].parent = nodeIndex
		}
	}
	t.nodes = append(t.nodes, n)
	return slot{nodeIndex, n.sumSizes()}
}

func (t *tree) rebuild() {
	row := t.collectIDs(make([]slot, 0, t.length), t.root, t.height)
	t.nodes = t.nodes[:0]
	for t.height = 0; ; t.height++ {
		above := row[:0]
		for start := 0; start < len(row); start += rebuildFill {
			above = append(above, t.addNode(row[start:min(start+rebuildFill, len(row))], t.height))
		}
		if row = above; len(row) == 1 {
			t.root = row[0].ref
			return
		}
	}
}

// collectIDs appends the ids under a node, in order.
func (t *tree) collectIDs(ids []slot, nodeIndex uint32, level int) []slot {
	slots := t.nodes[nodeIndex].slots[:t.nodes[nodeIndex].slotCount]
	if level == 0 {
		return append(ids, slots...)
	}
	for _, s := range slots {
		ids = t.collectIDs(ids, s.ref, level-1)
	}
	return ids
}
