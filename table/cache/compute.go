package cache

import (
	"fmt"
	"time"

	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/internal/syncmap"
)

// Compute calls f with the value of key and applies the Action that f returns, atomically
// with respect to the other writes of key. It returns the resulting value, and whether key
// has one. [table.Replace] stores as Set does, and [table.Keep] counts as an access for
// eviction and expiry.
//
// f runs once, and blocks only the writers of key. It may read the cache and write other
// keys, but writing key itself, also through OnRemove or another Compute, deadlocks. If f
// panics, the entry is unchanged. An invalid Action panics likewise.
func (c *Cache[K, V]) Compute(key K, f func(old V, found bool) (V, table.Action)) (value V, present bool) {
	hash := syncmap.Hash(c.table, key)
	old, _ := c.lockKey(key, hash)
	if c.computingKeys == nil {
		c.computingKeys = map[K]struct{}{}
	}
	if isReflexive(key) {
		c.computingKeys[key] = struct{}{}
	}
	// The removals so far are reported after key is released, so that OnRemove may write it.
	step := computeStep{action: table.Keep, hash: hash, old: old, clearCount: c.clearCount, removals: c.takeRemovals(nil)}
	c.mutex.Unlock()
	defer func() {
		c.mutex.Lock()
		delete(c.computingKeys, key)
		if step.action != table.Keep {
			c.abandonLoad(key)
		}
		current, now := c.findForWrite(key, hash)
		if present = c.finishCompute(&step, current, isReflexive(key), now); !present {
			value = *new(V)
		}
	}()
	value, found := getEntryValue[K, V](old)
	switch computed, action := f(value, found); action {
	case table.Keep:
		return value, found
	case table.Replace:
		step.result, step.action = c.newNode(key, computed, c.lifetimes.ttl), action
		return computed, true
	case table.Remove:
		step.action = action
		return value, false
	default:
		panic(formatInvalidAction(action))
	}
}

// A computeStep is the state of one call of Compute.
type computeStep struct {
	action      table.Action
	hash        uint32
	old, result *node
	clearCount  uint64 // when old was read
	removals    []removal
}

// finishCompute applies step to its key's current node, and releases the mutex. It reports
// whether the step left the key with a value.
func (e *engine) finishCompute(step *computeStep, current *node, isReflexive bool, now time.Duration) (present bool) {
	e.computeDone.Broadcast()
	e.pendingRemovals = append(step.removals, e.pendingRemovals...)
	defer e.unlock()
	switch {
	case step.action == table.Replace && step.old != nil && step.clearCount != e.clearCount:
		// The result derives from a cleared value, so the step is ordered before the Clear.
		e.recordRemoval(step.result, Cleared)
		return true
	case step.action == table.Replace:
		return e.store(current, step.result, isReflexive, e.lifetimes.ttl, now)
	case current != nil && step.action == table.Remove:
		e.remove(current, Deleted)
	case current != nil:
		e.recordAccess(current, now)
	case step.old == nil:
		e.policy.recordUnwrittenMisses(step.hash, 1)
	}
	return step.action == table.Keep && step.old != nil
}

//go:noinline
func formatInvalidAction(action table.Action) string {
	return fmt.Sprintf("cache: Compute: invalid Action %d; return table.Replace, table.Remove or table.Keep", action)
}
