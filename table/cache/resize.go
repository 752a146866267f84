package cache

// resizeBatchSize is the number of entries that resize examines each time it holds the mutex.
const resizeBatchSize = 64

// resize implements SetCapacity, and takes the mutex. The capacity decreases with the weight,
// so that no other call inherits the evictions. OnRemove runs only at the end, so a panic in
// it cannot interrupt the change.
func (e *engine) resize(capacity int) error {
	if err := validateCapacity(capacity); err != nil {
		return err
	}
	var (
		scan     scoreScan
		removals []removal
	)
	for isDone := false; !isDone; {
		e.mutex.Lock()
		now := e.readClockIfNeeded()
		for i := 0; i < resizeBatchSize && e.weight > capacity; i++ {
			if e.expiries.isDue(now) {
				e.reclaimFirst(now)
			} else if victim := scan.advance(&e.policy.queues); victim != nil {
				e.unlink(victim, Evicted)
			}
		}
		e.policy.resetIfSparse()
		e.capacity, isDone = max(capacity, e.weight), e.weight <= capacity
		removals = e.takeRemovals(removals)
		e.mutex.Unlock()
	}
	e.reportRemovals(removals)
	return nil
}

// A scoreScan selects victims in the order of their scores. Each pass rotates both queues once,
// and takes the nodes whose score is below a limit, which rises by one per pass.
type scoreScan struct {
	scoreLimit                    int
	smallRemaining, mainRemaining int // the nodes that this pass has yet to examine
}

// advance examines one node of q, which is not empty. It returns the node, popped, if it is a victim.
func (s *scoreScan) advance(q *queues) *node {
	s.smallRemaining, s.mainRemaining = min(s.smallRemaining, q.small.length), min(s.mainRemaining, q.main.length)
	if s.smallRemaining+s.mainRemaining == 0 {
		*s = scoreScan{s.scoreLimit + 1, q.small.length, q.main.length}
	}
	queue, remaining := &q.small, &s.smallRemaining
	if s.smallRemaining == 0 {
		queue, remaining = &q.main, &s.mainRemaining
	}
	*remaining--
	n := queue.popFront()
	if getScore(n) < s.scoreLimit {
		return n
	}
	q.requeue(n, loadTag(n))
	return nil
}
