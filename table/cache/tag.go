package cache

import (
	"math"
	"sync/atomic"

	"github.com/selforg-go/selforg/table/internal/syncmap"
)

// A node is an entry, as the code that does not know its key and value types sees it.
type node = syncmap.Header

// The fields of a node's tag, from the lowest bit. Hits update the use count and the
// frequency without the mutex. A concurrent store by the policy may undo one such update.
const (
	// maxUseCount masks the recent hits, which decide evictions. It is low so that an entry
	// that is no longer used leaves within a few turns of the clock hand.
	maxUseCount = 1<<2 - 1

	// The frequency is a Morris counter of the hits past maxUseCount: about the base-2 logarithm
	// of their number. It ranks the entries for SetCapacity and Export.
	frequencyShift = 2
	frequencyUnit  = 1 << frequencyShift
	maxFrequency   = 1<<4 - 1
	frequencyMask  = maxFrequency << frequencyShift

	mainQueueBit = 1 << 6
	metadataBit  = 1 << 7

	// The rest is the low 24 bits of the node's position in its queue.
	positionShift = 8
	positionRange = 1 << (32 - positionShift)

	// queueStateMask covers the fields that the policy decides.
	queueStateMask = mainQueueBit | frequencyMask | maxUseCount
)

// firstFrequencyThreshold is the sample below which a hit raises the frequency from 0. One
// hit in four does, and half as many at each further level, so hot entries are seldom written.
const firstFrequencyThreshold = math.MaxUint32 / 4

func loadTag(n *node) uint32 { return atomic.LoadUint32(&n.Tag) }

func hasMetadata(n *node) bool { return loadTag(n)&metadataBit != 0 }

// shouldRecordHit reports whether a hit is to change n's tag. sample is uniformly distributed.
func shouldRecordHit(n *node, sample uint32) bool {
	tag := loadTag(n)
	return tag&maxUseCount != maxUseCount || sample < firstFrequencyThreshold>>(tag>>frequencyShift&maxFrequency)
}

// recordHit increments n's use count or, if that is saturated, its frequency. An update
// that loses a race is not retried.
func recordHit(n *node) {
	switch tag := loadTag(n); {
	case tag&maxUseCount != maxUseCount:
		atomic.CompareAndSwapUint32(&n.Tag, tag, tag+1)
	case tag&frequencyMask != frequencyMask:
		atomic.CompareAndSwapUint32(&n.Tag, tag, tag+frequencyUnit)
	}
}

// maxScore is the highest result of getScore.
const maxScore = 2*maxFrequency + maxUseCount + 1

// getScore ranks n by how much it is used. A level of frequency stands for several hits, so
// it counts double, and membership of the main queue counts as one hit.
func getScore(n *node) int {
	tag := loadTag(n)
	return int(2*(tag>>frequencyShift&maxFrequency) + tag&maxUseCount + tag&mainQueueBit/mainQueueBit)
}
