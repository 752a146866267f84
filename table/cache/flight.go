package cache

import (
	"context"
	"time"

	"github.com/selforg-go/selforg/table/internal/syncmap"
)

// A flight is the load of one key. Its results may be read once done is closed.
type flight[K comparable, V any] struct {
	key   K
	value V
	flightState
}

// flightState is the part of a flight that does not depend on the key and value types.
type flightState struct {
	done chan struct{}
	err  error
	ttl  time.Duration

	loadedNode *node // the node to store
	staleNode  *node // in a reload, the node that it refreshes
	isCanceled bool  // the load failed after its own caller's context had ended
}

// loadKeys looks up keys again after a miss. It returns a finished flight for each key that it
// found or loaded, with at most one call of the loader, and the running flights of other callers.
func (c *Cache[K, V]) loadKeys(ctx context.Context, keys []K, loaders loaderSet[K, V]) (finished, joined []*flight[K, V]) {
	var started []*flight[K, V]
	c.mutex.Lock()
	for _, key := range keys {
		if n, _ := c.findLive(key); n != nil {
			finished = append(finished, &flight[K, V]{key: key, value: syncmap.AsNode[K, V](n).Value})
		} else if f := c.flights[key]; f != nil {
			joined = append(joined, f)
		} else {
			started = append(started, c.addFlight(key))
		}
	}
	c.mutex.Unlock()
	if len(started) == 0 {
		return finished, joined
	}
	c.runLoad(ctx, started, loaders)
	return append(started, finished...), joined
}

// addFlight registers a new flight for key. It requires the mutex.
func (c *Cache[K, V]) addFlight(key K) *flight[K, V] {
	f := &flight[K, V]{key: key}
	f.done, f.ttl = make(chan struct{}), c.lifetimes.ttl
	if c.flights == nil {
		c.flights = map[K]*flight[K, V]{}
	}
	if isReflexive(key) {
		c.flights[key] = f
	}
	return f
}

// runLoad calls the loader for flights, and finishes them even if it panics.
func (c *Cache[K, V]) runLoad(ctx context.Context, flights []*flight[K, V], loaders loaderSet[K, V]) {
	start, err, hasReturned := c.clock.read(), ErrLoadPanicked, false
	defer func() {
		isCanceled := hasReturned && err != nil && hasContextEnded(ctx)
		c.lockAndCountLoad(start, err)
		defer c.unlock()
		for _, f := range flights {
			if err != nil {
				f.err, f.isCanceled = err, isCanceled
			}
			c.finishFlight(f)
		}
		if len(flights) > 1 && len(c.flights) == 0 {
			c.flights = nil // a map does not shrink
		}
	}()
	loadErr := loaders.call(ctx, flights)
	for _, f := range flights {
		if loadErr == nil && f.err == nil {
			f.loadedNode = c.newNode(f.key, f.value, f.ttl)
		}
	}
	err, hasReturned = loadErr, true
}

// lockAndCountLoad takes the mutex, and counts a load that began at start and ended with err.
func (e *engine) lockAndCountLoad(start time.Duration, err error) {
	elapsed, isFailure := max(e.clock.read()-start, 0), isLoadFailure(err)
	e.mutex.Lock()
	e.loadCount++
	e.loadTime += elapsed
	if isFailure {
		e.loadErrorCount++
	}
}

// hasContextEnded reports whether ctx is canceled or past its deadline. A connection that was
// given the deadline may time out before the context's own timer fires.
func hasContextEnded(ctx context.Context) bool {
	deadline, hasDeadline := ctx.Deadline()
	return ctx.Err() != nil || hasDeadline && !time.Now().Before(deadline)
}

// finishFlight stores f's value unless a write has superseded it, and wakes its waiters.
// It requires the mutex.
func (c *Cache[K, V]) finishFlight(f *flight[K, V]) {
	if c.flights[f.key] == f || !isReflexive(f.key) {
		delete(c.flights, f.key)
		if !isLoadFailure(f.err) && !c.isComputing(f.key) {
			if old, now := c.findForWrite(f.key, syncmap.Hash(c.table, f.key)); f.err == nil {
				c.store(old, f.loadedNode, isReflexive(f.key), f.ttl, now)
			} else if old != nil {
				c.remove(old, Deleted) // a reload found that the key no longer exists
			}
		}
	}
	if f.staleNode != nil {
		c.getMetadata(f.staleNode).isRefreshing.Store(false)
	}
	close(f.done)
}

// waitForFlight waits for f, and reports whether its results are the caller's. They are not
// if ctx ends first, or if f failed because another caller's context ended.
func (c *Cache[K, V]) waitForFlight(ctx context.Context, f *flight[K, V]) bool {
	if f.wait(ctx) {
		return !f.isCanceled
	}
	if f.staleNode != nil {
		// A reload has no deadline. If it hangs, later callers must not keep joining it.
		c.mutex.Lock()
		if c.flights[f.key] == f {
			c.abandonLoad(f.key)
		}
		c.mutex.Unlock()
	}
	return false
}

// wait reports whether f is done before ctx ends.
func (f *flightState) wait(ctx context.Context) bool {
	select {
	case <-f.done:
		return true
	case <-ctx.Done():
		return false
	}
}

// abandonLoad keeps a running load of key from overwriting a newer write. It requires the mutex.
func (c *Cache[K, V]) abandonLoad(key K) {
	if len(c.flights) > 0 {
		delete(c.flights, key)
	}
}
