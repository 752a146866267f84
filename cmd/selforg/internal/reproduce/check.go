package reproduce

import (
	"fmt"
	"math"
	"slices"
)

// A verdict classifies the difference between a printed value and the computed one.
type verdict string

const (
	verdictAgrees       verdict = "agrees"
	verdictWithinSpread verdict = "within the spread"
	verdictInTail       verdict = "in the tail"
	verdictMistake      verdict = "mistake in the paper"
	verdictNoInput      verdict = "input not printed"

	// The failures: a difference without an erratum, and an erratum without a difference.
	verdictDiffers      verdict = "DIFFERS"
	verdictFalseErratum verdict = "AGREES, BUT LISTED AS A MISTAKE"
)

func (v verdict) isFailure() bool { return v == verdictDiffers || v == verdictFalseErratum }

// A check compares one printed value or claim with the computed result.
type check struct {
	Label    string  `json:"label"`
	Printed  string  `json:"printed,omitempty"`
	Computed string  `json:"ours,omitempty"`
	Spread   string  `json:"spread,omitempty"`
	Verdict  verdict `json:"verdict"`
	Reason   string  `json:"reason,omitempty"` // the erratum's reason
}

func selectVerdict(ok bool) verdict {
	if ok {
		return verdictAgrees
	}
	return verdictDiffers
}

func compareText(label, printed, computed string) check {
	return check{Label: label, Printed: printed, Computed: computed, Verdict: selectVerdict(printed == computed)}
}

// compareExact tolerates less than one unit of the last printed digit, since the
// dissertation both rounds and truncates.
func compareExact(label, printed string, computed float64) check {
	units := math.Abs(computed-parseNumber(printed)) * math.Pow10(countDecimals(printed))
	return check{Label: label, Printed: printed, Computed: formatToPrintedPrecision(printed, computed), Verdict: selectVerdict(units < 1-1e-6)}
}

// tailDeviations is the maximum distance of one run from the mean, in standard deviations.
// The spread cannot be the limit, since 2% of correct values are outside it.
const tailDeviations = 4

// compareRuns compares the printed result of a single run with a sample of runs.
func compareRuns(label, printed string, computed sample) check {
	c := check{Label: label, Printed: printed, Computed: computed.String(), Spread: computed.formatSpread(), Verdict: verdictDiffers}
	switch value := parseNumber(printed); {
	case formatToPrintedPrecision(printed, computed.computeMean()) == printed:
		c.Verdict = verdictAgrees
	case computed.computePercentile(1) <= value && value <= computed.computePercentile(99):
		c.Verdict = verdictWithinSpread
	case math.Abs(value-computed.computeMean()) <= tailDeviations*computed.computeDeviation():
		c.Verdict = verdictInTail
	}
	return c
}

// An erratum is a known mistake in a table, with the labels of the checks that it affects.
type erratum struct {
	reason string
	labels []string
}

// applyErrata attaches a reason to each check that an erratum names. An erratum that names
// a matching value or an unknown label is a failure.
func applyErrata(checks []check, errata []erratum) []check {
	for _, e := range errata {
		for _, label := range e.labels {
			i := slices.IndexFunc(checks, func(c check) bool { return c.Label == label })
			switch {
			case i < 0:
				checks = append(checks, check{Label: label, Verdict: verdictFalseErratum, Reason: e.reason})
			case checks[i].Verdict == verdictDiffers:
				checks[i].Verdict, checks[i].Reason = verdictMistake, e.reason
			default:
				checks[i].Verdict, checks[i].Reason = verdictFalseErratum, e.reason
			}
		}
	}
	return checks
}

// A sample has one value for each run, in the order of the seeds.
type sample []float64

func (s sample) computeMean() float64 {
	sum := 0.0
	for _, x := range s {
		sum += x
	}
	return sum / float64(len(s))
}

func (s sample) computeDeviation() float64 {
	mean, squares := s.computeMean(), 0.0
	for _, x := range s {
		squares += float64((x - mean) * (x - mean)) // the conversion forbids a fused multiply-add
	}
	return math.Sqrt(squares / float64(len(s)-1))
}

// computePercentile uses the nearest-rank method, so its result is an element of s.
func (s sample) computePercentile(percent int) float64 {
	return slices.Sorted(slices.Values(s))[(len(s)*percent+99)/100-1]
}

// divideBy returns the element-wise ratio of s to other.
func (s sample) divideBy(other sample) sample {
	ratios := make(sample, len(s))
	for run := range s {
		ratios[run] = s[run] / other[run]
	}
	return ratios
}

func (s sample) String() string {
	return fmt.Sprintf("%.2f ± %.2f", s.computeMean(), s.computeDeviation())
}

func (s sample) formatSpread() string {
	return fmt.Sprintf("%.2f to %.2f", s.computePercentile(1), s.computePercentile(99))
}
