package engine

import (
	"iter"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine/ranked"
)

// A probeTable counts the probes of one recorded table.
type probeTable interface {
	getKey(key string) (value uint32, cost int, found bool)
	insertKey(key string, newValue uint32) (value uint32, cost int, found bool) // as GetOrInsert
	deleteKey(key string) (found bool)
	getKeys() iter.Seq[string]
	clearKeys()
	countBuckets() (all, transposing int)
}

// isRanked reports whether s is one list that need not be traversed.
func (s tableSpec) isRanked() bool { return s.bucketCount == 1 && ranked.Supports(s.rule) }

// getTableFactory returns the function that makes empty tables of s.
func (s tableSpec) getTableFactory() func() probeTable {
	if s.isRanked() {
		return func() probeTable {
			return &rankedTable{rule: s.rule, moveNew: s.moveNew, list: ranked.New(s.rule, s.moveNew)}
		}
	}
	options := s.getSeededOptions()
	return func() probeTable { return realTable{newIDTable(options)} }
}

type realTable struct{ table *idTable }

func (t realTable) getKey(key string) (uint32, int, bool) {
	cost, _ := t.table.Probes(key)
	value, found := t.table.Get(key)
	return value, cost, found
}

func (t realTable) insertKey(key string, newValue uint32) (uint32, int, bool) {
	cost, _ := t.table.Probes(key)
	value, found := t.table.GetOrInsert(key, newValue)
	if !found {
		cost++
	}
	return value, cost, found
}

func (t realTable) deleteKey(key string) bool { return t.table.Delete(key) }
func (t realTable) getKeys() iter.Seq[string] { return t.table.Keys() }
func (t realTable) clearKeys()                { t.table.Clear() }

func (t realTable) countBuckets() (all, transposing int) {
	stats := t.table.Stats()
	return stats.Buckets, stats.Transpose
}

// A rankedTable has the costs of a table with one bucket.
type rankedTable struct {
	rule    adapt.Rule
	moveNew bool
	list    *ranked.List
	ids     idTable
	values  []uint32 // by ID
	freeIDs []uint32 // of deleted keys
}

func (t *rankedTable) getKey(key string) (uint32, int, bool) {
	if id, found := t.ids.Get(key); found {
		return t.values[id], t.list.Access(id), true
	}
	return 0, t.list.CountMiss(), false
}

func (t *rankedTable) insertKey(key string, newValue uint32) (uint32, int, bool) {
	id, found := t.ids.Get(key)
	if !found {
		if last := len(t.freeIDs) - 1; last >= 0 {
			id, t.freeIDs = t.freeIDs[last], t.freeIDs[:last]
		} else {
			id, t.values = uint32(len(t.values)), append(t.values, 0)
		}
		t.ids.Set(key, id)
		t.values[id] = newValue
	}
	return t.values[id], t.list.Access(id), found
}

func (t *rankedTable) deleteKey(key string) bool {
	id, found := t.ids.Peek(key)
	if found {
		t.ids.Delete(key)
		t.list.Delete(id)
		t.freeIDs = append(t.freeIDs, id)
	}
	return found
}

func (t *rankedTable) getKeys() iter.Seq[string] { return t.ids.Keys() }

func (t *rankedTable) clearKeys() {
	t.ids.Clear()
	t.list, t.values, t.freeIDs = ranked.New(t.rule, t.moveNew), nil, nil
}

func (t *rankedTable) countBuckets() (all, transposing int) {
	return 1, countTransposing(t.rule, t.list.Monitor())
}
