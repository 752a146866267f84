package adapt_test

import (
	"fmt"
	"go/build"
	"go/scanner"
	"go/token"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/adapt/simon"
	"github.com/selforg-go/selforg/bucket"
)

// A workloadFamily is a set of workloads of one kind.
type workloadFamily struct {
	name      string
	workloads [][]string
}

func generateKeys(n int, getKey func(i int) int) []string {
	keys := make([]string, n)
	for i := range keys {
		keys[i] = strconv.Itoa(getKey(i))
	}
	return keys
}

func generateSimonYule(t *testing.T, locality bool) (workloads [][]string) {
	for seed, alpha := range []float64{0.05, 0.18, 0.4} {
		for _, n := range []int{500, 3000} {
			source, err := simon.New(simon.Options{Alpha: alpha, Locality: locality, Seed: uint64(n + seed)})
			require.NoError(t, err)
			workloads = append(workloads, generateKeys(n, func(int) int { return source.Next() }))
		}
	}
	return workloads
}

// generatePhases samples a Zipf distribution whose ranks are shuffled for each phase.
func generatePhases(t *testing.T, zipf simon.Zipf, count, length int) []string {
	urn, err := simon.NewUrn(zipf, uint64(length))
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, uint64(zipf.Keys)))
	var keyOfRank []int
	return generateKeys(count*length, func(i int) int {
		if i%length == 0 {
			keyOfRank = random.Perm(zipf.Keys)
		}
		return keyOfRank[urn.Next()]
	})
}

func generateFamilies(t *testing.T) []workloadFamily {
	var stationary, changing, cyclic [][]string
	for _, keys := range []int{32, 128, 400} {
		for _, exponent := range []float64{0.6, 1.2} {
			stationary = append(stationary, generatePhases(t, simon.Zipf{Keys: keys, Exponent: exponent}, 1, 6000))
		}
		zipf := simon.Zipf{Keys: keys, Exponent: 1}
		changing = append(changing, generatePhases(t, zipf, 12, 400), generatePhases(t, zipf, 3, 2500))
		// Bursts decay the counts, which must not increase the cost of the following scan.
		scan, bursts := generateKeys(4000, func(i int) int { return i % keys }), generateKeys(2000, func(i int) int { return i / 8 % keys })
		cyclic = append(cyclic, scan, slices.Concat(bursts, scan, scan))
	}
	return []workloadFamily{
		{"Simon-Yule", generateSimonYule(t, false)},
		{"Simon-Yule with locality", generateSimonYule(t, true)},
		{"Zipf", stationary},
		{"phase changes", changing},
		{"cyclic scans", cyclic},
	}
}

func readFile(t *testing.T, path ...string) []byte {
	text, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return text
}

func scanIdentifiers(source []byte) (names []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	for _, kind, text := s.Scan(); kind != token.EOF; _, kind, text = s.Scan() {
		if kind == token.IDENT {
			names = append(names, text)
		}
	}
	return names
}

func splitWords(text []byte, maxCount int) []string {
	return regexp.MustCompile(`\w+`).FindAllString(string(text), maxCount)
}

func loadRealFamilies(t *testing.T) []workloadFamily {
	root := build.Default.GOROOT
	var source [][]string
	for _, name := range []string{"container/ring/ring.go", "strings/strings.go", "go/printer/nodes.go", "net/http/transport.go"} {
		source = append(source, scanIdentifiers(readFile(t, root, "src", name)))
	}
	opticks := splitWords(readFile(t, root, "src/testdata/Isaac.Newton-Opticks.txt"), 8000)
	return []workloadFamily{{"Go source", source}, {"prose", [][]string{opticks[:2000], opticks[2000:]}}}
}

// measureExcess returns the percentage by which auto's cost exceeds the minimum cost of mtf,
// transpose, count and hybrid.
func measureExcess(keys []string, moveNew bool, bucketCount int) float64 {
	measureCost := func(rule string) int {
		options := bucket.ListOptions{Rule: adapt.MustParse(rule), MoveNew: moveNew}
		if bucketCount == 1 {
			return sumCosts(measureListCosts(options, keys))
		}
		costs, _ := measureTableCosts(options, bucketCount, keys)
		return sumCosts(costs)
	}
	best := min(measureCost("mtf"), measureCost("transpose"), measureCost("count"), measureCost("hybrid"))
	return 100 * float64(measureCost("auto")-best) / float64(best)
}

// checkExcess runs each workload with and without move-new, as one list and at 16 keys per
// bucket.
func checkExcess(t *testing.T, families []workloadFamily) {
	var all []float64
	for _, f := range families {
		var excesses []float64
		for _, keys := range f.workloads {
			distinctCount := len(slices.Compact(slices.Sorted(slices.Values(keys))))
			for _, bucketCount := range []int{1, (distinctCount + 15) / 16} {
				excesses = append(excesses, measureExcess(keys, false, bucketCount), measureExcess(keys, true, bucketCount))
			}
		}
		t.Log(formatSummary(f.name, excesses))
		assert.LessOrEqual(t, slices.Max(excesses), 8.0, f.name)
		all = append(all, excesses...)
	}
	t.Log(formatSummary("all", all))
	assert.LessOrEqual(t, computeMean(all), 1.0)
}

func formatSummary(name string, excesses []float64) string {
	return fmt.Sprintf("%-24s %3d runs, mean %+.1f%%, worst %+.1f%%", name, len(excesses), computeMean(excesses), slices.Max(excesses))
}

func computeMean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

func TestAutoIsNearTheBestRule(t *testing.T) {
	if testing.Short() {
		t.Skip("searches long lists, which takes most of a minute under the race detector")
	}
	checkExcess(t, append(generateFamilies(t), loadRealFamilies(t)...))
}

func TestAutoIsNearTheBestRuleOnCorpusTexts(t *testing.T) {
	directory := os.Getenv("SELFORG_TRACES")
	if directory == "" {
		t.Skip("SELFORG_TRACES is not set")
	}
	var families []workloadFamily
	for _, name := range []string{"progp", "paper1", "alice29.txt"} {
		families = append(families, workloadFamily{name, [][]string{splitWords(readFile(t, directory, "text", name), -1)}})
	}
	checkExcess(t, families)
}

// Each change of phase decays the counts, so a long run rescales them many times.
func TestAutoCostIsStableOverLongRuns(t *testing.T) {
	keys := generatePhases(t, simon.Zipf{Keys: 32, Exponent: 1.2}, 200, 500)
	costs := measureListCosts(bucket.ListOptions{Rule: adapt.MustParse("auto")}, keys)
	half := len(costs) / 2
	assert.InEpsilon(t, sumCosts(costs[:half]), sumCosts(costs[half:]), 0.02)
}
