package bucket

import (
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
)

// PutString is a search for text, and then [Index.Put]. It stores text as the key of a new slot,
// and of an existing one if replacesKey is true.
func (x *Index) PutString(text string, replacesKey bool, allocator nodes.Allocator) (slot int, found bool) {
	if x.path != PathString || !keys.Loadable(text) {
		return x.putAnyString(text, replacesKey, allocator)
	}
	c, tag := x.chains, uint32(len(text))
	key := c.secret.Salt(keys.Load(text))
	hash := keys.HashSalted(key, uint64(tag))
	b := c.getMaskedBucket(hash)
	x.walkStrings(b, key, tag, hash,
		func(r SearchResult) {
			slot, found = x.recordHit(b, r), true
			if x.BeginOverwrite(); replacesKey {
				c.keyPointers[slot] = keys.GetPointer(text)
			}
		},
		func(r SearchResult) {
			if slot = x.tryAppend(b, r, tag); slot != NoSlot {
				x.storePacked(slot, key, text)
			} else {
				slot, found = x.putAnyString(text, replacesKey, allocator)
			}
		})
	return slot, found
}

func (x *Index) storePacked(slot int, key keys.Words, text string) {
	*nodes.GetWords(x.getHeader(uint32(slot))), x.chains.keyPointers[slot] = key, keys.GetPointer(text)
}

// putAnyString is [Index.PutString] for every string and on every path.
func (x *Index) putAnyString(text string, replacesKey bool, allocator nodes.Allocator) (slot int, found bool) {
	var key keys.Words
	for slot = NoSlot; slot == NoSlot; {
		var r SearchResult
		if c := x.chains; c == nil {
			r = x.findSmallString(text)
		} else {
			key = c.packString(text)
			r = x.findPacked(key, text)
		}
		slot, found = x.tryPut(r, getLengthTag(text), allocator), r.Slot != NoSlot
	}
	if !found && x.chains != nil {
		x.storePacked(slot, key, text)
	} else if !found || replacesKey {
		x.ReplaceString(slot, text)
	}
	return slot, found
}

// ReplaceString makes a live slot refer to a string that equals its key. A write must be in progress.
func (x *Index) ReplaceString(slot int, text string) {
	if c := x.chains; c != nil {
		c.keyPointers[slot] = keys.GetPointer(text)
	} else {
		*nodes.GetString(x.getHeader(uint32(slot))) = text
	}
}

// DeleteString is a search for text, and then [Index.Delete].
func (x *Index) DeleteString(text string) (slot int) {
	switch x.CheckResizable(); {
	case x.path == PathString && keys.Loadable(text):
		c, tag, words := x.chains, uint32(len(text)), keys.Load(text)
		key := c.secret.Salt(words)
		hash := keys.HashSalted(key, uint64(tag))
		b := c.getMaskedBucket(hash)
		x.walkStrings(b, key, tag, hash,
			func(r SearchResult) { slot = x.deleteNode(b, r, keys.DigestShort(words, len(text))) },
			func(SearchResult) { slot = NoSlot })
		return slot
	case x.path == PathSmallString && keys.Loadable(text):
		version := x.loadVersion()
		if slot = x.accessSmallString(text, hashSmallString(text), false); slot != undecided {
			return x.deleteSmall(slot, keys.DigestShort(keys.Load(text), len(text)), version)
		}
	}
	return x.Delete(x.FindString(text), keys.DigestString(text))
}
