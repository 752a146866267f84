package main

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/selforg-go/selforg/adapt/simon"
	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table/predict"
)

func listModelSuites(sources []input.Source) []harness.Suite {
	return []harness.Suite{{
		Name: "predict-train", Description: "training the predictor, against counts in nested maps",
		Peers: []string{"map"}, Rows: listStreamRows(selectSampleSources(sources), newTrainingCase),
	}, {
		Name: "predict-next", Description: "the five most probable words, against sorting the counts in nested maps",
		Peers: []string{"map"}, Rows: listStreamRows(selectSampleSources(sources), newPredictionCase),
	}, {
		Name: "generate", Description: "20M Simon-Yule accesses at α = 0.5, against math/rand's Zipf",
		Peers: []string{"rand.Zipf"}, Rows: slices.Values([]harness.Row{
			{Name: "simon", Case: func() harness.Case { return newGeneratorCase(false) }},
			{Name: "locality", Case: func() harness.Case { return newGeneratorCase(true) }},
		}),
	}}
}

// trigrams counts the successors of the last two words, the last word, and none.
type trigrams map[[2]string]map[string]int

func listContexts(text []string, i int) [3][2]string {
	return [3][2]string{{text[i-2], text[i-1]}, {"", text[i-1]}, {}}
}

func countTrigrams(text []string) trigrams {
	counts := trigrams{}
	for i := 2; i < len(text); i++ {
		for _, context := range listContexts(text, i) {
			successors := counts[context]
			if successors == nil {
				successors = map[string]int{}
				counts[context] = successors
			}
			successors[text[i]]++
		}
	}
	return counts
}

func getTrainingText(s input.Stream) []string { return s.Lexed[:min(len(s.Lexed), minPassLength)] }

func trainModel(text []string) *predict.Model {
	model := new(predict.Model)
	return unwrapResult(model, model.Train(text))
}

func newTrainingCase(s input.Stream) harness.Case {
	text := getTrainingText(s)
	return harness.Case{OperationCount: len(text), Implementations: []harness.Implementation{
		{Name: "selforg", Pass: func() { trainModel(text) }},
		{Name: "map", Pass: func() { sink += len(countTrigrams(text)) }},
	}}
}

// newPredictionCase predicts after every twentieth word. The peer uses only the longest context.
func newPredictionCase(s input.Stream) harness.Case {
	const stride = 20
	text := getTrainingText(s)
	model, counts := trainModel(text), countTrigrams(text)
	return harness.Case{OperationCount: len(text) / stride, Implementations: []harness.Implementation{
		{Name: "selforg", Pass: func() {
			for i := 2; i < len(text); i += stride {
				sink += len(model.Next(text[i-2:i], 5))
			}
		}},
		{Name: "map", Pass: func() {
			for i := 2; i < len(text); i += stride {
				successors := counts[listContexts(text, i)[0]]
				sink += len(slices.SortedFunc(maps.Keys(successors), func(a, b string) int { return cmp.Compare(successors[b], successors[a]) }))
			}
		}},
	}}
}

func newGeneratorCase(locality bool) harness.Case {
	const accesses = 20_000_000
	return harness.Case{OperationCount: accesses, Implementations: []harness.Implementation{
		{Name: "selforg", Pass: func() {
			for key := range simon.Take(unwrapResult(simon.New(simon.Options{Alpha: 0.5, Locality: locality})), accesses) {
				sink += key
			}
		}},
		{Name: "rand.Zipf", Pass: func() {
			zipf := rand.NewZipf(input.NewRandom(5), 1.01, 1, accesses/2)
			for range accesses {
				sink += int(zipf.Uint64())
			}
		}},
	}}
}
