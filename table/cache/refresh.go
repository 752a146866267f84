package cache

import (
	"context"
	"fmt"
	"log"
	"runtime/debug"

	"github.com/selforg-go/selforg/table/internal/syncmap"
)

// claimRefresh returns a new flight for key if its entry is due for a reload and none is
// running. Otherwise it returns nil, and normally takes no lock.
func (c *Cache[K, V]) claimRefresh(key K) *flight[K, V] {
	if c.lifetimes.refresh == 0 {
		return nil
	}
	n := syncmap.Search(c.table, key)
	if n == nil || !c.tryMarkRefreshing(n) {
		return nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if syncmap.FindExclusive(c.table, key, n.Hash()) != n || c.flights[key] != nil {
		c.getMetadata(n).isRefreshing.Store(false)
		return nil
	}
	f := c.addFlight(key)
	f.staleNode = n
	return f
}

// tryMarkRefreshing reports whether n is due for a reload, and this call is the one to
// claim it. It needs no mutex.
func (e *engine) tryMarkRefreshing(n *node) bool {
	metadata := e.getExtendedMetadata(n)
	return !metadata.isRefreshing.Load() && metadata.refreshTime <= e.clock.read() &&
		metadata.isRefreshing.CompareAndSwap(false, true)
}

// runRefresh is the goroutine of a reload. It has no caller to propagate a panic to, so it
// reports one, also from Weigh or OnRemove, as an error.
func (c *Cache[K, V]) runRefresh(ctx context.Context, flights []*flight[K, V], loaders loaderSet[K, V]) {
	defer func() {
		onError := c.options.OnRefreshError
		panicErr := convertPanic(recover(), onError == nil)
		for _, f := range flights {
			err := panicErr
			if err == nil {
				err = f.err
			}
			if isLoadFailure(err) && onError != nil {
				onError(f.key, err)
			}
		}
	}()
	c.runLoad(ctx, flights, loaders)
}

// convertPanic returns the result of recover as an error with the current stack, or nil.
func convertPanic(recovered any, shouldLog bool) error {
	if recovered == nil {
		return nil
	}
	err := fmt.Errorf("%w during a refresh: %v\n%s", ErrLoadPanicked, recovered, debug.Stack())
	if shouldLog {
		log.Print(err)
	}
	return err
}
