package simon

import (
	"math"
	"math/big"

	"github.com/selforg-go/selforg/bucket"
)

// Yule returns the expected fraction of the distinct keys that occur exactly i times
// in a long Simon-Yule stream: ρ B(i, ρ+1) with ρ = 1/(1-α), Kim's equation 2.6.
// Like the functions of package math, it returns NaN if alpha is outside 0..1.
func Yule(i int, alpha float64) float64 {
	switch {
	case !isProbability(alpha):
		return math.NaN()
	case i == 1:
		return 1 / (2 - alpha)
	case i < 1 || alpha == 1:
		return 0
	}
	n, rho := float64(i), 1/(1-alpha)
	return rho * math.Exp(computeLogGamma(n)+computeLogGamma(rho+1)-computeLogGamma(n+rho+1))
}

func computeLogGamma(positive float64) float64 {
	y, _ := math.Lgamma(positive)
	return y
}

// OptimalCost estimates the mean cost of the best fixed order of a Simon-Yule
// stream with the given number of distinct keys. It is Kim's equation 4.15 with b = shift,
// and with the probabilities of equation 4.14 normalized.
func OptimalCost(keys int, alpha, shift float64) (float64, error) {
	if err := checkProbability("alpha", alpha); err != nil {
		return 0, err
	}
	p, err := Zipf{Keys: keys, Exponent: 1 - alpha, Shift: shift}.Probabilities()
	cost := 0.0
	for i := range p {
		cost += float64(float64(i+1) * p[i]) // the conversion forbids a fused multiply-add
	}
	return cost, err
}

// A Polynomial is an expected total cost of t = len(p) accesses, in the form of
// Kim's chapter 4: p[j] multiplies α^(t-1-j) (1-α)^j.
type Polynomial []*big.Rat

// Mean returns the expected cost of an access at the entry rate alpha.
func (p Polynomial) Mean(alpha float64) (float64, error) {
	if err := checkProbability("alpha", alpha); err != nil {
		return 0, err
	}
	mean, t := 0.0, float64(len(p))
	for j, exact := range p {
		coefficient, _ := exact.Float64()
		mean += coefficient * math.Pow(alpha, t-1-float64(j)) * math.Pow(1-alpha, float64(j)) / t
	}
	return mean, nil
}

// MaxExact is the maximum t for [ExactCost], which then enumerates 115,975 streams.
const MaxExact = 10

// ExactCost returns the expected cost of t accesses to a list, by replaying every
// stream that the process can generate from one new key, without locality. The
// expectation is over the streams alone: a randomized rule uses its one seed.
func ExactCost(options bucket.ListOptions, t int) (Polynomial, error) {
	if err := checkInteger("t", t, 1, MaxExact); err != nil {
		return nil, err
	}
	list := bucket.NewList[int, struct{}](options)
	tree := streamTree{totals: make([]int64, t), accessCounts: [MaxExact]int64{1}}
	tree.visitContinuations(list, int64(list.Access(0)), 1)

	p, factorial := make(Polynomial, t), new(big.Int).MulRange(1, int64(t-1))
	for j, total := range tree.totals {
		p[j] = new(big.Rat).SetFrac(big.NewInt(total), factorial)
	}
	return p, nil
}

// streamTree is the search tree of Kim's figure 4.1.
type streamTree struct {
	totals       []int64         // by number of repeats, the sum of weight × cost over the leaves
	accessCounts [MaxExact]int64 // per key, on the current path
}

// visitContinuations visits every continuation of the n accesses that list has had. Their
// probability, apart from the powers of α and 1-α, is weight/(n-1)!.
func (s *streamTree) visitContinuations(list *bucket.List[int, struct{}], cost, weight int64) {
	n, distinctCount := int(list.Accesses()), list.Len()
	if n == len(s.totals) {
		s.totals[n-distinctCount] += weight * cost
		return
	}
	for key := range distinctCount + 1 {
		multiplicity := s.accessCounts[key]
		if key == distinctCount {
			multiplicity = int64(n)
		}
		next := list.Clone()
		s.accessCounts[key]++
		s.visitContinuations(next, cost+int64(next.Access(key)), weight*multiplicity)
		s.accessCounts[key]--
	}
}
