package harness

import (
	"runtime"
	"sync"
	"time"
)

// NewParallelPass returns a pass in which each of goroutineCount goroutines calls work with its index.
func NewParallelPass(goroutineCount int, work func(worker int)) func() {
	return func() {
		var group sync.WaitGroup
		for worker := range goroutineCount {
			group.Go(func() { work(worker) })
		}
		group.Wait()
	}
}

// MeasureLongestPause calls insert for 0..n-1 and returns the longest call, in milliseconds.
func MeasureLongestPause(n int, insert func(i int)) float64 {
	runtime.GC()
	var longest, last time.Duration
	start := time.Now()
	for i := range n {
		insert(i)
		now := time.Since(start)
		longest, last = max(longest, now-last), now
	}
	return longest.Seconds() * 1000
}

// MeasureRetainedBytes returns the bytes of heap that the result of build retains.
func MeasureRetainedBytes[T any](build func() T) float64 {
	before := measureLiveHeap()
	retained := build()
	after := measureLiveHeap()
	runtime.KeepAlive(retained)
	return after - before
}

func measureLiveHeap() float64 {
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
