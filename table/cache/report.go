package cache

// maxReporters is the number of calls inside OnRemove at which ordinary calls stop reclaiming.
// Otherwise a callback that uses the cache would nest once per batch of a backlog, and could
// overflow the stack.
const maxReporters = 1000

// A removal is a call of OnRemove that waits for the mutex to be released.
type removal struct {
	node  *node
	cause Cause
}

func (e *engine) hasTooManyReporters() bool { return e.reporterCount.Load() >= maxReporters }

func (e *engine) recordRemoval(n *node, cause Cause) {
	e.removalCounts[cause]++
	if e.onRemove != nil {
		e.pendingRemovals = append(e.pendingRemovals, removal{n, cause})
	}
}

// unlock releases the mutex, and then reports what was removed under it.
func (e *engine) unlock() {
	if len(e.pendingRemovals) == 0 {
		e.mutex.Unlock()
		return
	}
	var buffer [reclaimBatchSize + 2]removal
	removals := e.takeRemovals(buffer[:0])
	e.mutex.Unlock()
	e.reportRemovals(removals)
}

// takeRemovals moves the pending removals to the end of removals.
func (e *engine) takeRemovals(removals []removal) []removal {
	removals = append(removals, e.pendingRemovals...)
	clear(e.pendingRemovals)
	if e.pendingRemovals = e.pendingRemovals[:0]; cap(e.pendingRemovals) > chunkLength {
		e.pendingRemovals = nil // one heavy write must not leave a long array allocated
	}
	return removals
}

// reportRemovals calls OnRemove for each of removals, with the mutex released. If a call
// panics, the others are still made, and then the first panic continues.
func (e *engine) reportRemovals(removals []removal) {
	if e.onRemove == nil {
		return
	}
	e.reporterCount.Add(1)
	defer e.reporterCount.Add(-1)
	reportedCount := 0
	defer func() {
		for _, r := range removals[reportedCount:] {
			e.reportIgnoringPanic(r)
		}
	}()
	for _, r := range removals {
		reportedCount++
		e.onRemove(r.node, r.cause)
	}
}

func (e *engine) reportIgnoringPanic(r removal) {
	defer func() { _ = recover() }()
	e.onRemove(r.node, r.cause)
}
