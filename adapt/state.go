package adapt

import "math/rand/v2"

// A Record is a stateful rule's data for one record. It is zero when the record is
// inserted, and reset to zero when the record is deleted.
type Record struct {
	Count uint64 // compared with Move.Below
	Last  uint64 // the time of the last access, on a clock that the rule defines
}

// State is a rule's per-container data. The buckets of a table share one State.
type State struct {
	// Records has an element for each slot of the container, if the rule is
	// stateful. The container grows it and keeps its indexes equal to the slots.
	Records []Record

	random rand.PCG
	auto   autoState
}

// goldenRatio is the fractional part of the golden ratio, in units of 2⁻⁶⁴.
const goldenRatio = 0x9e3779b97f4a7c15

// NewState returns a container's initial State under r.
func (r Rule) NewState() State {
	var s State
	// The multiplications mix the seed: PCG's first outputs are correlated for small seeds.
	s.random.Seed(r.seed*goldenRatio, ^r.seed*0xbf58476d1ce4e5b9)
	return s
}

// Record returns the Record of the accessed record. Only a rule that is
// [Rule.Stateful] has one.
func (s *State) Record(access Access) *Record { return &s.Records[access.Index] }

// Uint64 returns the next number of the container's seeded random source. It implements
// [rand.Source].
func (s *State) Uint64() uint64 { return s.random.Uint64() }
