package adapt

import "math"

// A Monitor holds the exact counts that determine a list's entry rate.
type Monitor struct {
	Entries  uint64 // records entered; a deletion does not decrement it
	Accesses uint64 // t: lookups and insertions, the current one included
}

// Alpha returns the entry rate α, or 0 before the first access.
func (m Monitor) Alpha() float64 {
	if m.Accesses == 0 {
		return 0
	}
	return float64(m.Entries) / float64(m.Accesses)
}

// Plus returns the sum of m and other.
func (m Monitor) Plus(other Monitor) Monitor {
	return Monitor{m.Entries + other.Entries, m.Accesses + other.Accesses}
}

// PackedCounters is a Monitor in four bytes, for a hash bucket. The access count is in the
// high 16 bits and the entry count in the low 16, so one addition updates both. At
// [CountersFull], the container must halve the counts or move them to a Monitor.
type PackedCounters uint32

// The increments and the limit of a [PackedCounters].
const (
	AccessIncrement PackedCounters = 1 << 16                          // an access that enters no record
	EntryIncrement                 = AccessIncrement + 1              // an access that enters a record
	CountersFull                   = math.MaxUint16 * AccessIncrement // the minimum value that another access would overflow
)

// Monitor returns the counts in c.
func (c PackedCounters) Monitor() Monitor {
	return Monitor{uint64(c % AccessIncrement), uint64(c / AccessIncrement)}
}

// Halved returns c with both counts halved and rounded up, which preserves the entry rate.
func (c PackedCounters) Halved() PackedCounters {
	return (c/AccessIncrement+1)/2*AccessIncrement + (c%AccessIncrement+1)/2
}

// Plus returns c with entries and accesses added. accesses must be at most 1,024. If the
// sum would overflow, c is halved first. If c is also at the minimum representable entry
// rate and entries is 0, Plus returns c unchanged, so that concurrent readers of a bucket
// with no insertions eventually stop writing to it.
func (c PackedCounters) Plus(entries, accesses uint16) PackedCounters {
	if c/AccessIncrement > math.MaxUint16-PackedCounters(accesses) {
		if entries == 0 && c%AccessIncrement <= 1 {
			return c
		}
		c = c.Halved()
	}
	return c + PackedCounters(accesses)*AccessIncrement + PackedCounters(entries)
}
