package bucket

import (
	"iter"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/inline"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
	"github.com/selforg-go/selforg/internal/nojson"
)

// A List is one self-organizing linked list of keys and values. The zero List is empty,
// ready to use, and under the hybrid rule. Its counters are exact.
//
// Find writes, so a List is not safe for concurrent use. A copy of a List that has been
// used refers to the same records.
type List[K comparable, V any] struct {
	nojson.Unsupported
	store *listStore[K, V] // nil until first use
}

type listStore[K comparable, V any] struct {
	index Index // one bucket of hashed keys, so that a failed probe is one integer comparison
	kind  keys.Kind
	cost  int // that of the last access
}

func (s *listStore[K, V]) getNode(slot int) *nodes.Node[K, V] {
	return nodes.Get[K, V](s.index.nodes, slot, s.index.stride)
}

// ListOptions configures a [List].
type ListOptions struct {
	Rule    adapt.Rule
	MoveNew bool // apply the rule to a new record too, instead of leaving it last
}

// NewList returns an empty list.
func NewList[K comparable, V any](options ListOptions) *List[K, V] {
	s := &listStore[K, V]{kind: keys.KindOf[K]()}
	s.index.InitWithAllocator(keys.KindOther, Config{Rule: options.Rule, MoveNew: options.MoveNew, Buckets: 1}, nodes.GetAllocator[K, V]())
	return &List[K, V]{store: s}
}

func (l *List[K, V]) ensureStore() *listStore[K, V] {
	if l.store == nil {
		l.store = NewList[K, V](ListOptions{}).store
	}
	return l.store
}

func (s *listStore[K, V]) hashKey(key K) uint32 {
	return inline.Value2(func() uint32 {
		if keys.MaybeString[K]() && s.kind == keys.KindString && keys.Loadable(keys.AsString(key)) { // saves two calls
			return keys.Reduce(keys.DigestShort(keys.Load(keys.AsString(key)), len(keys.AsString(key))))
		}
		return keys.Reduce(keys.Hash64(s.kind, key))
	})
}

func (s *listStore[K, V]) findKey(key K) SearchResult {
	return s.index.FindHashed(s.hashKey(key), func(slot int) bool { return s.getNode(slot).Key == key })
}

// accessKey returns the node of key. A hit is one access. A miss is left to the caller, with its result.
func (s *listStore[K, V]) accessKey(key K) (node *nodes.Node[K, V], r SearchResult) {
	x, hash := &s.index, s.hashKey(key)
	x.walkChain(x.chains.getMaskedBucket(0), hash, nodes.GetStride[K, V](),
		func(_ uint32, header *nodes.Header) bool { return header.Tag == hash },
		func(hit SearchResult) { r = hit },
		func(miss SearchResult) { r = miss })
	if r.Slot != NoSlot && s.getNode(r.Slot).Key != key {
		r = s.findKey(key)
	}
	if s.cost = r.Position(); r.Slot == NoSlot {
		return nil, r
	}
	return s.getNode(x.recordExclusiveHit(r)), r
}

// Find returns the value of key. It is one access, and a hit applies the rule.
func (l *List[K, V]) Find(key K) (value V, found bool) {
	node, miss := l.ensureStore().accessKey(key)
	if node == nil {
		l.store.index.RecordAccess(miss)
		return value, false
	}
	return node.Value, true
}

// Peek returns the value of key. It is not an access and moves nothing.
func (l *List[K, V]) Peek(key K) (value V, found bool) {
	if s := l.store; s == nil {
		keys.CheckHashable(key)
	} else if slot := s.findKey(key).Slot; slot != NoSlot {
		return s.getNode(slot).Value, true
	}
	return value, false
}

// FindOrInsert returns the value of key and true, or appends key with the given value and
// returns that and false. It is one access, and a hit applies the rule.
func (l *List[K, V]) FindOrInsert(key K, value V) (V, bool) {
	record, found := l.accessRecord(key, value)
	return record.Value, found
}

// Insert sets the value of key, which is appended if it is new, and reports whether it was
// new. It is one access, and a hit applies the rule.
func (l *List[K, V]) Insert(key K, value V) bool {
	record, found := l.accessRecord(key, value)
	record.Key, record.Value = key, value
	return !found
}

// Access is [List.FindOrInsert] with the zero value, and returns its [List.Cost].
func (l *List[K, V]) Access(key K) int {
	var zero V
	l.accessRecord(key, zero)
	return l.store.cost
}

func (l *List[K, V]) accessRecord(key K, value V) (record *nodes.Node[K, V], found bool) {
	s := l.ensureStore()
	record, miss := s.accessKey(key)
	if found = record != nil; !found {
		record = s.getNode(s.index.Put(miss, nodes.GetAllocator[K, V]()))
		record.Key, record.Value, s.cost = key, value, miss.Position()+1
		s.index.EndWrite()
	}
	return record, found
}

// Preload appends key, or sets its value if it is present, without an access: a new record
// counts as entered, and t is unchanged. It builds the initial list of an experiment.
func (l *List[K, V]) Preload(key K, value V) {
	s := l.ensureStore()
	x, r := &s.index, s.findKey(key)
	if r.Slot == NoSlot {
		for !x.prepareInsert(r, nodes.GetAllocator[K, V]()) {
			r = x.FindEnd(r.hash)
		}
		x.beginWrite(r.version)
		r.Slot = x.appendNode(&x.chains.buckets[0], r, r.hash)
		x.EndWrite()
		x.getOverflowCounts(0).Entries++
	}
	record := s.getNode(r.Slot)
	record.Key, record.Value = key, value
}

// Delete removes key and reports whether it was present. It is not an access.
func (l *List[K, V]) Delete(key K) bool {
	s := l.ensureStore()
	slot := s.index.Delete(s.findKey(key), 0)
	if slot != NoSlot {
		*s.getNode(slot) = nodes.Node[K, V]{}
	}
	return slot != NoSlot
}

// Clear removes every record and sets t to 0. The rule is unchanged.
func (l *List[K, V]) Clear() {
	if s := l.store; s != nil {
		s.index.Clear(nodes.GetAllocator[K, V]())
		s.cost = 0
	}
}

// Clone returns an independent copy, with the same order, counters and rule state.
func (l *List[K, V]) Clone() *List[K, V] {
	s := l.store
	if s == nil {
		return new(List[K, V])
	}
	clone := &listStore[K, V]{kind: s.kind, cost: s.cost}
	clone.index.CopyFrom(&s.index, nodes.GetAllocator[K, V]())
	return &List[K, V]{store: clone}
}

// Len returns the number of records.
func (l *List[K, V]) Len() int {
	if l.store == nil {
		return 0
	}
	return l.store.index.Len()
}

// Cost returns the cost of the last access: the position of a hit, the new length after an
// insertion, or the length after a miss.
func (l *List[K, V]) Cost() int {
	if l.store == nil {
		return 0
	}
	return l.store.cost
}

// Monitor returns the numbers of records entered and of accesses.
func (l *List[K, V]) Monitor() adapt.Monitor {
	if l.store == nil {
		return adapt.Monitor{}
	}
	return l.store.index.getMonitor(0)
}

// Alpha returns the entry rate α: records entered divided by accesses.
func (l *List[K, V]) Alpha() float64 { return l.Monitor().Alpha() }

// Accesses returns t, the number of accesses.
func (l *List[K, V]) Accesses() uint64 { return l.Monitor().Accesses }

// Rule returns the list's rule.
func (l *List[K, V]) Rule() adapt.Rule {
	if l.store == nil {
		return adapt.Rule{}
	}
	return l.store.index.config.Rule
}

// Mode returns the mode in which the last access left the list.
func (l *List[K, V]) Mode() adapt.Mode { return l.Rule().Mode(l.Monitor()) }

// All yields the records, head first, in the order that they had when the loop began. The
// loop may change the list: a record that is deleted or added meanwhile is not yielded.
func (l *List[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		if s := l.store; s != nil {
			s.index.iterateChain(func(slot int) bool { return yield(s.getNode(slot).Key, s.getNode(slot).Value) })
		}
	}
}

// Keys yields the keys as [List.All] does.
func (l *List[K, V]) Keys() iter.Seq[K] {
	return func(yield func(K) bool) {
		l.All()(func(key K, _ V) bool { return yield(key) })
	}
}
