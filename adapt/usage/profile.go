package usage

import (
	"iter"
	"maps"
	"slices"
)

// A Group is the set of keys that have one access count.
type Group struct {
	Count uint64 `json:"count"` // accesses to each key
	Keys  int    `json:"keys"`
}

// A Profile is the distribution of a stream's access counts, without the keys or their
// order. A stream of t accesses has at most √(2t) groups. The zero Profile describes the
// empty stream.
type Profile struct {
	groups   []Group // by descending count; no count is 0
	accesses uint64
	distinct int
}

// NewProfile returns the profile of keys with the given access counts, in any order.
// It ignores counts of 0.
func NewProfile(counts iter.Seq[uint64]) Profile {
	var p Profile
	keys := map[uint64]int{}
	for count := range counts {
		if count > 0 {
			keys[count]++
			p.accesses += count
			p.distinct++
		}
	}
	for _, count := range slices.Backward(slices.Sorted(maps.Keys(keys))) {
		p.groups = append(p.groups, Group{count, keys[count]})
	}
	return p
}

// Accesses returns the length of the stream.
func (p Profile) Accesses() uint64 { return p.accesses }

// Distinct returns the number of distinct keys.
func (p Profile) Distinct() int { return p.distinct }

// Groups yields the groups in descending order of access count.
func (p Profile) Groups() iter.Seq[Group] { return slices.Values(p.groups) }

// CountAt returns the accesses to the key of the given rank, where the most
// accessed key has rank 1. It is 0 if there is no such rank.
func (p Profile) CountAt(rank int) uint64 {
	for _, g := range p.groups {
		if 1 <= rank && rank <= g.Keys {
			return g.Count
		}
		rank -= g.Keys
	}
	return 0
}

// KeysWith returns how many keys were accessed exactly count times.
func (p Profile) KeysWith(count uint64) int {
	for _, g := range slices.Backward(p.groups) {
		if g.Count == count {
			return g.Keys
		}
	}
	return 0
}

// Share returns the fraction of all accesses that went to the given fraction of the keys,
// most frequent first: the ABC curve. Under the 80/20 rule, Share(0.2) is 0.8. The curve is
// interpolated linearly between keys, so that uniform counts give Share(x) = x.
func (p Profile) Share(fraction float64) float64 {
	if p.accesses == 0 || fraction <= 0 {
		return 0
	}
	// The conversions forbid fused multiply-add, whose results vary by machine.
	keys, accesses := float64(fraction*float64(p.distinct)), 0.0
	for _, g := range p.groups {
		keyCount := min(keys, float64(g.Keys))
		accesses += float64(keyCount * float64(g.Count))
		keys -= keyCount
	}
	return accesses / float64(p.accesses)
}

// A Class is one of the three ranges into which ABC analysis divides the ranked keys.
type Class struct {
	Name     string `json:"name"` // "A", "B" or "C"
	Keys     int    `json:"keys"`
	Accesses uint64 `json:"accesses"`
}

// Classes returns the ABC classes. A is the smallest set of keys with at least 80% of the
// accesses, A and B together are the smallest with at least 95%, and C is the remainder.
func (p Profile) Classes() [3]Class {
	keysA, accessesA := p.findCoveringKeys(p.accesses - p.accesses/5)
	keysAB, accessesAB := p.findCoveringKeys(p.accesses - p.accesses/20)
	return [3]Class{
		{"A", keysA, accessesA},
		{"B", keysAB - keysA, accessesAB - accessesA},
		{"C", p.distinct - keysAB, p.accesses - accessesAB},
	}
}

// findCoveringKeys returns the size and the access count of the smallest set of keys with
// at least minAccesses accesses.
func (p Profile) findCoveringKeys(minAccesses uint64) (keys int, accesses uint64) {
	for _, g := range p.groups {
		if accesses >= minAccesses {
			break
		}
		keyCount := min(uint64(g.Keys), (minAccesses-accesses+g.Count-1)/g.Count)
		keys += int(keyCount)
		accesses += keyCount * g.Count
	}
	return keys, accesses
}

// Booth returns the fraction of the distinct keys that Booth's law (1967) expects to occur
// exactly count times: 1/2, 1/6, 1/12 and so on. It returns 0 if count < 1.
func Booth(count int) float64 {
	if count < 1 {
		return 0
	}
	n := float64(count)
	return 1 / (n * (n + 1))
}
