package cache

import (
	"math"
	"sync"
	"time"
)

// Times are Durations since the clock's origin.
const (
	noDeadline         = time.Duration(math.MaxInt64) // the deadline of an entry that does not expire
	beforeAllDeadlines = -noDeadline                  // stands for the current time when nothing can expire
	maxClockReading    = noDeadline / 2               // about 146 years; keeps readings away from the two above
)

// A clock is the monotonic clock, or the caller's.
type clock struct {
	origin time.Time

	customNow       func() time.Time // nil for the monotonic clock
	getCustomOrigin func() time.Time
}

func newClock(customNow func() time.Time) clock {
	if customNow == nil {
		return clock{origin: time.Now()}
	}
	// The origin is the first reading. A fake clock may still be at the zero Time in New,
	// which is further in the past than a Duration can express.
	return clock{customNow: customNow, getCustomOrigin: sync.OnceValue(customNow)}
}

// read returns the current time.
func (c *clock) read() time.Duration {
	if c.customNow == nil {
		return time.Since(c.origin)
	}
	return c.readWallTime().now
}

// A wallReading is one instant, both as a wall-clock time and as a clock reading.
type wallReading struct {
	wallTime time.Time
	now      time.Duration
}

func (c *clock) readWallTime() wallReading {
	if c.customNow == nil {
		wallTime := time.Now()
		return wallReading{wallTime.Round(0), wallTime.Sub(c.origin)}
	}
	origin := c.getCustomOrigin()
	wallTime := c.customNow()
	return wallReading{wallTime, max(-maxClockReading, min(wallTime.Sub(origin), maxClockReading))}
}

// convertDeadline returns deadline as a wall-clock time, or the zero Time for noDeadline.
func (r wallReading) convertDeadline(deadline time.Duration) time.Time {
	if deadline == noDeadline {
		return time.Time{}
	}
	return r.wallTime.Add(-r.now).Add(deadline)
}

// computeDeadline returns now+lifetime, or noDeadline if lifetime is 0 or the sum overflows.
func computeDeadline(now, lifetime time.Duration) time.Duration {
	if lifetime == 0 {
		return noDeadline
	}
	return now + min(lifetime, noDeadline-max(now, 0))
}
