package syncmap

import "sync"

// A Slot is the position of one key in a [Map], with its segment locked. Readers are not
// blocked. Its holder may call [Map.Set] or Remove once, and must call Unlock. Until
// then it must not lock another Slot of the Map.
type Slot struct {
	Node *Header // the key's node when the Slot was locked, or nil

	table      *Table
	generation *generation
	segment    *segment
	hash       uint32
	isSparse   bool // Unlock is to try a merge
}

// lockSlot locks the segment of hash, and sets slot.Node to the head of its chain.
func (t *Table) lockSlot(slot *Slot, hash uint32) {
	d := t.root.Load()
	s := d.lockSegment(hash)
	*slot = Slot{Node: s.getHead(hash).load(), table: t, generation: d.generation, segment: s, hash: hash}
}

// Unlock ends the use of the Slot.
func (slot *Slot) Unlock() {
	slot.segment.mutex.Unlock()
	if slot.isSparse {
		slot.table.mergeSparse(slot.generation, slot.hash)
	}
}

// Remove unlinks Node, if it is not nil.
func (slot *Slot) Remove() {
	if slot.Node != nil {
		slot.segment.unlink(slot.Node)
		slot.generation.length.Add(-1)
		slot.isSparse = slot.table.shouldTryMerge(slot.segment)
	}
}

func (slot *Slot) put(n *Header) {
	if slot.Node == nil {
		slot.generation.length.Add(1)
	}
	slot.table.put(slot.generation, slot.segment, slot.Node, n)
}

// FindExclusive returns the node of key, or nil, and counts no access. The caller holds
// the writer lock of the exclusive Table t.
func FindExclusive[K comparable](t *Table, key K, hash uint32) *Header {
	return findInChain(t.root.Load().getSegment(hash).getHead(hash).load(), key, hash)
}

// findInChain returns the node of key in a locked chain that starts at n, or nil.
func findInChain[K comparable](n *Header, key K, hash uint32) *Header {
	for n != nil && (n.hash != hash || *getKeyPointer[K](n) != key) {
		n = n.next.load()
	}
	return n
}

// PutExclusive replaces old by the new node n, or inserts n if old is nil. The caller
// holds the writer lock.
func (t *Table) PutExclusive(old, n *Header) {
	d := t.root.Load()
	t.put(d.generation, d.getSegment(n.hash), old, n)
}

// RemoveExclusive unlinks n, which is in t. The caller holds the writer lock.
func (t *Table) RemoveExclusive(n *Header) {
	d := t.root.Load()
	s := d.getSegment(n.hash)
	if s.unlink(n); t.shouldTryMerge(s) {
		t.mergeSparse(d.generation, n.hash)
	}
}

// put links n in the position of old, or at the end of its chain if old is nil. It counts
// as one access. s is locked.
func (t *Table) put(g *generation, s *segment, old, n *Header) {
	if old != nil {
		n.next.initialize(old.next.load())
		s.findLink(n.hash, old).store(n)
		t.countOverwrite(s, n)
		return
	}
	s.countAccesses(n.hash, 1, 1)
	s.findLink(n.hash, nil).store(n)
	if s.length++; int(s.length) > t.getMaxLength(s.mask.Load()) {
		t.split(g, s)
	}
}

// countOverwrite samples a write to the existing key of n. s is locked.
func (t *Table) countOverwrite(s *segment, n *Header) {
	if isSampled(headPeriod) {
		s.applyRule(t.rule, n, s.countAccesses(n.hash, 0, headPeriod))
	}
}

func (s *segment) unlink(n *Header) {
	s.findLink(n.hash, n).store(n.next.load())
	s.length--
}

// getWriterLock returns the mutex that guards the links of s.
func (t *Table) getWriterLock(s *segment) *sync.Mutex {
	if t.writerLock != nil {
		return t.writerLock
	}
	return &s.mutex
}
