package bucket

import (
	"errors"
	"fmt"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/keys"
)

// CheckInvariants follows every link, and returns an error if an invariant of the package
// comment does not hold. It is for tests, and needs exclusive access.
func (x *Index) CheckInvariants() error {
	if x.version%versionStep != 0 || x.flags&flagResizing != 0 {
		return fmt.Errorf("version %#x, flags %#x: a change is in progress", x.version, x.flags)
	}
	isLinked, linkedCount := make([]bool, x.slotCount), 0
	for bucketIndex := range x.BucketCount() {
		chain := x.loadList().appendSlots(nil)
		if c := x.chains; c != nil {
			chain = x.appendChain(nil, &c.buckets[bucketIndex], x.Len()+1)
			if err := x.checkBucket(bucketIndex, chain); err != nil {
				return err
			}
		}
		for _, slot := range chain {
			if !x.IsLive(slot) || isLinked[slot] {
				return fmt.Errorf("bucket %d: slot %d is deleted or linked twice", bucketIndex, slot)
			}
			isLinked[slot] = true
			linkedCount++
		}
	}
	if linkedCount != x.Len() {
		return fmt.Errorf("the chains hold %d slots, but Len is %d", linkedCount, x.Len())
	}
	return errors.Join(x.checkSlots(isLinked), x.checkSerialRuns())
}

func (x *Index) checkBucket(bucketIndex int, chain []int) error {
	c := x.chains
	head := c.buckets[bucketIndex].head
	if len(chain) == 0 && head != 0 {
		return fmt.Errorf("bucket %d is empty, but has the filter %#x", bucketIndex, head)
	}
	if len(chain) > 0 && x.getHeader(uint32(chain[len(chain)-1])).Link != noLink {
		return fmt.Errorf("the chain of bucket %d has no end", bucketIndex)
	}
	for _, slot := range chain {
		if hash := x.getNodeHash(x.getHeader(uint32(slot))); c.getBucketIndex(hash) != bucketIndex || head&c.getFilterBit(hash) == 0 {
			return fmt.Errorf("bucket %d: slot %d belongs to another bucket, or is not in the filter", bucketIndex, slot)
		}
	}
	return nil
}

func (x *Index) checkSlots(isLinked []bool) error {
	records := x.getRecords()
	for slot := range x.Capacity() {
		switch isLive := x.IsLive(slot); {
		case isLive && !isLinked[slot]:
			return fmt.Errorf("slot %d is live, but in no chain", slot)
		case isLive:
		case x.HoldsStrings() && (x.chains.keyPointers[slot] != keys.StringPointer{} || x.getHeader(uint32(slot)).Tag != 0),
			records != nil && records[slot+1] != adapt.Record{}:
			return fmt.Errorf("slot %d is not live, but has a key pointer, a length or a record", slot)
		}
	}
	return nil
}

func (x *Index) checkSerialRuns() error {
	runs := x.getSerialRuns()
	for i, run := range runs {
		isValid := run.slot <= int(x.slotCount) && (i > 0 || run.slot == 0)
		if i > 0 {
			previous := runs[i-1]
			isValid = isValid && run.slot > previous.slot && run.serial > previous.serial+uint64(run.slot-previous.slot)
		}
		if !isValid {
			return fmt.Errorf("serial run %d of %v is out of order", i, runs)
		}
	}
	return nil
}
