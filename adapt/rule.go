// Package adapt holds the rules by which a list reorganizes itself, and the
// monitor of a list's entry rate. It makes decisions and stores no records.
//
// A rule computes the new position of a record that a search found. The container
// performs the search, stores the rule's [State], and applies the [Move]. Positions
// start at 1.
package adapt

import (
	"math"
	"strconv"
)

// A Rule defines how a list reorganizes itself. The zero Rule is Kim's hybrid: it
// transposes while α ≤ 0.4 and t ≥ 180, and otherwise moves to the front.
// [Parse] returns the other built-in rules, and [Custom] creates a new one.
//
// A Rule is an immutable value that any number of containers may share.
type Rule struct {
	name        string      // the text given to Parse, or the name given to Custom; empty for the zero Rule
	policy      Policy      // nil for the zero Rule
	headCounter headCounter // policy, if it is one
	seed        uint64      // seeds the random source of each State
	isStateful  bool        // the policy needs State.Records
}

// A Policy is the decision function of a Rule.
type Policy interface {
	// Decide returns the move of the accessed record. state belongs to the calling
	// container. Decide may modify state.Record(access).
	Decide(access Access, state *State) Move
}

// PolicyFunc adapts a function to the [Policy] interface.
type PolicyFunc func(access Access, state *State) Move

// Decide calls f.
func (f PolicyFunc) Decide(access Access, state *State) Move { return f(access, state) }

// Custom returns a user-defined, stateful rule. policy is called for every hit, including
// hits at position 1. Custom panics if name is empty or policy is nil.
func Custom(name string, policy Policy) Rule {
	if name == "" || policy == nil {
		panic("adapt.Custom: name must be non-empty and policy must be non-nil")
	}
	return Rule{name: name, policy: policy, isStateful: true}
}

// An Access describes one hit to a rule. It is four words, which the compiler passes
// in registers.
type Access struct {
	Position int // the position at which the record was found
	Monitor      // the list's counts, this access included
	Index    int // the record's index in State.Records
}

// A Move is a rule's decision. A record never moves backwards.
type Move struct {
	// To is the record's new position, if Below is 0.
	To int
	// Below, if not 0, moves the record before the first preceding record whose
	// Count is less than Below. If there is none, the record does not move.
	Below uint64
}

// Decide returns the move of the accessed record, with To in [1, access.Position]. state
// may be nil for a stateless rule that uses no random numbers.
func (r Rule) Decide(access Access, state *State) Move {
	// This method is inlined, so that the arguments of the call fit in registers.
	return decideMove(r.policy, access, state)
}

func decideMove(policy Policy, access Access, state *State) Move {
	if policy == nil {
		return Move{To: DefaultTarget(access.Position, access.Monitor)}
	}
	move := policy.Decide(access, state)
	move.To = max(1, min(move.To, access.Position))
	return move
}

// Stateful reports whether r needs a [Record] for each record.
func (r Rule) Stateful() bool { return r.isStateful }

// MaxSkippedPosition returns the highest position for which a container may skip Decide:
// 0 for a stateful rule, math.MaxUint32 for static, and 1 for the other rules.
func (r Rule) MaxSkippedPosition() uint32 {
	switch _, isStatic := r.policy.(static); {
	case isStatic:
		return math.MaxUint32
	case r.isStateful:
		return 0
	}
	return 1
}

// IsDefault reports whether r is the zero Rule, ignoring its seed.
func (r Rule) IsDefault() bool { return r.policy == nil }

// WithSeed returns r with seed for its random source. The default seed is 0, so runs
// are reproducible. Of the built-in rules, only rfc and jump use random numbers.
func (r Rule) WithSeed(seed uint64) Rule {
	r.seed = seed
	return r
}

// String returns the text given to [Parse], or the name given to [Custom].
func (r Rule) String() string {
	if r.policy == nil {
		return "hybrid"
	}
	return r.name
}

// MarshalText implements [encoding.TextMarshaler].
func (r Rule) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler], so that a Rule can be a
// flag or a field of a configuration file.
func (r *Rule) UnmarshalText(text []byte) error {
	parsed, err := Parse(string(text))
	if err == nil {
		*r = parsed
	}
	return err
}

// A Mode is how a rule moves a hit, given a list's Monitor.
type Mode uint8

// The modes. Only hybrid and bitner change mode.
const (
	ModeOther     Mode = iota // neither move-to-front nor transpose
	ModeMTF                   // a hit moves to the front
	ModeTranspose             // a hit moves one position forward
)

// String returns "mtf", "transpose" or "other".
func (m Mode) String() string {
	switch m {
	case ModeOther:
		return "other"
	case ModeMTF:
		return "mtf"
	case ModeTranspose:
		return "transpose"
	}
	return "Mode(" + strconv.Itoa(int(m)) + ")"
}

// Mode returns the mode of a list with the given monitor under r.
func (r Rule) Mode(monitor Monitor) Mode {
	if r.policy == nil {
		return DefaultMode(monitor)
	}
	if policy, ok := r.policy.(modalPolicy); ok {
		return policy.getMode(monitor)
	}
	return ModeOther
}

// GetFixedMode returns the mode of mtf or transpose, and [ModeOther] for any other rule.
func (r Rule) GetFixedMode() Mode {
	mode, _ := r.policy.(fixedMode)
	return Mode(mode)
}

// A headCounter is a stateful policy that needs no [Monitor], and whose part of Decide for a hit at
// the head is countAccess.
type headCounter interface{ countAccess(state *State, index int) }

// TryCountAtHead does what [Rule.Decide] would for a hit at the head on state.Records[index], if r
// needs no [Monitor] for that. It spares most hits under count, rfc and auto the rest of a decision.
func (r *Rule) TryCountAtHead(state *State, index int) bool {
	if r.headCounter == nil {
		return false
	}
	r.headCounter.countAccess(state, index)
	return true
}
