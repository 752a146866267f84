package simon

import (
	"cmp"
	"errors"
)

const (
	// DefaultStart is the initial condition of Kim's chapter 5: three new keys.
	DefaultStart = 3
	// MaxAccesses is the maximum number of accesses that one [Generator] returns.
	MaxAccesses = 1 << 30
)

// Options configures a [Generator].
type Options struct {
	Alpha    float64 // the constant probability of a new key
	Rate     Rate    // a time-dependent probability; if it is set, Alpha must be 0
	Locality bool    // Kim's step 3′: among keys with equal access counts, select the most recent
	Start    int     // the number of initial accesses that are always to new keys; 0 means DefaultStart
	Seed     uint64
}

// A page is a batch of accesses. Generating a batch lets the processor overlap its cache
// misses.
type page [pageSize]uint32

const pageSize = 1 << 10

// A Generator is the Simon-Yule process. An access is to a new key with probability α, and
// otherwise to an existing key in proportion to its access count. Keys are numbered in the
// order of their first access.
//
// It stores 4 bytes per access. Locality adds 8 bytes per key, and 4 bytes per access to
// the most frequent key.
type Generator struct {
	rate          Rate
	start         int
	random        randomSource
	history       []*page          // every access, before locality is applied; up to a page ahead of returnedCount
	distinctCount uint32           // keys in history
	groups        *frequencyGroups // nil without locality
	currentPage   *page            // the last page of history, after locality is applied
	returnedCount int              // calls of Next
}

// New returns a Simon-Yule generator.
func New(options Options) (*Generator, error) {
	if err := cmp.Or(checkProbability("alpha", options.Alpha), checkInteger("start", options.Start, 0, MaxAccesses)); err != nil {
		return nil, err
	}
	g := &Generator{rate: options.Rate, start: cmp.Or(options.Start, DefaultStart), random: newRandomSource(options.Seed, 0)}
	if g.rate == nil {
		g.rate = newConstantRate(options.Alpha)
	} else if options.Alpha != 0 {
		return nil, errors.New("simon.New: Options.Alpha must be 0 if Options.Rate is set")
	}
	if options.Locality {
		g.groups = &frequencyGroups{stackTops: []uint32{0}}
	}
	return g, nil
}

// Next returns the key of the next access. It calls the [Rate] once for each t
// after the start, in order, up to 1,024 accesses ahead. It panics after
// [MaxAccesses] accesses.
func (g *Generator) Next() int {
	if g.returnedCount%pageSize == 0 {
		g.generatePage()
	}
	key := g.currentPage[g.returnedCount%pageSize]
	g.returnedCount++
	return int(key)
}

// generatePage generates the next pageSize accesses. Kim's steps 2 and 3 select a group by
// its total access count and then a random key in it, which is equivalent to repeating a
// random earlier access.
func (g *Generator) generatePage() {
	if g.returnedCount == MaxAccesses {
		panic("simon.Generator.Next: called more than MaxAccesses times")
	}
	// sourceIndexes[i] is the access whose key access i repeats, or access i if its key is new.
	var sourceIndexes page
	keys := new(page)
	for i := range sourceIndexes {
		index := g.returnedCount + i
		if index < g.start || g.random.drawBernoulli(g.rate(index+1)) {
			sourceIndexes[i], keys[i] = uint32(index), g.distinctCount
			g.distinctCount++
		} else {
			sourceIndexes[i] = uint32(g.random.drawIndex(index))
		}
	}
	g.history = append(g.history, keys)
	for i, from := range &sourceIndexes {
		keys[i] = g.history[from/pageSize][from%pageSize]
	}
	g.currentPage = keys
	if g.groups != nil {
		g.currentPage = g.groups.applyLocality(keys, g.distinctCount)
	}
}

// frequencyGroups implements step 3′. Each group is a linked stack of the keys with one
// access count. Group sizes do not depend on which key of a group is selected, so the
// process without locality can select the group.
type frequencyGroups struct {
	accessCounts []uint32 // per key, in the process without locality
	stackTops    []uint32 // per access count, the top of its stack; undefined if the stack is empty
	nextInStack  []uint32 // per key, the key below it in its stack
	keyCount     uint32   // keys in the stacks
	output       page
}

// applyLocality returns keys with each existing key replaced by the most recent key of its
// group.
func (s *frequencyGroups) applyLocality(keys *page, distinctCount uint32) *page {
	added := int(distinctCount - s.keyCount)
	s.accessCounts = append(s.accessCounts, make([]uint32, added)...)
	s.nextInStack = append(s.nextInStack, make([]uint32, added)...)
	for i, key := range keys {
		s.output[i] = s.accessCounts[key]
		s.accessCounts[key]++
	}
	for i, group := range &s.output {
		s.output[i] = s.promoteKey(int(group))
	}
	return &s.output
}

// promoteKey moves the most recent key of group to the next group, and returns it. For
// group 0 it returns a new key.
func (s *frequencyGroups) promoteKey(group int) uint32 {
	key := s.keyCount
	if group == 0 {
		s.keyCount++
	} else {
		key = s.stackTops[group]
		s.stackTops[group] = s.nextInStack[key]
	}
	if group+1 == len(s.stackTops) {
		s.stackTops = append(s.stackTops, 0)
	}
	s.nextInStack[key], s.stackTops[group+1] = s.stackTops[group+1], key
	return key
}
