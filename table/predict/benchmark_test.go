package predict_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

// generateLargeText returns 2,000,000 words, of which 400,000 are distinct. Each word occurs
// once, and the other occurrences follow Zipf's law.
func generateLargeText() []string {
	const wordCount, distinctCount = 2_000_000, 400_000
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.01, 1, distinctCount-1)
	text := make([]string, wordCount)
	for i := range text {
		if i < distinctCount {
			text[i] = strconv.Itoa(i)
		} else {
			text[i] = text[zipf.Uint64()]
		}
	}
	random.Shuffle(wordCount, func(i, j int) { text[i], text[j] = text[j], text[i] })
	return text
}

func BenchmarkTrain(b *testing.B) {
	text := generateLargeText()
	b.ReportAllocs()
	for b.Loop() {
		trainModel(b, text...)
	}
}

func BenchmarkRead(b *testing.B) {
	data := encodeModel(b, trainModel(b, generateLargeText()...))
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		_, err := decodeModel(data)
		require.NoError(b, err)
	}
}
