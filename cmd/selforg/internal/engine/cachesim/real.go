package cachesim

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"github.com/selforg-go/selforg/table/cache"
)

// Real counts the hits of the library's own cache.
type Real struct {
	Hits  int64
	cache *cache.Cache[string, struct{}]
}

// NewReal returns an empty cache, or an error if the capacity is below 1.
func NewReal(capacity int, seed uint64) (*Real, error) {
	c, err := cache.New(cache.Options[string, struct{}]{Capacity: capacity, Seed: seed})
	return &Real{cache: c}, err
}

// Access looks each key up, and stores a copy of one that misses.
func (r *Real) Access(keys []string) { r.accessKeys(keys, strings.Clone) }

// accessKeys stores getStoredKey(key) for each key that misses.
func (r *Real) accessKeys(keys []string, getStoredKey func(string) string) {
	for _, key := range keys {
		if _, found := r.cache.Get(key); found {
			r.Hits++
		} else {
			r.cache.Set(getStoredKey(key), struct{}{})
		}
	}
}

// Replay accesses a whole trace. names holds the key of each id.
func (r *Real) Replay(ctx context.Context, ids []uint32, names []string) error {
	var (
		keys []string
		sum  byte
	)
	for part := range slices.Chunk(ids, 256) {
		if err := ctx.Err(); err != nil {
			return err
		}
		// Separate loops let the cache misses on the names, and on their bytes, overlap.
		keys = keys[:0]
		for _, id := range part {
			keys = append(keys, names[id])
		}
		for _, key := range keys {
			if key != "" {
				sum += key[0]
			}
		}
		r.accessKeys(keys, func(name string) string { return name })
	}
	runtime.KeepAlive(sum)
	return nil
}
