package engine

import (
	"fmt"
	"slices"

	"github.com/selforg-go/selforg/table/trace"
)

const (
	hottestTableCount   = 10
	firstKeyCount       = 3
	maxListedMismatches = 10
)

// An opsProfile is the statistics of a recorded run that no rule changes. The run of
// the first rule collects them.
type opsProfile struct {
	tables     []tableProfile
	keys       []keyProfile // by Symbol
	entryCount int64        // in all tables

	lookupCount, missCount, hintHitCount, mismatchCount int64
	firstMismatches                                     []probeStep
}

type tableProfile struct {
	accessCount, lookupCount, missCount int64
	entryCount, maxEntries              int32
	nextSlot                            uint32 // a slot is an entry's number in insertion order
}

type keyProfile struct {
	accessCount int64
	hintSlot    uint32 // where the key was last found or set
}

// addStep counts a step that found its key in slot, or did not find it.
func (p *opsProfile) addStep(s *probeStep, slot uint32, found bool) {
	t := &p.tables[s.tableIndex]
	switch {
	case s.op == trace.Clear:
		p.entryCount -= int64(t.entryCount)
		t.entryCount, t.nextSlot = 0, 0
	case s.op == trace.Delete && found:
		p.entryCount--
		t.entryCount--
	case s.op == trace.Set && !found:
		p.entryCount++
		t.entryCount++
		t.nextSlot++
		t.maxEntries = max(t.maxEntries, t.entryCount)
	}
	if s.op == trace.Clear || s.op == trace.Delete {
		return
	}
	key := &p.keys[s.symbol]
	key.accessCount++
	t.accessCount++
	if s.op <= trace.Get {
		p.addLookup(s, t, found, slot == key.hintSlot)
	}
	if found || s.op == trace.Set {
		key.hintSlot = slot
	}
}

func (p *opsProfile) addLookup(s *probeStep, t *tableProfile, found, isHintedSlot bool) {
	p.lookupCount++
	t.lookupCount++
	if !found {
		p.missCount++
		t.missCount++
	} else if isHintedSlot {
		p.hintHitCount++
	}
	if s.op == trace.Hit && !found || s.op == trace.Miss && found {
		if p.mismatchCount++; p.mismatchCount <= maxListedMismatches {
			p.firstMismatches = append(p.firstMismatches, *s)
		}
	}
}

func (p *opsProfile) getKeyCounts() []int64 {
	counts := make([]int64, len(p.keys))
	for i, key := range p.keys {
		counts[i] = key.accessCount
	}
	return counts
}

// summarizeOps completes the translator's summary with the profile of run.
func summarizeOps(t *translator, run *opsRun) *OpsSummary {
	s, p := t.summary, run.profile
	s.Lookups, s.Misses, s.HintHits, s.Mismatches = p.lookupCount, p.missCount, p.hintHitCount, p.mismatchCount
	s.MissShare, s.HintHitShare = divide(s.Misses, s.Lookups), divide(s.HintHits, s.Lookups)
	for _, m := range p.firstMismatches {
		origin := t.tables[m.tableIndex]
		s.FirstMismatches = append(s.FirstMismatches, Mismatch{fmt.Sprintf("%s:%d", origin.file, m.lineNumber), m.op.String(), origin.name, m.key})
	}
	accessCounts := make([]int64, len(p.tables)) // 0 for a stack's table of names
	for i, table := range p.tables {
		if t.tables[i].kind != stackNames {
			accessCounts[i] = table.accessCount
		}
		if t.tables[i].kind == recordedTable && table.accessCount > 0 {
			s.Tables++
		}
	}
	s.TableSizes = classifySizes(p.tables, accessCounts, run.accesses)
	for _, i := range findLargest(accessCounts, hottestTableCount) {
		table := p.tables[i]
		s.HottestTables = append(s.HottestTables, HotTable{
			Table: t.tables[i].name, File: t.tables[i].file, Accesses: table.accessCount, Share: divide(table.accessCount, run.accesses),
			Lookups: table.lookupCount, Misses: table.missCount, MaxEntries: int(table.maxEntries), FirstKeys: listFirstKeys(run.tables[i]),
		})
	}
	return &s
}

// classifySizes covers the tables whose element of accessCounts is not 0.
func classifySizes(tables []tableProfile, accessCounts []int64, totalAccesses int64) []SizeClass {
	classes, tableCount := []SizeClass{{}}, 0
	for i, t := range tables {
		if accessCounts[i] == 0 {
			continue
		}
		for classes[len(classes)-1].MaxEntries < int(t.maxEntries) {
			classes = append(classes, getNextSizeClass(classes[len(classes)-1]))
		}
		class := &classes[slices.IndexFunc(classes, func(c SizeClass) bool { return int(t.maxEntries) <= c.MaxEntries })]
		class.Tables++
		class.Accesses += t.accessCount
		tableCount++
	}
	for i, class := range classes {
		classes[i].TableShare, classes[i].AccessShare = divide(class.Tables, tableCount), divide(class.Accesses, totalAccesses)
	}
	return slices.DeleteFunc(classes, func(c SizeClass) bool { return c.Tables == 0 })
}

// getNextSizeClass doubles the bound up to the small form's 8 entries, and then quadruples it.
func getNextSizeClass(c SizeClass) SizeClass {
	factor := 2
	if c.MaxEntries >= 8 {
		factor = 4
	}
	return SizeClass{MinEntries: c.MaxEntries + 1, MaxEntries: max(2, factor*c.MaxEntries)}
}

// listFirstKeys accepts a nil table.
func listFirstKeys(t probeTable) (keys []string) {
	if t == nil {
		return nil
	}
	for key := range t.getKeys() {
		if keys = append(keys, key); len(keys) == firstKeyCount {
			break
		}
	}
	return keys
}
