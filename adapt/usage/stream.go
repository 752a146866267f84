// Package usage measures how a stream of accesses uses its keys, in the terms of
// chapter 2 of Kim (1990): the entry rate α over time, the 80/20 share, the ABC
// classes, rank against frequency, the rare keys, and locality.
//
// A [Stream] takes the keys one at a time, in memory proportional to the number
// of distinct keys. A caller that already counts its keys needs only
// [NewProfile] and an [EntryRate].
package usage

import (
	"maps"

	"github.com/selforg-go/selforg/adapt"
)

// A Stream accumulates the statistics of a stream of keys. The zero Stream is empty
// and ready to use. It is not safe for concurrent use.
type Stream[K comparable] struct {
	counts map[K]uint64
	rate   EntryRate
}

// Add records one access.
func (s *Stream[K]) Add(key K) {
	if s.counts == nil {
		s.counts = map[K]uint64{}
	}
	previousKeyCount := len(s.counts)
	s.counts[key]++
	s.rate.Add(len(s.counts) > previousKeyCount)
}

// Count returns the accesses to key so far.
func (s *Stream[K]) Count(key K) uint64 { return s.counts[key] }

// Profile returns the profile of the accesses so far.
func (s *Stream[K]) Profile() Profile { return NewProfile(maps.Values(s.counts)) }

// EntryRate returns the stream's entry rate, which later calls of Add update.
func (s *Stream[K]) EntryRate() *EntryRate { return &s.rate }

// An EntryRate tracks α, the fraction of accesses that were to a new key, and the
// resulting mode of the default hybrid on one list. The zero EntryRate is ready to use.
type EntryRate struct {
	monitor          adapt.Monitor
	history          []adapt.Monitor // after 1, 2, 5, 10, 20, 50, … accesses
	nextSampleAccess uint64          // the access count of the next history sample; initially 0
	firstSwitch      uint64
	switchCount      uint64 // odd while the hybrid transposes
}

// Add records one access, to a new key if isNewKey is true.
func (e *EntryRate) Add(isNewKey bool) {
	e.monitor.Accesses++
	if isNewKey {
		e.monitor.Entries++
	}
	if mode := (adapt.Rule{}).Mode(e.monitor); mode != e.Mode() {
		e.switchCount++
		if e.switchCount == 1 {
			e.firstSwitch = e.monitor.Accesses
		}
	}
	if e.monitor.Accesses >= e.nextSampleAccess {
		e.history = append(e.history, e.monitor)
		e.nextSampleAccess = 2 * e.monitor.Accesses
		if len(e.history)%3 == 2 { // from 2 to 5
			e.nextSampleAccess += e.monitor.Accesses / 2
		}
	}
}

// Monitor returns the counts so far.
func (e *EntryRate) Monitor() adapt.Monitor { return e.monitor }

// History returns the counts after 1, 2, 5, 10, 20, 50, … accesses, followed by
// the current counts.
func (e *EntryRate) History() []adapt.Monitor {
	var history []adapt.Monitor
	history = append(history, e.history...)
	if len(history) > 0 && history[len(history)-1] != e.monitor {
		history = append(history, e.monitor)
	}
	return history
}

// FirstSwitch returns the first access at which the hybrid would transpose, and
// whether there was one.
func (e *EntryRate) FirstSwitch() (access uint64, ok bool) { return e.firstSwitch, e.switchCount > 0 }

// Switches returns how often the hybrid would have changed its mode, in either direction.
func (e *EntryRate) Switches() uint64 { return e.switchCount }

// Mode returns the mode that the hybrid would be in now.
func (e *EntryRate) Mode() adapt.Mode {
	if e.switchCount%2 == 1 {
		return adapt.ModeTranspose
	}
	return adapt.ModeMTF
}
