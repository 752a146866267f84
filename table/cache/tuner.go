package cache

// A tuner adapts the policy to the evicted keys that return. Its constants come from a search
// over real traces and synthetic workloads.
type tuner struct {
	smallQueueTarget int64 // the length that the small queue should have, in 1/entryUnit entries

	// mainCredit rises with each promotion to and eviction from the main queue, and falls with
	// each of its victims that returns. While it is negative, the policy is throttled.
	mainCredit     int64
	throttledCount uint32 // the admissions requested while throttled
}

// entryUnit is one entry in the tuner's fixed-point arithmetic, which is the same on every platform.
const entryUnit = 256

// A key's return is near if its queue has since evicted at most this fraction of the cache.
// A slightly longer queue would then have retained it.
const (
	nearSmallDivisor = 12
	nearMainDivisor  = 20
)

// The changes to smallQueueTarget when a key returns.
const (
	// Near returns measure the marginal value of each queue. The main queue's step is larger
	// because its near range is narrower.
	nearSmallStep = 9 * entryUnit / 8
	nearMainStep  = -7 * entryUnit / 4

	// Retaining a far key from the small queue would take much of the main queue, and the key
	// may be admitted there anyway, so it is weak evidence. So is a far key from the main queue.
	farSmallStep = 10
	farMainStep  = -5

	// A far key that is not written after its miss cannot be admitted to the main queue, so only
	// a longer small queue can retain it.
	unwrittenFarStep = entryUnit / 2

	// No length of the small queue would have retained this key, as in a loop. Only the main queue can.
	unreachableStep = -entryUnit / 10
)

const (
	// minSmallDivisor keeps this fraction of the cache in the small queue, so that a new hot
	// key has time to earn a promotion.
	minSmallDivisor = 160

	// Above this target, recency predicts reuse better than frequency does, so the hand resets
	// use counts instead of decrementing them.
	recencyPercent = 30

	// Above this target, the main queue is too short to protect reused entries, so the small
	// queue requeues an entry with one use, which approximates LRU.
	smallClockPercent = 80
)

const (
	// creditStep is below the entryUnit that a return costs, so the credit turns negative when
	// over 7/8 of the main queue's victims return, as in a sweep back and forth.
	creditStep = 7 * entryUnit / 8

	// The credit is bounded by these fractions of the cache, so that throttling starts and ends
	// soon after a change of workload. creditNoiseMargin keeps chance from throttling a small cache.
	maxCreditDivisor  = 10
	maxDebtDivisor    = 20
	creditNoiseMargin = 10 * entryUnit

	// throttleFactor slows admissions and the small queue's growth. They do not stop, because
	// only further evictions can show that the workload has changed.
	throttleFactor = 16
)

// A keyReturn describes a request for an evicted key.
type keyReturn struct {
	isFromMain             bool
	evictionsSince         int // from the queue that evicted the key
	entryCount, mainLength int
}

func (t *tuner) getSmallTarget() int { return int(t.smallQueueTarget / entryUnit) }

func (t *tuner) isThrottled() bool { return t.mainCredit < 0 }

func (t *tuner) isTargetAbove(percent int64, entryCount int) bool {
	return 100*t.smallQueueTarget > percent*entryUnit*int64(entryCount)
}

func (t *tuner) shouldResetUseCounts(entryCount int) bool {
	return t.isTargetAbove(recencyPercent, entryCount)
}

func (t *tuner) isSmallQueueAClock(entryCount int) bool {
	return t.isTargetAbove(smallClockPercent, entryCount)
}

// allowAdmission returns true, except for most calls while throttled.
func (t *tuner) allowAdmission() bool {
	if !t.isThrottled() {
		return true
	}
	t.throttledCount++
	return t.throttledCount%throttleFactor == 0
}

func (t *tuner) creditMainQueue(entryCount int) {
	t.mainCredit = min(t.mainCredit+creditStep, int64(entryCount)*entryUnit/maxCreditDivisor+creditNoiseMargin)
}

// recordReturn adapts to returnCount returns like r. isUnwritten says that no write follows them.
func (t *tuner) recordReturn(r keyReturn, returnCount int64, isUnwritten bool) {
	step := returnCount * selectTargetStep(r, isUnwritten)
	if r.isFromMain {
		t.mainCredit = max(t.mainCredit-returnCount*entryUnit, -int64(r.entryCount)*entryUnit/maxDebtDivisor)
	} else if step > 0 && t.isThrottled() {
		step = (step + throttleFactor - 1) / throttleFactor
	}
	t.smallQueueTarget += step
	t.clampTarget(r.entryCount)
}

func selectTargetStep(r keyReturn, isUnwritten bool) int64 {
	switch {
	case r.isFromMain && r.evictionsSince <= r.entryCount/nearMainDivisor:
		return nearMainStep
	case r.isFromMain:
		return farMainStep
	case r.evictionsSince <= r.entryCount/nearSmallDivisor:
		return nearSmallStep
	case r.evictionsSince >= r.mainLength:
		return unreachableStep
	case isUnwritten:
		return unwrittenFarStep
	default:
		return farSmallStep
	}
}

func (t *tuner) clampTarget(entryCount int) {
	total := int64(entryCount) * entryUnit
	t.smallQueueTarget = max(min(t.smallQueueTarget, total), total/minSmallDivisor, entryUnit)
}
