package engine

import (
	"context"

	"github.com/selforg-go/selforg/table"
)

const (
	maxTimedOperations = 1 << 22 // from the start of a trace
	maxTimedKeyBytes   = 1 << 28
)

// A workload is the operations of a trace, stored so that they can be repeated on the
// structures that a program would create.
type workload interface {
	countOperations() int
	newTableRunner(options []table.Option) runner
	newMapRunner() runner
	// fillTables returns a runner that holds what the tables hold at the end, and
	// how many insertions or operations that took.
	fillTables(options []table.Option) (_ runner, operationCount int)
}

// A runner executes a workload on its own structures.
type runner interface {
	// runOperations executes those from start up to end. It returns the sum of the
	// values found, so that the compiler keeps the work.
	runOperations(start, end int) uint32
	// reset prepares for a pass from the first operation.
	reset()
}

// A keyRecorder stores the start of the trace. Its strings are contiguous and are
// not the ones in the tables, as a lexer's are not.
type keyRecorder struct {
	keys      []string
	arena     arena
	byteCount int
}

func (r *keyRecorder) consumeBatch(_ context.Context, b *keyBatch) error {
	for _, key := range b.keys {
		if len(r.keys) == maxTimedOperations || r.byteCount > maxTimedKeyBytes {
			break
		}
		r.keys, r.byteCount = append(r.keys, r.arena.copyKey(key)), r.byteCount+len(key)
	}
	return nil
}

// A keyWorkload is one Get for each of lookups, in a table that holds all of keys.
type keyWorkload struct{ keys, lookups []string }

func (w *keyWorkload) countOperations() int { return len(w.lookups) }

func (w *keyWorkload) newTableRunner(options []table.Option) runner {
	t := newIDTable(options)
	for id, key := range w.keys {
		t.Set(key, uint32(id))
	}
	return &tableLookups{t, w.lookups}
}

func (w *keyWorkload) fillTables(options []table.Option) (runner, int) {
	return w.newTableRunner(options), len(w.keys)
}

func (w *keyWorkload) newMapRunner() runner {
	m := make(map[string]uint32)
	for id, key := range w.keys {
		m[key] = uint32(id)
	}
	return &mapLookups{m, w.lookups}
}

type tableLookups struct {
	table *idTable
	keys  []string
}

func (*tableLookups) reset() {}

func (r *tableLookups) runOperations(start, end int) (sum uint32) {
	t := r.table
	for _, key := range r.keys[start:end] {
		value, _ := t.Get(key)
		sum += value
	}
	return sum
}

type mapLookups struct {
	ids  map[string]uint32
	keys []string
}

func (*mapLookups) reset() {}

func (r *mapLookups) runOperations(start, end int) (sum uint32) {
	ids := r.ids
	for _, key := range r.keys[start:end] {
		sum += ids[key]
	}
	return sum
}
