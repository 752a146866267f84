// Package syncmap is the hash table of self-organizing atomic chains on which
// table.Concurrent, the concurrent interner and the cache are built.
//
// A directory maps a hash to a segment of 256 buckets. A full segment splits in two,
// and two sparse siblings merge, so no resize touches more than a few hundred nodes.
//
// Writers lock a segment. Readers take no lock: any node that a search reaches was
// in the table at some moment during the search, so a hit needs no validation. Only a
// relink, a split or a merge can lead a search past its key. Each makes the segment's
// version odd while it runs, and a miss that overlapped one is retried.
//
// [Table] links the [Header] of each node and does not know the key and value types,
// so it is compiled once. Only hashing, comparing and allocating are generic.
package syncmap

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/table/internal/config"
)

// The default numbers of nodes per bucket above which a segment splits. A table that fits the
// processor's cache is faster with short chains, and a larger one with fewer buckets.
const (
	defaultMaxLoad      = 0.5
	defaultLargeMaxLoad = 1.0
	largeSegmentCount   = 256 // 800 kB of buckets
)

// A Table is a set of nodes with one key type. Every generic function of this package
// must be called with the type that the Table's hasher was made for.
type Table struct {
	root             atomic.Pointer[directory]
	hasher           keys.Hasher
	valueAccess      valueAccess
	rule             adapt.Rule
	maxSegmentLength int
	maxLargeLength   int         // replaces maxSegmentLength from largeSegmentCount segments
	writerLock       *sync.Mutex // non-nil in an exclusive Table, where it replaces the segment locks
}

// NewExclusiveTable returns a Table whose writers all hold writerLock. It is written
// with [Table.PutExclusive] and [Table.RemoveExclusive], and does not count its nodes.
func NewExclusiveTable(hasher keys.Hasher, maxLoad float64, writerLock *sync.Mutex) *Table {
	options := config.Options{}
	options.MaxLoad = maxLoad
	t := newTable(hasher, &options)
	t.writerLock = writerLock
	return t
}

func newTable(hasher keys.Hasher, options *config.Options) *Table {
	computeLength := func(defaultLoad float64) int {
		return int(min(cmp.Or(options.MaxLoad, defaultLoad)*SegmentBuckets, 1<<30))
	}
	t := &Table{
		hasher: hasher, rule: options.Rule,
		maxSegmentLength: computeLength(defaultMaxLoad), maxLargeLength: computeLength(defaultLargeMaxLoad),
	}
	// An eighth of each segment is reserved for the uneven distribution of hashes.
	depth := 0
	for depth < maxDepth && int64(options.Capacity>>depth)*8 > int64(t.getMaxLength(1<<depth-1))*7 {
		depth++
	}
	t.root.Store(newGeneration(depth))
	return t
}

// getMaxLength returns the length above which a segment with mask splits.
func (t *Table) getMaxLength(mask uint32) int {
	if mask >= largeSegmentCount-1 {
		return t.maxLargeLength
	}
	return t.maxSegmentLength
}

func validateOptions(options *config.Options) error {
	switch {
	case !options.Rule.Samplable():
		return fmt.Errorf("rule %q needs to see every access, and a concurrent table samples them; "+
			"use mtf, transpose, static, or hybrid with T up to %d", options.Rule, adapt.MaxSampledAccesses)
	case options.Buckets != 0:
		return errors.New("a concurrent table does not support WithBuckets; use WithMaxLoad")
	case options.MoveNew:
		return errors.New("a concurrent table does not support WithMoveNew")
	}
	return nil
}

// Len returns the number of nodes. It is exact when no write is in progress. t may be nil.
func (t *Table) Len() int {
	if t == nil {
		return 0
	}
	return int(max(t.root.Load().length.Sum(), 0))
}

// Clear drops every node atomically. An operation that began earlier finishes on the
// old generation, and so is ordered before Clear. t may be nil.
func (t *Table) Clear() {
	if t != nil {
		t.root.Store(newGeneration(0))
	}
}
