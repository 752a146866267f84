package table_test

import (
	"fmt"
	"testing"

	"github.com/selforg-go/selforg/table"
)

// These benchmarks are for profiling. The module in bench compares the tables with their peers.

// runSizes runs pass, which performs one operation per key, on tables of each form.
func runSizes(b *testing.B, pass func(subject *stringTable, present, absent []string)) {
	for _, size := range []int{6, 1_000, 200_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			subject, keys := newFilledTable(size)
			for b.Loop() {
				pass(subject, keys[:size], keys[size:])
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/key")
		})
	}
}

var benchmarkSink int

func sumValues(subject *stringTable, keys []string) {
	for _, key := range keys {
		value, _ := subject.Get(key)
		benchmarkSink += value
	}
}

func BenchmarkGetHit(b *testing.B) {
	runSizes(b, func(subject *stringTable, present, _ []string) { sumValues(subject, present) })
}

func BenchmarkGetMiss(b *testing.B) {
	runSizes(b, func(subject *stringTable, _, absent []string) { sumValues(subject, absent) })
}

func BenchmarkGetWithHint(b *testing.B) {
	hints := make([]table.Hint, 200_000)
	runSizes(b, func(subject *stringTable, present, _ []string) {
		for i, key := range present {
			benchmarkSink += *subject.GetWithHint(key, &hints[i])
		}
	})
}

func BenchmarkUpdate(b *testing.B) {
	runSizes(b, func(subject *stringTable, present, _ []string) {
		for _, key := range present {
			subject.Update(key, func(n int, _ bool) int { return n + 1 })
		}
	})
}

func BenchmarkInsert(b *testing.B) {
	runSizes(b, func(_ *stringTable, present, _ []string) {
		var subject stringTable
		for i, key := range present {
			subject.Set(key, i)
		}
	})
}

func BenchmarkDeleteAndSet(b *testing.B) {
	runSizes(b, func(subject *stringTable, present, _ []string) {
		for i, key := range present {
			subject.Delete(key)
			subject.Set(key, i)
		}
	})
}

func BenchmarkRange(b *testing.B) {
	runSizes(b, func(subject *stringTable, _, _ []string) {
		for key, value := range subject.All() {
			benchmarkSink += len(key) + value
		}
	})
}
