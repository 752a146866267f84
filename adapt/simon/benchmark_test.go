package simon

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func benchmarkSource(b *testing.B, source Source, err error) {
	b.Helper()
	require.NoError(b, err)
	for b.Loop() {
		source.Next()
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds()/1e6, "Maccesses/s")
}

// The number of keys is alpha times the iterations: try -benchtime 100000000x.
func BenchmarkGenerator(b *testing.B) {
	for _, alpha := range []string{"0.01", "0.1", "0.5", "0.9", "case1"} {
		for _, locality := range []bool{false, true} {
			b.Run(fmt.Sprintf("alpha=%s/locality=%t", alpha, locality), func(b *testing.B) {
				rate, err := ParseRate(alpha)
				require.NoError(b, err)
				g, err := New(Options{Rate: rate, Locality: locality})
				benchmarkSource(b, g, err)
			})
		}
	}
}

func BenchmarkUrnAndMarkov(b *testing.B) {
	for _, keys := range []int{1000, 1_000_000, MaxKeys} {
		zipf := Zipf{Keys: keys, Exponent: 1}
		b.Run(fmt.Sprintf("urn/keys=%d", keys), func(b *testing.B) {
			urn, err := NewUrn(zipf, 0)
			benchmarkSource(b, urn, err)
		})
		b.Run(fmt.Sprintf("markov/keys=%d", keys), func(b *testing.B) {
			chain, err := NewMarkov(MarkovOptions{Zipf: zipf, Successors: 4, Follow: 0.8})
			benchmarkSource(b, chain, err)
		})
	}
}
