package adapt

import (
	"math"
	"math/bits"
)

// The thresholds of Kim's hybrid (1990, section 5.3).
const (
	DefaultAlpha    = 0.4 // the maximum entry rate at which a list transposes
	DefaultAccesses = 180 // the minimum access count at which a list transposes
)

// alphaScale converts an entry-rate threshold to fixed point, so that 72 entries in 180
// accesses compare equal to 0.4.
const alphaScale = 1_000_000_000

// A modalPolicy is either move-to-front or transpose, depending on the list's Monitor.
type modalPolicy interface{ getMode(monitor Monitor) Mode }

// getTarget returns the new position of a record found at position in mode m.
func (m Mode) getTarget(position int) int {
	if m == ModeTranspose {
		return max(1, position-1)
	}
	return 1
}

// fixedMode is mtf or transpose.
type fixedMode Mode

func (p fixedMode) getMode(Monitor) Mode { return Mode(p) }

func (p fixedMode) Decide(access Access, _ *State) Move {
	return Move{To: Mode(p).getTarget(access.Position)}
}

// hybrid transposes while the list is within both thresholds, and otherwise moves to the
// front.
type hybrid struct {
	maxAlpha    uint64 // in units of 1/alphaScale
	minAccesses uint64
}

func newHybrid(maxAlpha float64, minAccesses uint64) hybrid {
	return hybrid{uint64(math.Round(maxAlpha * alphaScale)), minAccesses}
}

func (p hybrid) getMode(monitor Monitor) Mode {
	entriesHigh, entriesLow := bits.Mul64(monitor.Entries, alphaScale)
	limitHigh, limitLow := bits.Mul64(monitor.Accesses, p.maxAlpha)
	_, borrow := bits.Sub64(limitLow, entriesLow, 0)
	_, exceedsLimit := bits.Sub64(limitHigh, entriesHigh, borrow)
	if monitor.Accesses >= p.minAccesses && exceedsLimit == 0 {
		return ModeTranspose
	}
	return ModeMTF
}

func (p hybrid) Decide(access Access, _ *State) Move {
	return Move{To: p.getMode(access.Monitor).getTarget(access.Position)}
}

// DefaultMode returns the mode of the zero Rule, for containers that store no Rule.
func DefaultMode(monitor Monitor) Mode {
	// DefaultAlpha is 2/5. The sign bit of difference is set if either condition fails.
	// A branch on it would be mispredicted in a table whose buckets are in both modes.
	difference := (monitor.Accesses - DefaultAccesses) | (5*DefaultAlpha*monitor.Accesses - 5*monitor.Entries)
	return ModeTranspose - Mode(difference>>63)*(ModeTranspose-ModeMTF)
}

// IsTransposingByDefault reports whether [DefaultMode] of c is [ModeTranspose]. It is for a caller
// that branches on the mode.
func (c PackedCounters) IsTransposingByDefault() bool {
	return c >= DefaultAccesses*AccessIncrement && 5*(c%AccessIncrement) <= 5*DefaultAlpha*(c/AccessIncrement)
}

// DefaultTarget returns the new position of a record found at position under the zero
// Rule, for containers that store no Rule and no State.
func DefaultTarget(position int, monitor Monitor) int {
	return DefaultMode(monitor).getTarget(position)
}

// bitner is bitner:N. It moves to the front for the first N accesses, then transposes.
type bitner uint64

func (n bitner) getMode(monitor Monitor) Mode {
	if monitor.Accesses > uint64(n) {
		return ModeTranspose
	}
	return ModeMTF
}

func (n bitner) Decide(access Access, _ *State) Move {
	return Move{To: n.getMode(access.Monitor).getTarget(access.Position)}
}
