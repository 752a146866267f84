package table

import (
	"fmt"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/table/internal/config"
)

// An Option configures an empty table. The functions that return one panic on a value
// that is out of range.
type Option func(config.Options) config.Options

// WithRule sets the rule of every bucket. The default is Kim's hybrid.
func WithRule(rule adapt.Rule) Option {
	return func(o config.Options) config.Options { o.Rule = rule; return o }
}

// WithMoveNew applies the rule to a new entry too, instead of leaving it last in its chain.
func WithMoveNew() Option {
	return func(o config.Options) config.Options { o.MoveNew = true; return o }
}

// WithCapacity allocates the storage for count entries at once.
func WithCapacity(count int) Option {
	checkRange("WithCapacity", count, 0, bucket.MaxLen)
	return func(o config.Options) config.Options { o.Capacity = count; return o }
}

// WithMaxLoad sets the mean number of entries per bucket above which the buckets double.
// A higher load saves memory and lengthens the chains.
func WithMaxLoad(load float64) Option {
	checkRange("WithMaxLoad", load, 1.0/64, bucket.MaxLen)
	return func(o config.Options) config.Options { o.MaxLoad = load; return o }
}

// WithBuckets fixes the number of buckets. With 1, the table is a single list.
func WithBuckets(count int) Option {
	checkRange("WithBuckets", count, 1, bucket.MaxBuckets)
	return func(o config.Options) config.Options { o.Buckets = count; return o }
}

// WithSeed gives string keys the same hashes in every run and on every platform, for
// experiments that must be reproducible. Without it, hashes are secret.
func WithSeed(seed uint64) Option {
	return func(o config.Options) config.Options { o.Seed, o.Seeded = seed, true; return o }
}

func checkRange[N int | float64](function string, value, minimum, maximum N) {
	if value >= minimum && value <= maximum {
		return
	}
	panic(fmt.Sprintf("table: %s(%v): the value must be from %v to %v", function, value, minimum, maximum))
}
