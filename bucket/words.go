package bucket

import (
	"github.com/selforg-go/selforg/internal/inline"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
)

// The operations on keys of [keys.KindWord], which the Index compares itself. The container
// stores the key. In the chained form, the tag of a node is the hash.

// HashWord returns the hash of word on [PathWord].
func (x *Index) HashWord(word uint64) uint32 { return x.chains.secret.HashWord(word) }

func (c *chains) hashWord(word uint64) uint32 {
	if c.usesMaphash {
		return keys.MaphashWords(keys.Words{Low: word})
	}
	return c.secret.HashWord(word)
}

func (x *Index) hasWord(slot int, word uint64) bool {
	return nodes.GetWord(x.getHeader(uint32(slot)), x.wordSize) == word
}

// walkWords is walkChain for a word.
func (x *Index) walkWords(b *bucket, word uint64, hash uint32, onHit, onMiss func(SearchResult)) {
	x.walkChain(b, hash, x.stride, func(_ uint32, header *nodes.Header) bool {
		return header.Tag == hash && nodes.GetWord(header, x.wordSize) == word
	}, onHit, onMiss)
}

// accessSmallWord is [Index.AccessSmall] for a word.
func (x *Index) accessSmallWord(word uint64, isAccess bool) int {
	return inline.Value2(func() int {
		return x.AccessSmall(keys.Spread(word), isAccess, func(slot int) bool { return x.hasWord(slot, word) })
	})
}

// FindWord searches for word.
func (x *Index) FindWord(word uint64) (result SearchResult) {
	c := x.chains
	if c == nil {
		return x.describeSmall(x.accessSmallWord(word, false), keys.Spread(word))
	}
	hash := c.hashWord(word)
	x.walkWords(c.getBucket(hash), word, hash,
		func(r SearchResult) { result = r },
		func(r SearchResult) {
			if result = r; !x.isUnchanged(r.version) {
				result = x.findLocked(hash, hash, func(slot int) bool { return x.hasWord(slot, word) })
			}
		})
	return result
}

// AccessWord is one access, and returns the slot of word or [NoSlot].
func (x *Index) AccessWord(word uint64) int {
	if !x.CanAccessSmall(PathSmallWord) {
		return x.RecordAccess(x.FindWord(word))
	}
	slot := x.accessSmallWord(word, true)
	if slot == NoSlot {
		x.CountSmallAccess()
	}
	return slot
}

// AccessWordBehindHead is [Index.AccessWord] after [Index.TestFilter].
func (x *Index) AccessWordBehindHead(word uint64, hash uint32) (slot int) {
	x.testSecond(hash, true,
		func(_ uint32, header *nodes.Header) bool { return nodes.GetWord(header, x.wordSize) == word },
		func(result int) { slot = result },
		func() { slot = x.RecordAccess(x.FindWord(word)) })
	return slot
}

// PutWord is a search for word, and then [Index.Put].
func (x *Index) PutWord(word uint64, allocator nodes.Allocator) (slot int, found bool) {
	slot = NoSlot
	if x.path == PathWord {
		hash := x.HashWord(word)
		b := x.chains.getMaskedBucket(hash)
		x.walkWords(b, word, hash,
			func(r SearchResult) { slot, found = x.recordHit(b, r), true },
			func(r SearchResult) { slot = x.tryAppend(b, r, hash) })
	} else if x.CanAccessSmall(PathSmallWord) {
		slot = x.accessSmallWord(word, true)
		if found = slot != NoSlot; !found {
			slot = x.tryAppendSmall(keys.Spread(word), allocator)
		}
	}
	if found {
		x.BeginOverwrite()
	}
	for slot == NoSlot {
		r := x.FindWord(word)
		slot, found = x.tryPut(r, r.hash, allocator), r.Slot != NoSlot
	}
	return slot, found
}

// DeleteWord is a search for word, and then [Index.Delete].
func (x *Index) DeleteWord(word uint64) (slot int) {
	switch x.CheckResizable(); x.path {
	case PathWord:
		hash := x.HashWord(word)
		b := x.chains.getMaskedBucket(hash)
		x.walkWords(b, word, hash,
			func(r SearchResult) { slot = x.deleteNode(b, r, word) },
			func(SearchResult) { slot = NoSlot })
		return slot
	case PathSmallWord:
		version := x.loadVersion()
		return x.deleteSmall(x.accessSmallWord(word, false), word, version)
	default:
		return x.Delete(x.FindWord(word), word)
	}
}
