package adapt_test

import (
	"testing"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/table"
)

// BenchmarkGet measures each rule through Table.Get, at about one key per bucket.
func BenchmarkGet(b *testing.B) {
	keys := generateSkewedKeys()
	for _, name := range []string{"hybrid", "mtf", "count", "rfc", "auto"} {
		b.Run(name, func(b *testing.B) {
			symbols := table.New[string, int](table.WithRule(adapt.MustParse(name)), table.WithBuckets(32), table.WithSeed(1))
			for i, key := range keys {
				symbols.Set(key, i)
			}
			for b.Loop() {
				for _, key := range keys {
					symbols.Get(key)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(keys)), "ns/access")
		})
	}
}
