package simon

import (
	"fmt"
	"math"
	"strconv"
)

// A Rate gives the probability α(t) that access number t, counted from 1, is to a
// new key. A result above 1 counts as 1, and one below 0 or NaN counts as 0.
type Rate func(t int) float64

// Case1 is the first decreasing rate of Kim's section 5.2: 0.5 t^-0.2.
func Case1(t int) float64 { return 0.5 * math.Exp(-0.2*math.Log(float64(t))) }

// Case2 is Kim's second decreasing rate, which goes from 0.386 to 0.139 in steps
// of 50 accesses.
func Case2(t int) float64 {
	steps := [...]float64{0.386, 0.217, 0.160, 0.204, 0.160, 0.139}
	return steps[min(max(t, 0)/50, len(steps)-1)]
}

// Case3 is Kim's third decreasing rate: 0.386 for 100 accesses, and then 0.1.
func Case3(t int) float64 {
	if t <= 100 {
		return 0.386
	}
	return 0.1
}

// ParseRate returns the rate that s denotes: a constant from 0 to 1, "case1", "case2" or
// "case3".
func ParseRate(s string) (Rate, error) {
	switch s {
	case "case1":
		return Case1, nil
	case "case2":
		return Case2, nil
	case "case3":
		return Case3, nil
	}
	alpha, err := strconv.ParseFloat(s, 64)
	if err != nil || !isProbability(alpha) {
		return nil, fmt.Errorf("alpha must be a number from 0 to 1, or case1, case2 or case3, not %q", s)
	}
	return newConstantRate(alpha), nil
}

func newConstantRate(alpha float64) Rate { return func(int) float64 { return alpha } }
