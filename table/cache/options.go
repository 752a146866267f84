package cache

import (
	"fmt"
	"time"

	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/table/internal/syncmap"
)

// Options describe a Cache. Only Capacity is required.
type Options[K comparable, V any] struct {
	// Capacity is the maximum number of entries or, with Weigh, the maximum total weight. It
	// is at least 1. Memory is allocated as entries arrive, so a huge Capacity costs nothing.
	Capacity int

	// Weigh returns an entry's share of Capacity; a result below 1 counts as 1. It is
	// called once per write, with no lock held.
	Weigh func(key K, value V) int

	// TTL is how long an entry lives after it is written; 0 means no limit.
	TTL time.Duration

	// ExpireAfterAccess is how long an entry lives after its last hit or write; 0 means no
	// limit. It applies to every entry, and never extends one past its TTL.
	ExpireAfterAccess time.Duration

	// RefreshAfter is the age, since its last write, from which a hit by GetOrLoad or its
	// variants also reloads the entry in a new goroutine; 0 means never.
	RefreshAfter time.Duration

	// OnRefreshError is called in the goroutine of a reload that failed or panicked. The old
	// value stays. If it is nil, a panic is written to the standard logger and an error is
	// only counted in [Stats].
	OnRefreshError func(key K, err error)

	// OnRemove is called once for each value that leaves the cache or is rejected. It runs
	// in the call that removed the value, with no lock held, so it may use the cache.
	OnRemove func(key K, value V, cause Cause)

	// Now replaces the clock, for tests. It must not use the cache.
	Now func() time.Time

	// Seed fixes the hashes of string and integer keys, so that one goroutine gets the same
	// hits on every run. Leave it 0, for a secret random seed, in production: with a seed,
	// chosen keys can collide, and all goroutines share one hit counter.
	Seed uint64
}

// lifetimes are the durations that set an entry's deadlines. 0 means no deadline.
type lifetimes struct {
	ttl, idle, refresh time.Duration
}

// needsExtendedMetadata reports whether every node must have an extendedMetadata.
func (l *lifetimes) needsExtendedMetadata() bool { return l.idle > 0 || l.refresh > 0 }

// engineOptions are the Options that do not depend on the key and value types.
type engineOptions struct {
	capacity             int
	isWeighted, isSeeded bool
	lifetimes            lifetimes
	now                  func() time.Time
	hasher               keys.Hasher
}

func validateCapacity(capacity int) error {
	if capacity < 1 {
		return fmt.Errorf("cache: capacity is %d; it must be at least 1", capacity)
	}
	return nil
}

func (o *engineOptions) validate() error {
	const format = "cache: %s is %v; it must be positive, or 0 for no %s"
	switch l := o.lifetimes; {
	case l.ttl < 0:
		return fmt.Errorf(format, "TTL", l.ttl, "expiry")
	case l.idle < 0:
		return fmt.Errorf(format, "ExpireAfterAccess", l.idle, "expiry")
	case l.refresh < 0:
		return fmt.Errorf(format, "RefreshAfter", l.refresh, "refresh")
	}
	return validateCapacity(o.capacity)
}

// selectMaxLoad returns the entries per bucket above which a segment of the table splits.
// Under constant eviction every segment's length fluctuates, and a split is undone only
// far below the mean. So the limit is well above the mean load of a full cache, and below twice it.
func (o *engineOptions) selectMaxLoad() float64 {
	if o.isWeighted {
		return 1 // the number of entries is unknown
	}
	// A small cache can afford twice the buckets, which shorten its chains.
	const margin, maxSmallCapacity = 1.6, 1 << 14
	maxMeanLoad := 0.8
	if o.capacity <= maxSmallCapacity {
		maxMeanLoad /= 2
	}
	meanLoad := float64(o.capacity) / syncmap.SegmentBuckets
	for meanLoad > maxMeanLoad {
		meanLoad /= 2
	}
	return max(meanLoad, maxMeanLoad/2) * margin
}
