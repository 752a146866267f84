package bucket

import (
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
)

// A chain is flooded if it is longer than floodMargin plus floodFactor times the mean length,
// which chance does not explain at any load.
const (
	floodMargin = 24
	floodFactor = 3
)

// isFlooded reports whether a chain of the given length calls for switchToMaphash. Only strings
// and words have hashes that a seed determines or that can be computed. Those of other keys are
// secret, so they flood a chain only if they are equal, which no further hash would change.
func (x *Index) isFlooded(length int) bool {
	c := x.chains
	return (x.kind == keys.KindString || x.kind == keys.KindWord) && !c.usesMaphash &&
		(length-floodMargin)/floodFactor > x.Len()/len(c.buckets)
}

// switchToMaphash hashes every key again with hash/maphash.
func (x *Index) switchToMaphash(version uint32) {
	c := x.chains
	x.beginResize(version)
	c.usesMaphash = true
	for slot := range x.iterateSlots {
		if header := x.getHeader(uint32(slot)); x.kind == keys.KindWord {
			header.Tag = c.hashWord(nodes.GetWord(header, x.wordSize))
		} else {
			*nodes.GetWords(header) = c.packString(x.GetString(slot))
		}
	}
	x.rebuildBuckets(len(c.buckets), x.collectChainOrder())
	x.selectPath()
	x.endResize()
}
