package bucket

import (
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
)

// Growing millions of entries at once would be a pause of a second. So a large Index does most of
// that work beside its current arrays, in a step every few insertions, and then replaces them.
// Lookups use only the current arrays, and pay nothing.
const (
	slotsPerStep      = 1 << 12
	insertionsPerStep = 1 << 5 // the steps take under 1% as many insertions as there are slots

	minRehashedInSteps = 1 << 17 // entries
	minPreparedInSteps = 1 << 20 // slots
)

// pendingGrowth is the progress of that work.
type pendingGrowth struct {
	// The next buckets and links, or nil. A step that finds a deleted slot discards them.
	buckets                []bucket
	links                  []nodes.Header
	rehashStart, rehashEnd uint32 // the slots that they hold

	// The next nodes, or nil. Most of the time of a copy would be the page faults of its target.
	nodes        nodes.Array
	nodeCapacity int
	touchedCount int // the nodes that have been written, and so are in memory
}

func (c *chains) ensurePending() *pendingGrowth {
	if c.pending == nil {
		c.pending = new(pendingGrowth)
	}
	return c.pending
}

func (c *chains) cancelRehash() {
	if p := c.pending; p != nil {
		p.buckets, p.links = nil, nil
	}
}

// growBuckets raises maxEntries, by doubling the buckets or by a step towards that.
func (x *Index) growBuckets(entryCount int) {
	c := x.chains
	if x.config != &defaultConfig || x.kind == keys.KindCustom || c.usesMaphash ||
		entryCount < minRehashedInSteps || entryCount != int(x.slotCount)+1 {
		x.rebuildBuckets(x.getBucketCount(entryCount), x.collectChainOrder())
		return
	}
	p := c.ensurePending()
	if p.buckets == nil {
		p.buckets, c.maxEntries = make([]bucket, 2*len(c.buckets)), x.slotCount+insertionsPerStep
		return // an allocation can take as long as writing the array
	} else if p.links == nil {
		p.links, p.rehashStart, p.rehashEnd = make([]nodes.Header, x.slotCount), x.slotCount, x.slotCount
	}
	start := p.rehashStart - min(p.rehashStart, slotsPerStep)
	links, linkStride := nodes.ViewHeaders(p.links)
	x.prependNodes(p.buckets, links, linkStride, start, p.rehashStart)
	if p.rehashStart, c.maxEntries = start, x.slotCount+insertionsPerStep; start == 0 {
		for slot, header := range p.links {
			x.getHeader(uint32(slot)).Link = header.Link
		}
		x.prependNodes(p.buckets, x.nodes, x.stride, p.rehashEnd, x.slotCount)
		x.setBuckets(p.buckets)
		c.cancelRehash()
	}
}

// scheduleNodeGrowth makes the insertions into the last slots of a large array call prepareNextNodes.
func (x *Index) scheduleNodeGrowth() {
	if c := x.chains; c != nil && c.capacity >= minPreparedInSteps {
		c.slotLimit = c.capacity - c.capacity/(slotsPerStep/insertionsPerStep)
		if x.config == &defaultConfig { // the insertion that has copied the nodes allocates no buckets too
			c.maxEntries = max(c.maxEntries, x.slotCount+1)
		}
	}
}

// prepareNextNodes raises slotLimit, and takes a step towards the next array if one will be needed.
func (x *Index) prepareNextNodes(allocator nodes.Allocator) {
	c := x.chains
	c.slotLimit = min(x.slotCount+insertionsPerStep, c.capacity)
	if !x.needsMoreSlots(x.Len()) || c.capacity == MaxLen {
		return
	}
	p := c.ensurePending()
	if p.nodes.IsNil() {
		p.nodeCapacity, p.touchedCount = x.getNextCapacity(), 0
		p.nodes, _ = allocator.Allocate(p.nodeCapacity, x.HoldsStrings())
	}
	if count := min(slotsPerStep, x.Capacity()-p.touchedCount); count > 0 {
		allocator.Clear(p.nodes.StartAt(uint32(p.touchedCount), x.stride), count, x.HoldsStrings())
		p.touchedCount += count
	}
}

// takeNextNodes ends the preparation of an array, and returns it if it has the given capacity.
func (x *Index) takeNextNodes(capacity int) (array nodes.Array) {
	c := x.chains
	if p := c.pending; p != nil {
		if p.nodeCapacity == capacity {
			array = p.nodes
		}
		p.nodes = nodes.Array{}
	}
	c.slotLimit = c.capacity
	return array
}
