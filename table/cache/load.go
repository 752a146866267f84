package cache

import (
	"context"
	"errors"
	"time"
)

var (
	// ErrLoadPanicked is returned to the callers that waited for a load that panicked or called
	// runtime.Goexit. [Options.OnRefreshError] gets it wrapped, with the panic's value and stack.
	ErrLoadPanicked = errors.New("cache: the loader panicked")

	// ErrNotFound is the result of a load for a key that a [BulkLoader] left out. Any loader may
	// return it: [Cache.GetOrLoadMany] then omits the key, a reload deletes the entry, and it is
	// not a load error in [Stats].
	ErrNotFound = errors.New("cache: the loader found no value for the key")
)

// A Loader fetches the value of a key.
type Loader[K comparable, V any] func(ctx context.Context, key K) (V, error)

// A TTLLoader fetches the value of a key, and chooses its ttl as for [Cache.SetWithTTL].
type TTLLoader[K comparable, V any] func(ctx context.Context, key K) (value V, ttl time.Duration, err error)

// A BulkLoader fetches the values of distinct keys, and leaves out those that have none.
type BulkLoader[K comparable, V any] func(ctx context.Context, keys []K) (map[K]V, error)

// GetOrLoad returns the value of key, and on a miss loads it and stores it as Set does.
// Callers that miss the same key share one load, which runs on the first one's goroutine
// with its context and no lock held. The loader may use the cache, but not load its own key.
//
//   - An error is returned to every waiter, and is not cached.
//   - A caller whose context ends stops waiting. If the load was its own and fails for that
//     reason, one of the waiters loads instead.
//   - A panic continues in the loader's own caller, and the waiters get [ErrLoadPanicked].
//   - After a write or a deletion of key, or a Clear, a running load still returns its value
//     to its waiters, but the value is not stored and later callers do not join the load.
//
// A hit on an entry older than [Options.RefreshAfter] also starts a reload, if none is
// running. The reload's context has the values of ctx, but no deadline or cancellation.
func (c *Cache[K, V]) GetOrLoad(ctx context.Context, key K, load Loader[K, V]) (V, error) {
	value, ok := c.Get(key)
	if ok && c.lifetimes.refresh == 0 {
		return value, nil
	}
	return c.finishGetOrLoad(ctx, key, value, ok, loaderSet[K, V]{single: load})
}

// GetOrLoadWithTTL is like GetOrLoad, with a loader that chooses the entry's lifetime.
func (c *Cache[K, V]) GetOrLoadWithTTL(ctx context.Context, key K, load TTLLoader[K, V]) (V, error) {
	value, ok := c.Get(key)
	return c.finishGetOrLoad(ctx, key, value, ok, loaderSet[K, V]{withTTL: load})
}

// finishGetOrLoad takes the results of Get. It refreshes a hit if that is due, and loads a miss.
func (c *Cache[K, V]) finishGetOrLoad(ctx context.Context, key K, value V, isHit bool, loaders loaderSet[K, V]) (V, error) {
	if isHit {
		if f := c.claimRefresh(key); f != nil {
			go c.runRefresh(context.WithoutCancel(ctx), []*flight[K, V]{f}, loaders)
		}
		return value, nil
	}
	for ctx.Err() == nil {
		finished, joined := c.loadKeys(ctx, []K{key}, loaders)
		if len(finished) > 0 {
			return finished[0].value, finished[0].err
		}
		if c.waitForFlight(ctx, joined[0]) {
			return joined[0].value, joined[0].err
		}
	}
	return value, ctx.Err()
}

// GetOrLoadMany returns the values of keys. It passes the keys that are absent, and that no
// other caller is loading, to one call of load, and waits for the others' loads. Single and
// bulk callers share loads in both directions, by the rules of [Cache.GetOrLoad].
//
// A key that has no value is omitted from the result, and keys that load adds are ignored.
// With an error, the result holds the values that were obtained.
func (c *Cache[K, V]) GetOrLoadMany(ctx context.Context, keys []K, load BulkLoader[K, V]) (values map[K]V, err error) {
	loaders := loaderSet[K, V]{bulk: load}
	values = make(map[K]V, len(keys))
	var missingKeys []K
	for _, key := range keys {
		if value, ok := c.Get(key); ok {
			values[key] = value
		} else {
			missingKeys = append(missingKeys, key)
		}
	}
	var reloads []*flight[K, V]
	for key := range values {
		if f := c.claimRefresh(key); f != nil {
			reloads = append(reloads, f)
		}
	}
	if len(reloads) > 0 {
		go c.runRefresh(context.WithoutCancel(ctx), reloads, loaders)
	}
	for len(missingKeys) > 0 && err == nil {
		if err = ctx.Err(); err != nil {
			break
		}
		finished, joined := c.loadKeys(ctx, missingKeys, loaders)
		missingKeys = missingKeys[:0]
		for _, f := range joined {
			if c.waitForFlight(ctx, f) {
				finished = append(finished, f)
			} else {
				missingKeys = append(missingKeys, f.key)
			}
		}
		for _, f := range finished {
			if f.err == nil {
				values[f.key] = f.value
			} else if err == nil && isLoadFailure(f.err) {
				err = f.err
			}
		}
	}
	return values, err
}

func isLoadFailure(err error) bool { return err != nil && !errors.Is(err, ErrNotFound) }

// A loaderSet holds exactly one loader.
type loaderSet[K comparable, V any] struct {
	single  Loader[K, V]
	withTTL TTLLoader[K, V]
	bulk    BulkLoader[K, V]
}

// call runs the loader and sets the flights' values. It returns the loader's error, and marks
// each key that a BulkLoader left out. Only a BulkLoader gets more than one flight.
func (l loaderSet[K, V]) call(ctx context.Context, flights []*flight[K, V]) (err error) {
	switch f := flights[0]; {
	case l.single != nil:
		f.value, err = l.single(ctx, f.key)
		return err
	case l.withTTL != nil:
		f.value, f.ttl, err = l.withTTL(ctx, f.key)
		return err
	}
	keys := make([]K, len(flights))
	for i, f := range flights {
		keys[i] = f.key
	}
	values, err := l.bulk(ctx, keys)
	if err != nil {
		return err
	}
	for _, f := range flights {
		var isFound bool
		if f.value, isFound = values[f.key]; !isFound {
			f.err = ErrNotFound
		}
	}
	return nil
}
