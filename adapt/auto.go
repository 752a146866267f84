package adapt

import "math/bits"

// auto estimates whether mtf (recency) or count (frequency) is cheaper on the current
// accesses, and applies that rule.
//
// A list's cost is a sum over pairs: an access costs 1 for each record before it.
// Record.Count and Record.Last determine the order of any pair under mtf and under
// count, whatever the actual order is. Each access therefore samples one other record.
// If exactly one of the two rules would order the sample first, the other rule gets a
// vote. The net votes are an unbiased estimate of the difference in cost. The buckets of
// a table share one autoState, since any two records are equally likely to collide.
//
// A run of votes for recency also means that the counts are stale. They are then decayed
// in O(1), by increasing the weight of all later accesses.
type auto struct{}

const (
	// The score is clamped to [-maxFrequencyLead, maxRecencyLead], which bounds the votes
	// needed to change the rule. Recency has the larger bound because mtf runs faster and
	// is less sensitive to sampling noise.
	maxRecencyLead   = 32
	maxFrequencyLead = 16

	decayThreshold = 16 // the value of autoState.recencyRun at which the counts decay
	decayBits      = 6  // a decay divides the counts by 1<<decayBits
	recordsPerTick = 8  // decays are at least recordCount/recordsPerTick accesses apart

	// The first warmupAccesses accesses take warmupSamples samples each, so that the score
	// converges early in a short run.
	warmupAccesses = 2048
	warmupSamples  = 3

	// When a Count exceeds countBits bits, all counts are shifted right by rescaleBits.
	// The limit leaves enough bits for one more decay.
	countBits   = 62 - decayBits
	rescaleBits = 30
)

// autoState is the per-container state of auto. Racing lookups may leave it
// inconsistent, so no index or loop bound depends on it unchecked.
type autoState struct {
	clock          uint64 // the number of hits; Record.Last holds one of its values
	nextDecayClock uint64 // the counts do not decay while clock is below it
	weightShift    uint   // an access adds 1<<weightShift to Record.Count
	maxIndex       int    // the highest Access.Index seen; later records are not sampled
	score          int    // net votes for recency; mtf applies while it is positive
	recencyRun     int    // the maximum net votes for recency over any suffix of the accesses
}

func (p *auto) Decide(access Access, state *State) Move {
	if p.countAccess(state, access.Index); state.auto.score > 0 {
		return Move{To: 1}
	}
	return Move{Below: state.Record(access).Count}
}

func (*auto) countAccess(state *State, index int) {
	s, records := &state.auto, state.Records
	record := &records[index]
	maxIndex := min(max(s.maxIndex, index), len(records)-1)
	s.maxIndex = maxIndex
	s.clock++
	usedRecords := records[:maxIndex+1]

	votes := computeVote(record, sampleRecord(usedRecords, s.clock))
	if s.clock < warmupAccesses {
		for i := range uint64(warmupSamples - 1) {
			votes += computeVote(record, sampleRecord(usedRecords, s.clock+(i+1)*warmupAccesses))
		}
	}
	s.score = max(-maxFrequencyLead, min(s.score+votes, maxRecencyLead))
	s.recencyRun = max(0, s.recencyRun+votes)
	if s.recencyRun >= decayThreshold {
		s.decayCounts(len(usedRecords))
	}

	// A decayed count is rounded up to a multiple of weight. Fractions would break the
	// ties that keep a cyclic scan in a fixed order, which can double its cost.
	weight := uint64(1) << (s.weightShift % 64)
	record.Count = (record.Count+weight-1)&-weight + weight
	record.Last = s.clock
	if record.Count>>countBits != 0 {
		s.rescaleCounts(usedRecords)
	}
}

// sampleRecord returns element n of a low-discrepancy sequence over records: the
// fractional parts of the multiples of the golden ratio.
func sampleRecord(records []Record, n uint64) *Record {
	index, _ := bits.Mul64(n*goldenRatio, uint64(len(records)))
	return &records[index]
}

// computeVote returns 1 if only count would order other before accessed, -1 if only mtf
// would, and otherwise 0. Of two records with equal counts, count orders the less
// recently accessed one first.
func computeVote(accessed, other *Record) int {
	return getLessBit(other.Last, accessed.Last)&^getLessBit(other.Count, accessed.Count) -
		getLessBit(accessed.Last, other.Last)&^getLessBit(accessed.Count, other.Count)
}

// getLessBit returns 1 if a < b, and otherwise 0. It is branch-free, because the result
// is unpredictable.
func getLessBit(a, b uint64) int {
	_, borrow := bits.Sub64(a, b, 0)
	return int(borrow)
}

// decayCounts increases the weight of later accesses. The minimum interval between decays
// is proportional to recordCount, which amortizes the pass that rescaleCounts makes.
func (s *autoState) decayCounts(recordCount int) {
	if s.clock < s.nextDecayClock {
		s.recencyRun = decayThreshold
		return
	}
	s.weightShift += decayBits
	s.recencyRun, s.nextDecayClock = 0, s.clock+uint64(recordCount)/recordsPerTick
}

// rescaleCounts divides the counts and the weight by 1<<rescaleBits. It rounds up, so that
// Count is 0 only for a record that has never been hit.
func (s *autoState) rescaleCounts(records []Record) {
	for i := range records {
		records[i].Count = (records[i].Count + (1<<rescaleBits - 1)) >> rescaleBits
	}
	s.weightShift = max(s.weightShift, rescaleBits) - rescaleBits
}
