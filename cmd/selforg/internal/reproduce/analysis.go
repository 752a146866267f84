package reproduce

import (
	"fmt"
	"math"
	"math/big"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/adapt/simon"
	"github.com/selforg-go/selforg/bucket"
)

// computeTheorem1Bound evaluates equation 4.1, which sets every middle coefficient equal
// to the second.
func computeTheorem1Bound(t int, alpha float64) float64 {
	n, p := int64(t), make(simon.Polynomial, t)
	for j := range p {
		p[j] = big.NewRat((n-1)*(2*n*n-n+2), 4)
	}
	p[0], p[t-1] = big.NewRat(n*(n+1), 2), big.NewRat(n, 1)
	return must(p.Mean(alpha))
}

func computeExactCost(rule string, t int) simon.Polynomial {
	return must(simon.ExactCost(bucket.ListOptions{Rule: adapt.MustParse(rule)}, t))
}

// checkBoundRow checks a row of chapter 4: equation 4.1, a cost, and their ratio.
func checkBoundRow(r row, column string, cost float64) []check {
	bound := computeTheorem1Bound(r.getAccessCount(), parseNumber(r.subject))
	return []check{
		compareExact(r.formatCellLabel("bound"), r.cells["bound"], bound),
		compareExact(r.formatCellLabel(column), r.cells[column], cost),
		compareExact(r.formatCellLabel("ratio"), r.cells["ratio"], bound/cost),
	}
}

func checkBoundAgainstExactCost(_ *experimentCache, name string) (checks []check) {
	for _, r := range parsePrintedRows(name) {
		cost := must(computeExactCost("mtf", r.getAccessCount()).Mean(parseNumber(r.subject)))
		checks = append(checks, checkBoundRow(r, "mtf", cost)...)
	}
	return checks
}

func checkBoundAgainstOptimalCost(_ *experimentCache, name string) (checks []check) {
	for _, r := range parsePrintedRows(name) {
		alpha := parseNumber(r.subject)
		cost := must(simon.OptimalCost(int(math.Round(alpha*r.getValue("t"))), alpha, 0))
		checks = append(checks, checkBoundRow(r, "optimal", cost)...)
	}
	return checks
}

// measureRegret returns the cost of t accesses of BAAB repeated, starting from the list AB,
// minus the cost of either fixed order. Under count, every access finds its key second.
func measureRegret(rule adapt.Rule, t int) float64 {
	list, cost := newList[byte](rule, 'A', 'B'), 0
	for i := range t {
		cost += list.Access("BAAB"[i%4])
	}
	return float64(cost - t*3/2)
}

func (cache *experimentCache) sampleRFCRegret(t int) sample {
	regrets := make(sample, runCount)
	for run := range regrets {
		regrets[run] = measureRegret(adapt.MustParse("rfc").WithSeed(cache.getRunSeed(run)), t)
	}
	return regrets
}

// checkRegretBounds compares the regret with the O(n²√T) bound, with a constant factor of 1.
func checkRegretBounds(cache *experimentCache, _ string) (checks []check) {
	for _, t := range []int{100, 1000, 10_000} {
		bound, rfc, count := 4*math.Sqrt(float64(t)), cache.sampleRFCRegret(t), measureRegret(adapt.MustParse("count"), t)
		checks = append(checks,
			check{
				Label: fmt.Sprintf("T=%d rfc", t), Printed: fmt.Sprintf("at most %.0f", bound),
				Computed: rfc.String(), Spread: rfc.formatSpread(), Verdict: selectVerdict(rfc.computeMean() <= bound),
			},
			check{
				Label: fmt.Sprintf("T=%d count", t), Printed: "no such bound",
				Computed: fmt.Sprintf("%.0f", count), Verdict: selectVerdict(count > bound),
			})
	}
	return checks
}
