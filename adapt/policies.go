package adapt

import "math"

// Rule.Decide clamps Move.To to [1, Position], so these policies do not.

type static struct{}

func (static) Decide(access Access, _ *State) Move { return Move{To: access.Position} }

type count struct{}

func (count) countAccess(state *State, index int) { state.Records[index].Count++ }

func (p count) Decide(access Access, state *State) Move {
	p.countAccess(state, access.Index)
	return Move{Below: state.Record(access).Count}
}

// rfc is Randomized Frequency Count.
type rfc struct{}

func (rfc) countAccess(state *State, index int) { state.Records[index].Count += state.Uint64() >> 63 }

func (rfc) Decide(access Access, state *State) Move {
	return decideIf(state.Uint64()>>63 == 1, count{}, access, state)
}

type moveAhead int

func (k moveAhead) Decide(access Access, _ *State) Move { return Move{To: access.Position - int(k)} }

// jump is jump:P, stored as ln(1-P). Each failed probe moves the back pointer to itself
// with probability P, so the pointer's distance from the record has a geometric
// distribution, which one random number samples.
type jump float64

func (p jump) Decide(access Access, state *State) Move {
	if p == 0 || access.Position <= 2 {
		return Move{To: 1}
	}
	uniform := float64(state.Uint64()>>11+1) / (1 << 53)
	distance := min(math.Log(uniform)/float64(p), float64(access.Position))
	return Move{To: access.Position - 1 - int(distance)}
}

type pos int

func (k pos) Decide(access Access, _ *State) Move { return Move{To: min(access.Position-1, int(k))} }

type switchAt int

func (k switchAt) Decide(access Access, _ *State) Move {
	if access.Position <= int(k) {
		return Move{To: 1}
	}
	return Move{To: access.Position - 1}
}

// decideIf applies base if condition is true, and otherwise does not move the record.
func decideIf(condition bool, base Policy, access Access, state *State) Move {
	if condition {
		return base.Decide(access, state)
	}
	return Move{To: access.Position}
}

// A wrapper holds the parameters of a rule that applies base on some accesses only.
type wrapper struct {
	k    uint64 // the parameter K or C
	base Policy
}

type every wrapper

func (p every) Decide(access Access, state *State) Move {
	return decideIf((access.Accesses-1)%p.k == 0, p.base, access, state)
}

type inARow wrapper

func (p inARow) Decide(access Access, state *State) Move {
	return decideIf(extendRun(access, state) >= p.k, p.base, access, state)
}

type batched wrapper

func (p batched) Decide(access Access, state *State) Move {
	return decideIf(extendRun(access, state) >= p.k && access.Accesses%p.k == 0, p.base, access, state)
}

// extendRun records access, and returns the number of consecutive accesses to its record,
// this one included.
func extendRun(access Access, state *State) uint64 {
	record := state.Record(access)
	if record.Last != access.Accesses-1 {
		record.Count = 0
	}
	record.Count++
	record.Last = access.Accesses
	return record.Count
}

type wait wrapper

func (p wait) Decide(access Access, state *State) Move {
	record := state.Record(access)
	record.Count = (record.Count + 1) % p.k
	return decideIf(record.Count == 0, p.base, access, state)
}

// Entered notifies a stateful rule of a new record to which Decide is not applied. Under
// in-a-row and batched, the insertion counts as the first of the consecutive accesses.
func (r Rule) Entered(access Access, state *State) {
	switch r.policy.(type) {
	case inARow, batched:
		extendRun(access, state)
	}
}
