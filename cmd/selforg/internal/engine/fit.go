package engine

import (
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/selforg-go/selforg/adapt/usage"
)

// MinFitKeys is the fewest keys to which a law is fitted: any three fit three parameters.
const MinFitKeys = 5

// SampleRanks returns ranks from 1 to last that grow by about a tenth, so that a fit
// or a chart gives the few hot keys as much weight as the many rare ones.
func SampleRanks(last int) []int {
	var ranks []int
	for rank := 1; rank < last; rank += 1 + rank/10 {
		ranks = append(ranks, rank)
	}
	return append(ranks, last)
}

// A Law says that the key of rank r has A(r + B)^C accesses: Kim's equation 2.3.
// Zipf's own law has B = 0 and C = -1.
type Law struct {
	A  float64 `json:"a"`
	B  float64 `json:"b"`
	C  float64 `json:"c"`
	R2 float64 `json:"r_squared"` // of the logarithms
}

// PredictCount returns the accesses that the law gives a rank.
func (l Law) PredictCount(rank int) float64 { return l.A * math.Pow(float64(rank)+l.B, l.C) }

func (l Law) String() string {
	sign := '+'
	if l.B < 0 {
		sign = '-'
	}
	return fmt.Sprintf("f(r) = %g (r %c %g)^%g, R² = %.3f", l.A, sign, math.Abs(l.B), l.C, l.R2)
}

// FitZipfMandelbrot fits a law by least squares on the logarithms of the counts at
// [SampleRanks]. It returns nil if there are under [MinFitKeys] keys, or all are used
// equally, or the counts fall too steeply for A to be a float64.
func FitZipfMandelbrot(p usage.Profile) *Law {
	if p.Distinct() < MinFitKeys || p.CountAt(1) == p.CountAt(p.Distinct()) {
		return nil
	}
	ranks := SampleRanks(p.Distinct())
	x, y := make([]float64, len(ranks)), make([]float64, len(ranks))
	for i, rank := range ranks {
		y[i] = math.Log(float64(p.CountAt(rank)))
	}
	// For a given B the fit is a straight line. B is chosen from a grid because
	// an optimizer's last digits differ between machines, and a flat minimum
	// would amplify that difference.
	var best Law
	for _, shift := range floats.LogSpan(make([]float64, 1000), 0.01, float64(p.Distinct())) {
		b := roundToDigits(shift-1, 3)
		for i, rank := range ranks {
			x[i] = math.Log(float64(rank) + b)
		}
		intercept, slope := stat.LinearRegression(x, y, nil, false)
		if r2 := stat.RSquared(x, y, nil, intercept, slope); r2 > best.R2 {
			best = Law{math.Exp(intercept), b, slope, r2}
		}
	}
	if math.IsInf(best.A, 0) {
		return nil
	}
	return &Law{roundToDigits(best.A, 4), best.B, roundToDigits(best.C, 4), roundToDigits(best.R2, 4)}
}

// roundToDigits rounds x to a number of significant digits.
func roundToDigits(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64) // FormatFloat always gives a valid number
	return rounded
}
