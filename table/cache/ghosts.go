package cache

import "math/bits"

// A ghost is the record of an evicted key. From the lowest bit it holds: its queue, a
// fingerprint of its hash, the count of that queue's evictions, and the position of the
// main queue's hand. The last two are coarse stamps that wrap around. The zero ghost is
// an empty position. A ghost that is mistaken for another costs a hit, never a wrong value.
type ghost uint32

const (
	fromMainBit        = 1
	fingerprintMask    = 1<<evictionStampShift - 1 - fromMainBit
	stampBits          = 10
	stampMask          = 1<<stampBits - 1
	handStampShift     = 32 - stampBits
	evictionStampShift = handStampShift - stampBits
)

const (
	// ghostsPerTwoEntries sizes the table: 10 bytes per entry, which covers reuse distances of
	// 2.5 times the cache.
	ghostsPerTwoEntries = 5

	// stampsPerCache is the most stamp units in one length of the cache. A stamp then wraps
	// around only after 16 or more such lengths.
	stampsPerCache = 64

	// retentionPeriod is the evictions per overwrite of a set's last ghost. A few keys are then
	// remembered through a loop far longer than the cache.
	retentionPeriod = 16
)

func (g ghost) isFromMain() bool { return g&fromMainBit != 0 }

// A ghostSet holds the ghosts that share an index. All but the last are a FIFO queue.
type ghostSet [4]ghost

// findMatches returns one bit for each ghost that has fingerprint. It has no branch, because
// the positions are unpredictable.
func (s *ghostSet) findMatches(fingerprint ghost) uint32 {
	isMatch := func(g ghost) uint32 { return uint32(g&fingerprintMask^fingerprint-1) >> 31 }
	return isMatch(s[0]) | isMatch(s[1])<<1 | isMatch(s[2])<<2 | isMatch(s[3])<<3
}

// A ghostTable is a lossy, set-associative table of ghosts.
type ghostTable struct {
	chunks         []*[chunkLength]ghostSet // each is allocated on first use
	entryCount     int                      // the length of the cache that the table was sized for
	stampShift     uint32                   // a stamp counts in units of 1<<stampShift
	evictionCounts [2]uint32                // of the small queue and the main queue
}

func (t *ghostTable) isEmpty() bool { return t.entryCount == 0 }

// findSet returns the set of hash, and its fingerprint, which is not 0.
func (t *ghostTable) findSet(hash uint32) (*ghostSet, ghost) {
	const goldenRatio = 0x9e3779b97f4a7c15 // makes the index independent of the fingerprint
	index := (uint64(hash) * goldenRatio >> 32) * uint64(len(t.chunks)*chunkLength) >> 32
	chunk := &t.chunks[index/chunkLength]
	if *chunk == nil {
		*chunk = new([chunkLength]ghostSet)
	}
	return &(*chunk)[index%chunkLength], max(ghost(hash<<1)&fingerprintMask, 2)
}

// takeGhost removes and returns the ghost of hash.
func (t *ghostTable) takeGhost(hash uint32) (ghost, bool) {
	set, fingerprint := t.findSet(hash)
	index := min(bits.TrailingZeros32(set.findMatches(fingerprint)), len(set))
	if index == len(set) {
		return 0, false
	}
	g := set[index]
	set[index] = 0
	return g, true
}

// addGhost records an eviction from a cache of entryCount entries. If that number has
// doubled or halved, the table is first replaced by an empty one.
func (t *ghostTable) addGhost(hash uint32, isFromMain bool, handPosition uint32, entryCount int) {
	if entryCount > 2*t.entryCount || entryCount < t.entryCount/2 {
		t.chunks = make([]*[chunkLength]ghostSet, entryCount*ghostsPerTwoEntries/2/len(ghostSet{})/chunkLength+1)
		t.entryCount, t.stampShift = entryCount, uint32(bits.Len(uint(entryCount/stampsPerCache)))
	}
	set, g := t.findSet(hash)
	if isFromMain {
		g |= fromMainBit
	}
	t.evictionCounts[g&fromMainBit]++
	evictionCount := t.evictionCounts[g&fromMainBit]
	g |= ghost(evictionCount>>t.stampShift&stampMask<<evictionStampShift | handPosition>>t.stampShift<<handStampShift)

	// The ghosts before the first empty position move back by one. In a full set, one is dropped.
	end := len(set) - 2
	if evictionCount%retentionPeriod == 0 {
		end++
	}
	if emptyBits := set.findMatches(0); emptyBits != 0 {
		end = bits.TrailingZeros32(emptyBits)
	}
	shifted, kept := ghostSet{g, set[0], set[1], set[2]}, *set
	for i := range set {
		keepMask := ghost((end - i) >> 31) // all ones if i > end
		set[i] = kept[i]&keepMask | shifted[i]&^keepMask
	}
}

// countEvictionsSince estimates how many entries g's queue has evicted after it.
func (t *ghostTable) countEvictionsSince(g ghost) int {
	return t.subtractStamp(t.evictionCounts[g&fromMainBit], g>>evictionStampShift)
}

// countStepsSince estimates how far the hand has moved since g was evicted.
func (t *ghostTable) countStepsSince(g ghost, handPosition uint32) int {
	return t.subtractStamp(handPosition, g>>handStampShift)
}

func (t *ghostTable) subtractStamp(count uint32, stamp ghost) int {
	return int(min(uint64((count>>t.stampShift-uint32(stamp))&stampMask)<<t.stampShift, maxEntries))
}
