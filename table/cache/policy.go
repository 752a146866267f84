package cache

// A policy chooses what to evict. As in S3-FIFO, a new entry starts in a small FIFO queue,
// and the main queue is a clock: its hand lowers the use count of each entry that it passes,
// and stops at one whose count is 0. The ghosts of evicted keys control three things:
//
//   - Admission, as in CLOCK-Pro. A key that returns enters the main queue only if it is
//     reused sooner than the entry that it displaces, so a loop or a scan cannot flush it.
//   - The small queue's target length, as in ARC. See [tuner].
//   - Throttling. While the main queue's victims keep returning, replacing them gains
//     nothing, so few keys are admitted. See [tuner].
type policy struct {
	queues
	tuner
	ghosts       ghostTable
	handPosition uint32 // the steps that the hand has made; wraps around

	// sampledMiss is the hash of the last sampled miss, until that key is written.
	sampledMiss    uint32
	hasSampledMiss bool
}

const (
	// promotionUseCount is the hits in the small queue that move an entry to the main queue.
	// A single hit is often a correlated access, which predicts no later use.
	promotionUseCount = 2

	// maxSearchSteps is the entries of one queue that a search for a victim examines. It
	// bounds the duration of a write.
	maxSearchSteps = 64

	// gradualSteps is the entries per search that lose one use; later ones lose all. A long run
	// of used entries means that counts are saturated, and only recency identifies a victim.
	gradualSteps = 7

	// admissionTurnPercent is how much of a turn the hand may have made since a key's eviction,
	// for the key to enter the main queue. Its victim has been unused for a whole turn, so the
	// key's reuse distance is at most about half of the victim's.
	admissionTurnPercent = 48

	// missSamplePeriod is the misses per sample. It keeps most misses away from the mutex.
	missSamplePeriod = 16

	// sparseDivisor is the factor by which the entries must decrease for the policy to discard
	// its ghosts and tuning, which describe a much larger cache and hold its memory.
	sparseDivisor = 8
)

// selectQueue returns the queue state with which a new key is to be enqueued.
func (p *policy) selectQueue(hash uint32) (queueState uint32) {
	if p.ghosts.isEmpty() {
		// Before the first eviction, the small queue overflows into the main queue.
		p.clampTarget(p.countEntries())
		if p.small.length > p.getSmallTarget() {
			n := p.small.popFront()
			p.requeue(n, loadTag(n)|mainQueueBit)
		}
		return 0
	}
	if hash == p.sampledMiss {
		p.hasSampledMiss = false
	}
	g, isFound := p.ghosts.takeGhost(hash)
	if !isFound {
		return 0
	}
	p.recordReturn(p.describeReturn(g), 1, false)
	if p.shouldAdmit(g) {
		return mainQueueBit
	}
	return 0
}

// shouldAdmit reports whether the key of g is to enter the main queue directly.
func (p *policy) shouldAdmit(g ghost) bool {
	isMainBelowTarget := p.small.length > p.getSmallTarget()
	if g.isFromMain() {
		return isMainBelowTarget
	}
	if 100*int64(p.ghosts.countStepsSince(g, p.handPosition)) > admissionTurnPercent*int64(p.main.length) {
		return false
	}
	return isMainBelowTarget || p.allowAdmission() && p.advanceHand()
}

func (p *policy) describeReturn(g ghost) keyReturn {
	return keyReturn{g.isFromMain(), p.ghosts.countEvictionsSince(g), p.countEntries(), p.main.length}
}

// recordMiss takes a sampled miss. If the previous sample's key has not been written since,
// selectQueue never saw that miss, so its ghost is counted here. Otherwise traffic that does
// not write after a miss would never tune the policy.
func (p *policy) recordMiss(hash uint32) {
	if p.hasSampledMiss {
		p.recordUnwrittenMisses(p.sampledMiss, missSamplePeriod)
	}
	p.sampledMiss, p.hasSampledMiss = hash, !p.ghosts.isEmpty()
}

// recordUnwrittenMisses takes a miss that no write follows, and that stands for missCount of them.
func (p *policy) recordUnwrittenMisses(hash uint32, missCount int64) {
	if p.ghosts.isEmpty() {
		return
	}
	if g, isFound := p.ghosts.takeGhost(hash); isFound {
		p.recordReturn(p.describeReturn(g), missCount, true)
	}
}

// advanceHand moves the hand, and reports whether it reached an entry with no uses.
func (p *policy) advanceHand() bool {
	for step := range min(maxSearchSteps, p.main.length) {
		tag := loadTag(*p.main.getItem(p.main.front))
		if tag&maxUseCount == 0 {
			return true
		}
		if tag--; step >= gradualSteps || p.shouldResetUseCounts(p.countEntries()) {
			tag &^= maxUseCount
		}
		if tag&frequencyMask != 0 {
			tag -= frequencyUnit
		}
		p.requeue(p.main.popFront(), tag)
		p.handPosition++
	}
	return false
}

// popVictim takes a victim out of its queue, for an entry that is to be enqueued with incomingState.
func (p *policy) popVictim(incomingState uint32) *node {
	entryCount, smallLimit := p.countEntries(), p.getSmallTarget()
	if incomingState&mainQueueBit == 0 {
		smallLimit--
	}
	for step := 0; p.main.length == 0 || p.small.length > max(smallLimit, 0) && step < maxSearchSteps; step++ {
		n := p.small.popFront()
		tag := loadTag(n)
		switch useCount := tag & maxUseCount; {
		case useCount >= promotionUseCount || useCount > 0 && step >= maxSearchSteps:
			p.creditMainQueue(entryCount)
			p.requeue(n, tag&^maxUseCount|mainQueueBit)
		case useCount > 0 && p.isSmallQueueAClock(entryCount):
			p.requeue(n, tag&^maxUseCount)
		default:
			p.ghosts.addGhost(n.Hash(), false, p.handPosition, entryCount)
			return n
		}
	}
	p.advanceHand()
	n := p.main.popFront()
	p.handPosition++
	p.creditMainQueue(entryCount)
	p.ghosts.addGhost(n.Hash(), true, p.handPosition, entryCount)
	return n
}

// resetIfSparse discards the ghosts and the tuning if most entries have been removed.
func (p *policy) resetIfSparse() {
	if p.countEntries() < p.ghosts.entryCount/sparseDivisor {
		*p = policy{queues: p.queues}
	}
}
