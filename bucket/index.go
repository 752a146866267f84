package bucket

import (
	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
)

// An Index maps keys to slots, for the containers of this module. It must be initialized by [Index.Init], and must not be
// copied afterwards. The package comment defines its terms.
type Index struct {
	list      uint64               // the smallList; first, which aligns it for atomic access
	counters  adapt.PackedCounters // the monitor of the small form
	slotCount uint32               // the slots in use, deleted ones included
	version   uint32               // see version.go

	kind       keys.Kind
	path       Path
	flags      flags
	isIterated uint8 // 1 once a Cursor may hold a serial; readers set it concurrently

	nodes         nodes.Array // one per slot
	stride        uint32      // the size of a node
	smallCapacity uint8       // the number of nodes in the small form
	wordSize      uint8       // the size of a key of keys.KindWord
	isWalking     uint8       // see StepWalk; readers set it concurrently

	chains    *chains    // nil in the small form
	extension *extension // nil until a field of it is needed
	config    *Config    // never written; shared with clones
}

// extension holds the state that a default Index needs only after a deletion, or a Clear during iteration.
type extension struct {
	deleted      bitSet      // the deleted slots
	serialRuns   []serialRun // empty while each serial equals its slot
	rules        *ruleState  // nil if the rule needs no state and counts fit in the buckets
	observer     any         // see SetObserver
	deletedCount uint32
	tombstones   tombstones

	smallOverflow adapt.Monitor // the exact counts that Index.counters could not hold
}

type flags uint8

const (
	flagFrozen     flags = 1 << iota
	flagUpdating         // a callback of Update is running
	flagResizing         // see beginResize
	flagTombstones       // there is a tombstone
	flagObserved
	flagMTF       // the rule is mtf
	flagTranspose // the rule is transpose; these two are the highest bits, so one comparison tests both

	// An insertion must first act on these.
	insertionFlags = flagFrozen | flagUpdating | flagResizing | flagTombstones
)

// Init makes x an empty Index with the default Config, for keys of the given kind and size. array
// has [InitialCapacity] zeroed nodes. Only this module can construct one, so no other caller can
// reach the operations whose preconditions an Index does not check.
func (x *Index) Init(kind keys.Kind, keySize uint8, array nodes.Array, stride uint32) {
	if array.IsNil() {
		panic("bucket: an Index can be initialized only by the containers of this module")
	}
	x.kind, x.path, x.config = kind, getSmallPath(kind), &defaultConfig
	x.nodes, x.stride, x.smallCapacity, x.wordSize = array, stride, InitialCapacity, keySize
}

// InitWithAllocator is [Index.Init] with a new array, and then [Index.SetConfig]. kind is not [keys.KindWord].
func (x *Index) InitWithAllocator(kind keys.Kind, config Config, allocator nodes.Allocator) {
	array, stride := allocator.Allocate(InitialCapacity, false)
	x.Init(kind, 0, array, stride)
	x.SetConfig(config, allocator)
}

// SetConfig replaces the Config of an empty Index, and keeps its capacity.
func (x *Index) SetConfig(config Config, allocator nodes.Allocator) {
	if x.CheckEmpty(); x.config == nil {
		panic("bucket: SetConfig before Init")
	}
	if x.slotCount > 0 || x.chains != nil || x.counters != 0 {
		x.Clear(allocator)
	}
	x.config = config.share()
	x.flags &^= flagMTF | flagTranspose
	switch config.Rule.GetFixedMode() {
	case adapt.ModeMTF:
		x.flags |= flagMTF
	case adapt.ModeTranspose:
		x.flags |= flagTranspose
	case adapt.ModeOther:
	}
	x.resetRuleState()
	if x.chains != nil || !config.allowsSmallForm() {
		capacity := max(x.Capacity(), minChainedCapacity)
		x.chains = nil
		x.resize(capacity, capacity, allocator)
	}
	x.selectPath()
}

//go:noinline
func newExtension() *extension {
	e := new(extension)
	e.deleted.words, e.tombstones.slots = e.deleted.firstWord[:], e.tombstones.firstSlots[:0]
	return e
}

func (x *Index) ensureExtension() *extension {
	e := x.extension
	if e == nil {
		e = newExtension()
		x.extension = e
	}
	return e
}

// Kind returns the kind of the keys.
func (x *Index) Kind() keys.Kind { return x.kind }

// HasChains reports whether x is in the chained form.
func (x *Index) HasChains() bool { return x.chains != nil }

// HoldsStrings reports whether the nodes hold packed strings, so that the container must read
// a key through [Index.GetString]. That is so for string keys in the chained form.
func (x *Index) HoldsStrings() bool { return x.kind == keys.KindString && x.chains != nil }

// GetNodes returns the other arguments of [nodes.Get]. It panics unless slot is used, which keeps
// a slot from before a callback of the user's from reaching outside the array.
func (x *Index) GetNodes(slot int) (array nodes.Array, stride uint32) {
	if uint(slot) >= uint(x.slotCount) {
		panic("table: a callback or a concurrent write removed entries during an operation")
	}
	return x.nodes, x.stride
}

// Len returns the number of entries, or 0 if x is nil.
func (x *Index) Len() int {
	if x == nil {
		return 0
	}
	return int(x.slotCount - x.getDeletedCount())
}

func (x *Index) getDeletedCount() uint32 {
	if x.extension == nil {
		return 0
	}
	return x.extension.deletedCount
}

// Capacity returns the number of nodes.
func (x *Index) Capacity() int {
	if x.chains != nil {
		return int(x.chains.capacity)
	}
	return int(x.smallCapacity)
}

// IsUsed reports whether slot holds an entry, or did before a deletion.
func (x *Index) IsUsed(slot int) bool { return uint(slot) < uint(x.slotCount) }

// IsLive reports whether slot holds an entry.
func (x *Index) IsLive(slot int) bool {
	return x.IsUsed(slot) && (x.extension == nil || !x.extension.deleted.contains(slot))
}

// SetObserver keeps the container's observer, whose type depends on that of the keys. While
// it is not nil, there is no fast path, so that the container can report every access.
func (x *Index) SetObserver(observer any) {
	x.CheckMutable()
	if x.flags &^= flagObserved; observer != nil {
		x.flags |= flagObserved
	}
	x.ensureExtension().observer = observer
	x.selectPath()
}

// IsObserved reports whether x has an observer.
func (x *Index) IsObserved() bool { return x.flags&flagObserved != 0 }

// GetObserver returns the observer, if [Index.IsObserved].
func (x *Index) GetObserver() any { return x.extension.observer }
