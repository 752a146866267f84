package bucket

import (
	"slices"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/nodes"
)

// CopyFrom makes x an independent copy of source, with the same slots, order, counters and
// rule state. The copy is not frozen or observed, and its serials restart. It may overlap lookups in source.
func (x *Index) CopyFrom(source *Index, allocator nodes.Allocator) {
	*x = Index{
		list: uint64(source.loadList()), counters: source.counters, slotCount: source.slotCount,
		kind: source.kind, flags: source.flags &^ (flagFrozen | flagUpdating | flagObserved),
		wordSize: source.wordSize, smallCapacity: source.smallCapacity, config: source.config,
	}
	if source.extension != nil {
		x.extension = source.extension.clone()
	}
	x.nodes, x.stride = allocator.Allocate(source.Capacity(), source.HoldsStrings())
	source.readConsistent(func() {
		if source.copyNodes(x.nodes, 0, 0, int(x.slotCount), allocator); source.chains != nil {
			x.chains = source.chains.clone()
		}
	})
	x.selectPath()
}

func (e *extension) clone() *extension {
	clone := newExtension()
	clone.deletedCount, clone.smallOverflow = e.deletedCount, e.smallOverflow
	clone.tombstones.slots = append(clone.tombstones.slots, e.tombstones.slots...)
	clone.deleted.copyFrom(&e.deleted)
	if e.rules != nil {
		clone.rules = &ruleState{state: e.rules.state}
		if counts := e.rules.overflowCounts.Load(); counts != nil {
			clone.rules.overflowCounts.Store(new(slices.Clone(*counts)))
		}
		clone.rules.state.Records = slices.Clone(e.rules.state.Records)
	}
	return clone
}

func (c *chains) clone() *chains {
	clone := *c
	clone.counterLimit, clone.pending = adapt.CountersFull, nil
	clone.buckets, clone.keyPointers = slices.Clone(c.buckets), slices.Clone(c.keyPointers)
	return &clone
}
