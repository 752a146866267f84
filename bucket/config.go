package bucket

import (
	"math/bits"
	"slices"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/keys"
)

// Limits of an [Index].
const (
	MaxLen     = 1<<31 - 2 // the maximum number of entries
	MaxBuckets = 1 << 30   // the maximum number of buckets

	// MaxLenMessage is the panic value of a container that would exceed MaxLen.
	MaxLenMessage = "selforg: a container holds at most 2,147,483,646 entries"
)

// Config holds the options of an [Index]. The zero Config is the default.
type Config struct {
	Rule    adapt.Rule
	Buckets int     // a fixed bucket count, or 0 to let it grow
	MaxLoad float64 // the maximum mean number of entries per bucket, or 0 for the default
	Seed    uint64  // determines the hashes of strings if Seeded is true
	Seeded  bool
	MoveNew bool // apply the rule to a new entry too
}

// The Configs that many small tables are likely to have.
var (
	defaultConfig   Config
	mtfConfig       = Config{Rule: adapt.MustParse("mtf")}
	transposeConfig = Config{Rule: adapt.MustParse("transpose")}
)

// share returns a Config with the effect of c, which must not be written.
func (c *Config) share() *Config {
	if !c.MoveNew && c.allowsSmallForm() {
		switch mode := c.Rule.GetFixedMode(); {
		case c.Rule.IsDefault():
			return &defaultConfig
		case mode == adapt.ModeMTF:
			return &mtfConfig
		case mode == adapt.ModeTranspose:
			return &transposeConfig
		}
	}
	return new(*c)
}

// allowsSmallForm reports whether an Index with this Config starts in the small form.
func (c *Config) allowsSmallForm() bool {
	return c.Buckets == 0 && c.MaxLoad == 0 && !c.Seeded && !c.Rule.Stateful()
}

// countsExactly reports whether full counters are carried over rather than halved.
func (c *Config) countsExactly() bool { return c.Buckets > 0 || !c.Rule.IsDefault() }

// A key behind the head costs a mispredicted branch, so the default load is low, except where
// buckets would be too large a share of the memory: in tiny tables, beside the large nodes of
// strings, and once a table exceeds the processor's caches.
const (
	maxTinyBuckets = 64
	tinyLoad       = 1.25

	maxCachedBuckets = 1 << 17
	cachedLoad       = 0.4375
	uncachedLoad     = 0.625

	maxCachedStringBuckets = 1 << 13
	cachedStringLoad       = 0.625
	uncachedStringLoad     = 1
)

// getMaxEntries returns the number of entries that bucketCount buckets may hold.
func (x *Index) getMaxEntries(bucketCount int) int {
	load := x.config.MaxLoad
	switch {
	case x.config.Buckets > 0 || bucketCount >= MaxBuckets:
		return MaxLen
	case load > 0:
	case bucketCount <= maxTinyBuckets:
		load = tinyLoad
	case x.kind == keys.KindString && bucketCount <= maxCachedStringBuckets:
		load = cachedStringLoad
	case x.kind == keys.KindString:
		load = uncachedStringLoad
	case bucketCount <= maxCachedBuckets:
		load = cachedLoad
	default:
		load = uncachedLoad
	}
	return int(min(load*float64(bucketCount), MaxLen))
}

// getBucketCount returns the number of buckets for entryCount entries.
func (x *Index) getBucketCount(entryCount int) int {
	if x.config.Buckets > 0 {
		return x.config.Buckets
	}
	count := 1
	if x.config.MaxLoad == 0 {
		count = 1 << max(bits.Len(uint(entryCount))-1, 0) // no default load reaches 2
	}
	for x.getMaxEntries(count) < entryCount {
		count *= 2
	}
	return count
}

// minChainedCapacity is the first capacity of the chained form.
const minChainedCapacity = 14

// Doubling leaves 31% of the slots unused on average, two steps per doubling leave 16%, and three
// leave 11%. More steps copy more, so the nodes double while that wastes few bytes. Those of strings
// are large, and double only in a range in which allocation is most of a table's time.
const (
	maxDoubledCapacity = 1 << 21

	minDoubledStringCapacity = 80
	maxDoubledStringCapacity = 1 << 10
	maxTwoStepStringCapacity = 1 << 15
)

// getNextCapacity returns the capacity that follows a full one.
func (x *Index) getNextCapacity() int {
	switch capacity := uint64(x.Capacity()); {
	case capacity < SmallCapacity:
		return SmallCapacity
	case capacity < minChainedCapacity:
		return minChainedCapacity
	case x.kind != keys.KindString && capacity < maxDoubledCapacity,
		minDoubledStringCapacity <= capacity && capacity < maxDoubledStringCapacity:
		return int(2 * capacity)
	case capacity < maxTwoStepStringCapacity:
		return roundUpCapacity(capacity*5/4, 10, 14, 20)
	default:
		return roundUpCapacity(capacity*9/8, 8, 10, 13, 16)
	}
}

// roundUpCapacity returns the first number from minimum up that is one of factors times a power of
// two. factors ascend, and the last is at least 16.
func roundUpCapacity(minimum uint64, factors ...uint64) int {
	shift := bits.Len64(minimum) - 4 // minimum is from 8 up to 16 units
	index := slices.IndexFunc(factors, func(factor uint64) bool { return factor<<shift >= minimum })
	return int(min(factors[index]<<shift, MaxLen))
}
