package bucket

import (
	"math"

	"github.com/selforg-go/selforg/internal/inline"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
	"github.com/selforg-go/selforg/internal/relaxed"
)

// The searches for string keys, which the Index stores and compares itself.
//
// In the chained form, the tag of a node is the length, and its key is the packed string: salted
// [keys.Words] that hold the bytes of a short string, or the hash and the length of a long one. So
// a short string is compared without a load from outside its node.

func getLengthTag(text string) uint32 { return uint32(min(uint64(len(text)), math.MaxUint32)) }

func (c *chains) packString(text string) keys.Words {
	switch {
	case len(text) <= keys.MaxShort:
		return c.secret.Salt(keys.WordsOf(text))
	case c.usesMaphash:
		return c.packLong(keys.MaphashString(text), text)
	}
	return c.packLong(c.secret.HashLong(text), text)
}

func (c *chains) packLong(hash uint64, text string) keys.Words {
	return c.secret.Salt(keys.Words{Low: hash, High: uint64(len(text))})
}

func (c *chains) hashPacked(key keys.Words, tag uint32) uint32 {
	return inline.Value4(func() uint32 {
		if c.usesMaphash {
			return keys.MaphashWords(key) + tag
		}
		return keys.HashSalted(key, uint64(tag))
	})
}

func hasPacked(header *nodes.Header, key keys.Words, tag uint32) bool {
	return *nodes.GetWords(header) == key && header.Tag == tag
}

// GetString returns the key of a live slot, if [Index.HoldsStrings].
func (x *Index) GetString(slot int) string { return x.GetNodeString(slot, x.getHeader(uint32(slot))) }

// GetNodeString is [Index.GetString] with the header of the slot, and is inlined.
func (x *Index) GetNodeString(slot int, header *nodes.Header) string {
	c, length := x.chains, uint64(header.Tag)
	if length == math.MaxUint32 {
		length = c.secret.Salt(*nodes.GetWords(header)).High
	}
	return c.keyPointers[slot].GetString(int(length))
}

// HasString reports whether a live slot has the key text.
func (x *Index) HasString(slot int, text string) bool {
	header := x.getHeader(uint32(slot))
	if c := x.chains; c == nil {
		return *nodes.GetString(header) == text
	} else if keys.Loadable(text) {
		return hasPacked(header, c.secret.Salt(keys.Load(text)), uint32(len(text)))
	}
	return x.GetNodeString(slot, header) == text
}

// GetKeyPointer returns the address of the key of a used slot, if [Index.HoldsStrings]. A deleted slot has none.
func (x *Index) GetKeyPointer(slot int) keys.StringPointer { return x.chains.keyPointers[slot] }

// walkStrings is walkChain for a packed string.
func (x *Index) walkStrings(b *bucket, key keys.Words, tag, hash uint32, onHit, onMiss func(SearchResult)) {
	x.walkChain(b, hash, x.stride, func(_ uint32, header *nodes.Header) bool { return hasPacked(header, key, tag) }, onHit, onMiss)
}

// FindString searches for text.
func (x *Index) FindString(text string) SearchResult {
	switch c := x.chains; {
	case x.path == PathString && keys.Loadable(text):
		key, version := c.secret.Salt(keys.Load(text)), x.loadVersion()
		hash := keys.HashSalted(key, uint64(len(text)))
		if slot := relaxed.Load(&c.getMaskedBucket(hash).head) & c.slotMask; hasPacked(x.getHeader(slot), key, uint32(len(text))) {
			return SearchResult{int(slot), chainPosition{noLink, 1}, hash, version}
		}
		return x.findPacked(key, text)
	case c == nil:
		return x.findSmallString(text)
	default:
		return x.findPacked(c.packString(text), text)
	}
}

func (x *Index) findPacked(key keys.Words, text string) (result SearchResult) {
	c, tag, isConclusive := x.chains, getLengthTag(text), false
	hash := c.hashPacked(key, tag)
	x.walkStrings(c.getBucket(hash), key, tag, hash,
		func(r SearchResult) { result, isConclusive = r, tag <= keys.MaxShort || c.hasLongString(r.Slot, text) },
		func(r SearchResult) { result, isConclusive = r, x.isUnchanged(r.version) })
	if isConclusive {
		return result
	}
	return x.findInChain(hash, tag, func(slot int) bool { return x.GetString(slot) == text })
}

// hasLongString requires that the key of slot has the length of text.
func (c *chains) hasLongString(slot int, text string) bool {
	return inline.Value3(func() bool { return keys.EqualLong(c.keyPointers[slot].GetString(len(text)), text) })
}
