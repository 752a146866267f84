package predict_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/selforg-go/selforg/internal/seeded"
	"github.com/selforg-go/selforg/table/predict"
)

func TestMain(m *testing.M) { seeded.Main(m) }

func trainModel(t require.TestingT, text ...string) *predict.Model {
	model := new(predict.Model)
	require.NoError(t, model.Train(text))
	return model
}

// Kim's Table 6.2, with 0.25 × 6/20 corrected to 0.075.
var (
	busContext = []string{"the", "bus"}
	busWords   = []string{"across", "at", "from", "on", "forward", "under"}
	busBefore  = []float64{0.35, 0.25, 0.2, 0.1, 0.05, 0.05}
	busRun     = []int{3, 6, 5, 4, 1, 1}
	busUpdated = []float64{0.0525 / 0.2025, 0.075 / 0.2025, 0.05 / 0.2025, 0.02 / 0.2025, 0.0025 / 0.2025, 0.0025 / 0.2025}
)

func newBusModel(t require.TestingT, counts ...int) *predict.Model {
	model := new(predict.Model)
	for i, count := range counts {
		for range count {
			require.NoError(t, model.Learn(busContext, busWords[i]))
		}
	}
	return model
}

func getBusProbabilities(model *predict.Model) []float64 {
	p := make([]float64, len(busWords))
	for _, prediction := range model.Next(busContext, math.MaxInt) {
		p[slices.Index(busWords, prediction.Word)] = prediction.Probability
	}
	return p
}

func TestExactUpdateMatchesCorrectedTable(t *testing.T) {
	updated, err := predict.UpdateExact(busBefore, busRun)
	require.NoError(t, err)
	assert.InDeltaSlice(t, busUpdated, updated, 1e-15)

	model := newBusModel(t, 7, 5, 4, 2, 1, 1)
	require.Equal(t, busBefore, getBusProbabilities(model))
	model.UpdateExact(newBusModel(t, busRun...))
	assert.InDeltaSlice(t, busUpdated, getBusProbabilities(model), 1e-15)
	assert.Equal(t, "at", model.Next(busContext, 1)[0].Word)
}

func TestExactUpdateRejectsInvalidArguments(t *testing.T) {
	for expected, c := range map[string]struct {
		p      []float64
		counts []int
	}{
		"len(p) = 2 and len(counts) = 1": {[]float64{0.5, 0.5}, []int{1}},
		"p[0] = NaN":                     {[]float64{math.NaN()}, []int{1}},
		"p[1] = 1.5":                     {[]float64{0, 1.5}, []int{1, 1}},
		"counts[0] = -1":                 {[]float64{1}, []int{-1}},
		"undefined":                      {[]float64{1, 0}, []int{0, 4}},
	} {
		_, err := predict.UpdateExact(c.p, c.counts)
		assert.ErrorContains(t, err, expected)
	}
}

func TestOnlyExactUpdateZeroesProbabilities(t *testing.T) {
	exact, additive := newBusModel(t, 2, 2), newBusModel(t, 2, 2)
	for _, run := range []*predict.Model{newBusModel(t, 4), newBusModel(t, 0, 1, 1), trainModel(t, "unrelated", "bus", "on")} {
		exact.UpdateExact(run)
	}
	assert.Equal(t, []predict.Prediction{{Word: "across", Probability: 1, Context: 2}}, exact.Next(busContext, 9))

	require.NoError(t, additive.Update(newBusModel(t, 3, 0, 1)))
	assert.Equal(t, []float64{5.0 / 8, 2.0 / 8, 1.0 / 8, 0, 0, 0}, getBusProbabilities(additive))
}

func TestRepeatedExactUpdatesDoNotOverflow(t *testing.T) {
	model, run := newBusModel(t, 3, 1), newBusModel(t, 1000, 1000)
	for range 30 {
		model.UpdateExact(run)
	}
	assert.InDeltaSlice(t, []float64{0.75, 0.25, 0, 0, 0, 0}, getBusProbabilities(model), 1e-9)
}

func TestBackoffToShorterContexts(t *testing.T) {
	model := trainModel(t, strings.Fields("a b c x b d x b d x")...)
	assert.Equal(t, []predict.Prediction{{"c", 1, 2}, {"d", 2.0 / 3, 1}, {"b", 0.3, 0}}, model.Next([]string{"z", "a", "b"}, 3))
	assert.Equal(t, []predict.Prediction{{"d", 2.0 / 3, 1}}, model.Next([]string{"z", "b"}, 1))
	assert.Equal(t, model.Next(nil, 9), model.Next([]string{"b", "z"}, 9))
	assert.Equal(t, []predict.Prediction{{"x", 0.3, 0}}, model.Complete([]string{"a", "b"}, "x", 9))
	assert.Empty(t, model.Next(nil, -1))
	assert.Empty(t, new(predict.Model).Next(busContext, 5))
}

// countSuccessors returns how often each word follows context in the texts.
func countSuccessors(context []string, texts ...[]string) (counts map[string]float64, total float64) {
	counts = map[string]float64{}
	for _, text := range texts {
		for i := len(context); i < len(text); i++ {
			if slices.Equal(text[i-len(context):i], context) {
				counts[text[i]]++
				total++
			}
		}
	}
	return counts, total
}

func TestPredictionsMatchReferenceCounts(t *testing.T) {
	word := rapid.SampledFrom([]string{"a", "b", "c", "d", "", "\xff\x00"})
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.SliceOfN(word, 0, 60), 3, 3).Draw(t, "texts")
		model := trainModel(t, texts[0]...)
		require.NoError(t, model.Update(trainModel(t, texts[1]...)))
		model, err := decodeModel(encodeModel(t, model))
		require.NoError(t, err)
		require.NoError(t, model.Train(texts[2]))

		history := rapid.SliceOfN(word, 2, 2).Draw(t, "history")
		var expected []predict.Prediction
		for length := 2; length >= 0; length-- {
			counts, total := countSuccessors(history[2-length:], texts...)
			for word, count := range counts {
				if !slices.ContainsFunc(expected, func(p predict.Prediction) bool { return p.Word == word }) {
					expected = append(expected, predict.Prediction{Word: word, Probability: count / total, Context: length})
				}
			}
		}
		actual := model.Next(history, 99)
		require.ElementsMatch(t, expected, actual)
		for i := 1; i < len(actual); i++ {
			a, b := actual[i-1], actual[i]
			require.True(t, a.Context > b.Context || a.Context == b.Context && a.Probability >= b.Probability, "%v", actual)
		}
	})
}

// Each second occurrence passes half the vocabulary, which takes quadratic time in a linear list.
func TestLargeVocabulary(t *testing.T) {
	text := make([]string, 30_000)
	for i := range text {
		text[i] = strconv.Itoa(i)
	}
	model := trainModel(t, text...)
	slices.Reverse(text)
	require.NoError(t, model.Train(text))
	assert.Equal(t, len(text), model.Words())
	assert.Equal(t, []predict.Prediction{{text[0], 1.0 / 30_000, 0}}, model.Next(nil, 1))
}

// Unlike Train, Learn can create a context (a, b) before b is a successor of (a). The
// vocabulary is large enough for short lists to become long ones.
func TestLearnInAnyOrderMatchesReferenceCounts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	drawWord := func() string { return strconv.Itoa(random.IntN(1 + random.IntN(90))) }
	model, counts := new(predict.Model), map[string]map[string]float64{}
	for i := range 8000 {
		history, word := []string{drawWord(), drawWord()}[random.IntN(3):], drawWord()
		require.NoError(t, model.Learn(history, word))
		for start := range len(history) + 1 {
			context := strings.Join(history[start:], " ")
			if counts[context] == nil {
				counts[context] = map[string]float64{}
			}
			counts[context][word]++
		}
		if i == 4000 {
			var err error
			model, err = decodeModel(encodeModel(t, model))
			require.NoError(t, err)
		}
	}
	require.Equal(t, len(counts), model.Contexts())
	for context, expected := range counts {
		history, total := strings.Fields(context), 0.0
		for _, count := range expected {
			total += count
		}
		predictions := model.Next(history, len(expected))
		require.Len(t, predictions, len(expected))
		require.True(t, slices.IsSortedFunc(predictions, func(a, b predict.Prediction) int { return cmp.Compare(b.Probability, a.Probability) }))
		for _, p := range predictions {
			require.Equal(t, predict.Prediction{Word: p.Word, Probability: expected[p.Word] / total, Context: len(history)}, p)
		}
	}
}

func TestAppendPredictionsDoesNotAllocate(t *testing.T) {
	model := newBusModel(t, busRun...)
	predictions := make([]predict.Prediction, 1, 3)
	assert.Zero(t, testing.AllocsPerRun(10, func() { predictions = model.AppendPredictions(predictions[:1], busContext, "f", 2) }))
	assert.Equal(t, []predict.Prediction{{}, {"from", 0.25, 2}, {"forward", 0.05, 2}}, predictions)
}

func TestMemoryPerTrainedWord(t *testing.T) {
	random, text := rand.New(rand.NewPCG(1, 2)), make([]string, 50_000)
	for i := range text {
		text[i] = strconv.Itoa(random.IntN(len(text) / 5))
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	trainModel(t, text...)
	runtime.ReadMemStats(&after)
	assert.Less(t, (after.TotalAlloc-before.TotalAlloc)/uint64(len(text)), uint64(170), "bytes allocated per word")
}

func TestConcurrentPrediction(t *testing.T) {
	model := newBusModel(t, busRun...)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { assert.Len(t, model.Next(busContext, 9), len(busWords)) })
	}
	group.Wait()
}
