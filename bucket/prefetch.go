package bucket

import (
	"runtime"

	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/relaxed"
)

// A Prefetcher collects keys of an Index in the chained form, and loads what searches for them
// will read, so that their cache misses overlap. It writes nothing to the Index.
type Prefetcher struct {
	count   int
	indexes [64]uint32 // per key: its bucket, and then a slot of its chain
}

// AddString adds a string key.
func (p *Prefetcher) AddString(x *Index, text string) {
	if c := x.chains; keys.Loadable(text) {
		p.AddHash(x, c.hashPacked(c.secret.Salt(keys.Load(text)), uint32(len(text))))
	} else {
		p.AddHash(x, c.hashPacked(c.packString(text), getLengthTag(text)))
	}
}

// AddWord adds a key of [keys.KindWord].
func (p *Prefetcher) AddWord(x *Index, word uint64) { p.AddHash(x, x.chains.hashWord(word)) }

// AddHash adds a key with the argument of [Index.FindHashed].
func (p *Prefetcher) AddHash(x *Index, hash uint32) {
	if p.count == len(p.indexes) {
		p.Flush(x)
	}
	p.indexes[p.count] = uint32(x.chains.getBucketIndex(hash))
	p.count++
}

// Flush loads the bucket and the first two nodes of each key, and empties p. No branch depends
// on a loaded value, so the loads of a pass overlap.
func (p *Prefetcher) Flush(x *Index) {
	c, indexes := x.chains, p.indexes[:p.count]
	for i, index := range indexes {
		indexes[i] = relaxed.Load(&c.buckets[index].head) & c.slotMask
	}
	for range 2 {
		for i, slot := range indexes {
			indexes[i] = min(relaxed.Load(&x.getHeader(slot).Link), c.capacity-1)
		}
	}
	p.count = 0
	runtime.KeepAlive(p)
}
