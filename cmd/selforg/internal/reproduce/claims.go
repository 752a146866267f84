package reproduce

import (
	"fmt"
	"math"
	"slices"
)

// The entry rates of Tables 5.2 to 5.7, and those at which transpose is clearly cheaper than MTF.
var (
	constantRates = []string{"0.1", "0.18", "0.25", "0.35", "0.4", "0.5"}
	lowRates      = constantRates[:3]
)

// A claim is a statement in the papers' prose.
type claim struct {
	text     string
	evaluate func(cache *experimentCache) (holds bool, computed string)
	reason   string // why it is known to be false; empty if it should hold
}

var claims = []claim{
	{"Theorem 1 bounds MTF's cost", checkTheorem1, "The proof needs c2 > c3, but at t = 5 they are 47 and 52.92. The formula tends to 0 as t grows."},
	{"Corollary 1: MTF leads up to t = 5", checkCorollary1, ""},
	{"MTF costs at most 1.58 × optimal", checkMTFNearOptimal, ""},
	{"Optimal is nearer Zipf than random", checkOptimalNearZipf, ""},
	{"The rules search under half the list", checkRulesBeatRandomOrder, ""},
	{"Count beats MTF and transpose", checkCountIsBest, ""},
	{"Count is about 5% above optimal", checkCountNearOptimal, "Kim's tables put optimal nearer to count than the best fixed order of a run is."},
	{"Transpose wins at low α, MTF at high", checkCrossover, ""},
	{"Transpose wins at α ≥ 0.4 (5.1)", checkTransposeAtHighRates, "The summary of section 5.1 swaps its two inequalities on α."},
	{"Transpose trails until t ≈ 110-180", checkCrossoverTime, "The switching time was read from single runs, in which noise hides a small lead."},
	{"MTF leads by 5 to 9% at t = 1000", checkMTFMargin, "Table 5.12 has one run for each α, and its gaps are several times the mean gap."},
	{"The hybrid is much better than both", checkHybridMargin, "Section 5.3 proposes the hybrid without running it."},
	{"MTF beats transpose under locality", checkMTFUnderLocality, ""},
	{"RFC's regret grows as √T", checkRegretGrowth, ""},
}

func checkClaims(cache *experimentCache, _ string) (checks []check) {
	for _, c := range claims {
		holds, computed := c.evaluate(cache)
		checks = append(checks, check{Label: c.text, Computed: computed, Verdict: selectVerdict(holds)})
	}
	return checks
}

func listClaimErrata() (known []erratum) {
	for _, c := range claims {
		if c.reason != "" {
			known = append(known, erratum{c.reason, []string{c.text}})
		}
	}
	return known
}

// computeRange returns the minimum and the maximum of f over inputs.
func computeRange[T any](inputs []T, f func(T) float64) (minimum, maximum float64) {
	minimum, maximum = math.Inf(1), math.Inf(-1)
	for _, x := range inputs {
		value := f(x)
		minimum, maximum = min(minimum, value), max(maximum, value)
	}
	return minimum, maximum
}

// computeExcessRange returns the range, over rates, of the percentage by which the mean of
// metric exceeds the mean of base at t = 500.
func (cache *experimentCache) computeExcessRange(rates []string, metric, base string) (minimum, maximum float64) {
	return computeRange(rates, func(alpha string) float64 {
		return computePercentExcess(cache.getFinalSample(alpha, metric).computeMean(), cache.getFinalSample(alpha, base).computeMean())
	})
}

// computeTransposeExcessRange returns the range of the percentage by which transpose's mean
// cost exceeds MTF's, over the workloads of rows.
func (cache *experimentCache) computeTransposeExcessRange(rows []row) (minimum, maximum float64) {
	return computeRange(rows, func(r row) float64 {
		w, t := r.getWorkload(), r.getAccessCount()
		return computePercentExcess(cache.getSample(w, "transpose", t).computeMean(), cache.getSample(w, "mtf", t).computeMean())
	})
}

// checkTheorem1 tests t = 6, the first value that Table 4.1 omits.
func checkTheorem1(*experimentCache) (bool, string) {
	const t, alpha = 6, 0.5
	bound, cost := computeTheorem1Bound(t, alpha), must(computeExactCost("mtf", t).Mean(alpha))
	return bound >= cost, fmt.Sprintf("%.2f < %.2f at t = %d, α = %v", bound, cost, t, alpha)
}

// checkCorollary1 compares polynomial coefficients, so its result holds for every α.
func checkCorollary1(*experimentCache) (bool, string) {
	for t := 1; t <= 5; t++ {
		transpose := computeExactCost("transpose", t)
		for j, mtf := range computeExactCost("mtf", t) {
			if mtf.Cmp(transpose[j]) > 0 {
				return false, fmt.Sprintf("a larger coefficient at t = %d", t)
			}
		}
	}
	return true, "never behind, at any α"
}

func checkMTFNearOptimal(cache *experimentCache) (bool, string) {
	_, worst := computeRange(slices.Concat(constantRates, []string{"0.7", "0.9"}), func(alpha string) float64 {
		return slices.Max(cache.getFinalSample(alpha, "mtf").divideBy(cache.getFinalSample(alpha, "optimal")))
	})
	return worst <= 1.58, fmt.Sprintf("%.2f in the worst run", worst)
}

func checkOptimalNearZipf(cache *experimentCache) (bool, string) {
	_, maximum := computeRange(constantRates, func(alpha string) float64 {
		keys := cache.getFinalSample(alpha, "distinct").computeMean()
		return (cache.getFinalSample(alpha, "optimal").computeMean() - estimateZipfCost(keys)) / (keys/2 - estimateZipfCost(keys))
	})
	return maximum < 0.5, fmt.Sprintf("at most %.0f%% of the way to random", 100*maximum)
}

func checkRulesBeatRandomOrder(cache *experimentCache) (bool, string) {
	_, worst := computeRange([]string{"mtf", "transpose", "count"}, func(rule string) float64 {
		_, maximum := cache.computeExcessRange(constantRates, rule, "distinct")
		return 100 + maximum
	})
	return worst < 50, fmt.Sprintf("at most %.0f%% of it", worst)
}

func checkCountIsBest(cache *experimentCache) (bool, string) {
	margin, _ := computeRange([]string{"mtf", "transpose"}, func(rule string) float64 {
		minimum, _ := cache.computeExcessRange(constantRates, rule, "count")
		return minimum
	})
	return margin > 0, fmt.Sprintf("they cost at least %.1f%% more", margin)
}

func checkCountNearOptimal(cache *experimentCache) (bool, string) {
	minimum, maximum := cache.computeExcessRange(constantRates, "count", "optimal")
	return minimum <= 6, fmt.Sprintf("%.0f to %.0f%% above", minimum, maximum)
}

func checkCrossover(cache *experimentCache) (bool, string) {
	_, low := cache.computeExcessRange(lowRates, "transpose", "mtf")
	high, _ := cache.computeExcessRange([]string{"0.5"}, "transpose", "mtf")
	return low < 0 && high > 0, fmt.Sprintf("%+.1f%% at α = 0.25, %+.1f%% at 0.5", low, high)
}

func checkTransposeAtHighRates(cache *experimentCache) (bool, string) {
	minimum, maximum := cache.computeExcessRange([]string{"0.4", "0.5"}, "transpose", "mtf")
	return maximum < 0, fmt.Sprintf("it costs %+.1f to %+.1f%%", minimum, maximum)
}

// checkCrossoverTime finds the t from which transpose's mean cost stays below
// MTF's. The earliest t that section 5.3 names is 110.
func checkCrossoverTime(cache *experimentCache) (bool, string) {
	first, last := computeRange(lowRates, func(alpha string) float64 {
		w, t := workload{alpha: alpha}, standardAccesses
		for t > 1 && cache.getSample(w, "transpose", t).computeMean() < cache.getSample(w, "mtf", t).computeMean() {
			t--
		}
		return float64(t + 1)
	})
	return first >= 110, fmt.Sprintf("from t = %.0f to %.0f, at α ≤ 0.25", first, last)
}

func checkMTFMargin(cache *experimentCache) (bool, string) {
	minimum, maximum := cache.computeTransposeExcessRange(slices.DeleteFunc(parsePrintedRows("5.12"), func(r row) bool { return r.getAccessCount() != 1000 }))
	return maximum >= 5, fmt.Sprintf("by %.1f to %.1f%%", minimum, maximum)
}

// checkHybridMargin interprets "much better" as 5% cheaper at some entry rate.
func checkHybridMargin(cache *experimentCache) (bool, string) {
	minimum, maximum := computeRange(constantRates, func(alpha string) float64 {
		return computePercentExcess(cache.getFinalSample(alpha, "hybrid").computeMean(), min(cache.getFinalSample(alpha, "mtf").computeMean(), cache.getFinalSample(alpha, "transpose").computeMean()))
	})
	return minimum <= -5, fmt.Sprintf("%+.1f to %+.1f%% on the better", minimum, maximum)
}

func checkMTFUnderLocality(cache *experimentCache) (bool, string) {
	minimum, maximum := cache.computeTransposeExcessRange(parsePrintedRows("5.13"))
	return minimum > 0, fmt.Sprintf("transpose costs %.0f to %.0f%% more", minimum, maximum)
}

// checkRegretGrowth fits a power of T to the regret at T = 100 and T = 10,000.
func checkRegretGrowth(cache *experimentCache) (bool, string) {
	power := math.Log10(cache.sampleRFCRegret(10_000).computeMean()/cache.sampleRFCRegret(100).computeMean()) / 2
	return power < 0.7, fmt.Sprintf("as T^%.1f", power)
}
