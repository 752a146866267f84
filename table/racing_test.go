//go:build !race

package table_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/selforg-go/selforg/table"
)

// The tests in this file race on purpose, so the race detector cannot run them.

func TestRacingGetsAreNeverWrong(t *testing.T) {
	for _, rule := range []string{"hybrid", "mtf", "count", "auto"} {
		for _, c := range []struct{ keyCount, bucketCount int }{{2, 1}, {7, 0}, {12, 0}, {40, 1}, {40, 16}} {
			options := []table.Option{withRule(rule)}
			if c.bucketCount > 0 {
				options = append(options, table.WithBuckets(c.bucketCount))
			}
			plain := table.New[string, int](options...)
			for _, subject := range []container[string]{plain, newWeakCustom(options...)} {
				keys := fillKeys(subject, c.keyCount)
				runConcurrently(4, func(random *rand.Rand, worker int) {
					lookUp := subject.Get
					if worker == 0 {
						lookUp = subject.Peek
					}
					for range 15 {
						assert.Zero(t, countWrongResults(random, keys, 2_000, lookUp), "%s %+v", rule, c)
						assert.NoError(t, plain.Clone().CheckInvariants())
					}
				})
				assert.NoError(t, subject.CheckInvariants())
			}
		}
	}
}

// raceUntilPanic calls write from two goroutines until one panics, and returns the first panic value.
func raceUntilPanic(write func(i int)) string {
	var first atomic.Pointer[string]
	runConcurrently(2, func(_ *rand.Rand, worker int) {
		defer func() {
			if value := recover(); value != nil {
				first.CompareAndSwap(nil, new(fmt.Sprint(value)))
			}
		}()
		for i := worker; first.Load() == nil && i < 1<<30; i += 2 {
			write(i)
		}
	})
	if message := first.Load(); message != nil {
		return *message
	}
	return "no panic"
}

func TestRacingWritersPanic(t *testing.T) {
	if runtime.NumCPU() < 2 {
		t.Skip("needs two processors")
	}
	_, keys := newFilledTable(50_000)
	for name, write := range map[string]func(subject container[string], i int){
		"insert":           func(s container[string], i int) { s.Set(keys[i%len(keys)], i) },
		"overwrite":        func(s container[string], i int) { s.Set(keys[i%2], i) },
		"update":           func(s container[string], i int) { s.Update(keys[i%2], func(n int, _ bool) int { return n + 1 }) },
		"replace in small": func(s container[string], i int) { s.Set(keys[i%6], i); s.Delete(keys[i%6]) },
		"insert and delete": func(s container[string], i int) {
			s.Set(keys[i%len(keys)], i)
			s.Delete(keys[(i+len(keys)-100)%len(keys)])
		},
	} {
		t.Run(name, func(t *testing.T) {
			forEachForm(t, func(t *testing.T, options ...table.Option) {
				// Detection is a best effort, as in a map: a race can surface as another panic first.
				detectedCount := 0
				for range 10 {
					subject := table.New[string, int](options...)
					if strings.Contains(raceUntilPanic(func(i int) { write(subject, i) }), "concurrent") {
						detectedCount++
					}
				}
				assert.GreaterOrEqual(t, detectedCount, 5)
			})
		})
	}
}
