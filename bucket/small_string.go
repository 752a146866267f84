package bucket

import (
	"github.com/selforg-go/selforg/internal/inline"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
)

// The small form with string keys is where an interpreter spends most of its table time. Its
// nodes hold the strings themselves, since most lookups pass the very string that was stored.

func hashSmallString(text string) uint32 {
	return inline.Value4(func() uint32 { return keys.Spread(keys.SampleString(text)) })
}

func (x *Index) getSmallString(slot int) string { return *nodes.GetString(x.getHeader(uint32(slot))) }

// AccessSmallString is one access on [PathSmallString], and returns the slot of text or [NoSlot].
func (x *Index) AccessSmallString(text string) int {
	if x.hasSmallCounterRoom() {
		if head := int(x.loadList() & 7); keys.IsSameString(x.getSmallString(head), text) && len(text) > 0 {
			x.CountSmallAccess()
			return head
		}
		if slot := x.accessSmallString(text, hashSmallString(text), true); slot >= 0 {
			return slot
		} else if slot == NoSlot {
			x.CountSmallAccess()
			return slot
		}
	}
	return x.AccessString(text, true)
}

// PutSmallString is [Index.PutString] on [PathSmallString].
func (x *Index) PutSmallString(text string, replacesKey bool, allocator nodes.Allocator) (slot int, found bool) {
	if x.hasSmallCounterRoom() {
		hash := hashSmallString(text)
		if slot = x.accessSmallString(text, hash, true); slot >= 0 {
			if x.BeginOverwrite(); replacesKey {
				*nodes.GetString(x.getHeader(uint32(slot))) = text
			}
			return slot, true
		} else if slot == NoSlot {
			if slot = x.tryAppendSmall(hash, allocator); slot != NoSlot {
				*nodes.GetString(x.getHeader(uint32(slot))) = text
				return slot, false
			}
		}
	}
	return x.putAnyString(text, replacesKey, allocator)
}

func (x *Index) findSmallString(text string) SearchResult {
	hash := hashSmallString(text)
	return x.describeSmall(x.AccessSmall(hash, false, func(slot int) bool {
		key := x.getSmallString(slot)
		return keys.IsSameString(key, text) || key == text
	}), hash)
}

// undecided replaces a slot if a comparison would need a call. Nothing has changed then.
const undecided = NoSlot - 1

// accessSmallString is [Index.AccessSmall] without a call, so that its variables stay in
// registers. It may return undecided.
func (x *Index) accessSmallString(text string, hash uint32, isAccess bool) int {
	return inline.Value3(func() int {
		list := x.loadList()
		for lanes := list.matchTag(hash); lanes != 0; lanes = lanes.removeFirst() {
			entry := list.getFirstByte(lanes)
			if key := x.getSmallString(int(entry & 7)); len(key) != len(text) {
				continue
			} else if keys.GetPointer(key) != keys.GetPointer(text) {
				if !keys.Loadable(key) || !keys.Loadable(text) {
					return undecided
				} else if keys.Load(key) != keys.Load(text) {
					continue
				}
			}
			if isAccess {
				x.recordSmallHit(list, lanes, entry)
			}
			return int(entry & 7)
		}
		return NoSlot
	})
}
