package analyze

import (
	"context"
	"math"
	"slices"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/adapt/simon"
	"github.com/selforg-go/selforg/adapt/usage"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine"
	"github.com/selforg-go/selforg/cmd/selforg/internal/input"
)

const (
	tableLoad    = 4 // at the default load, chains are too short for rules to differ
	maxRareCount = 5 // the counts for which Booth gave figures
)

// An analysis is the command's result, and its JSON.
type analysis struct {
	input.Counts
	Format   string  `json:"format"`
	Accesses int64   `json:"accesses"`
	Distinct int     `json:"distinct"`
	Alpha    float64 `json:"alpha"`
	MoveNew  bool    `json:"move_new"`

	EntryRate   []engine.Sample `json:"entry_rate"`
	SwitchAt    *int64          `json:"switch_at"` // nil if the hybrid never transposes
	TopShare    float64         `json:"top_fifth_share"`
	Classes     [3]usage.Class  `json:"classes"`
	Law         *engine.Law     `json:"zipf_mandelbrot"` // nil if none can be fitted
	HottestKeys []engine.HotKey `json:"hottest_keys"`
	Rare        []rareKeys      `json:"rare_keys"`
	Locality    locality        `json:"locality"`

	Costs          []ruleCost            `json:"costs"` // the default rule's first
	OptimalCost    float64               `json:"optimal_list_cost"`
	Recommendation engine.Recommendation `json:"recommendation"`
}

// rareKeys is how many keys were accessed Count times, and how many each law expects.
type rareKeys struct {
	Count int     `json:"count"`
	Keys  int     `json:"keys"`
	Booth float64 `json:"booth"`
	Yule  float64 `json:"yule"`
}

// locality compares the mean costs of move-to-front on one list.
type locality struct {
	Cost     float64 `json:"mtf_cost"`
	Shuffled float64 `json:"shuffled_cost"`
	Ratio    float64 `json:"ratio"`
}

// A ruleCost is a rule's mean cost on one list, and on a table at tableLoad.
type ruleCost struct {
	Rule  string  `json:"rule"`
	List  float64 `json:"list"`
	Table float64 `json:"table"`
}

// keyStream has the engine replay the keys of any format, those of ops too, as one stream.
type keyStream struct{ engine.Input }

func (keyStream) Format() string { return "keys" }

func analyzeInput(ctx context.Context, in engine.Input, moveNew bool, maxKeys int) (*analysis, error) {
	// auto is omitted because it would traverse the long list.
	rules := []adapt.Rule{{}, adapt.MustParse("mtf"), adapt.MustParse("transpose"), adapt.MustParse("count")}
	report, err := engine.Run(ctx, keyStream{in}, engine.Config{
		Rules: rules, Optimal: true, Buckets: 1, Loads: []float64{tableLoad}, ProbesOnly: true, Detail: true,
		MoveNew: moveNew, MaxKeys: maxKeys,
	})
	if err != nil {
		return nil, err
	}
	profile := report.Detail.Profile
	a := &analysis{
		Counts: report.Counts, Format: in.Format(), Accesses: report.Accesses, Distinct: report.Distinct, Alpha: report.Alpha, MoveNew: moveNew,
		TopShare: profile.Share(0.2), Classes: profile.Classes(), Law: engine.FitZipfMandelbrot(profile),
		OptimalCost: findResult(report, engine.Optimal).MeanCost,
		EntryRate:   report.Detail.Timeline, HottestKeys: report.HottestKeys, Recommendation: report.Recommendation,
	}
	if at := report.Detail.SwitchAt; at > 0 {
		a.SwitchAt = &at
	}
	for count := 1; count <= maxRareCount; count++ {
		a.Rare = append(a.Rare, rareKeys{
			count, profile.KeysWith(uint64(count)), a.scaleToKeys(usage.Booth(count)), a.scaleToKeys(simon.Yule(count, a.Alpha)),
		})
	}
	mtf := findResult(report, "mtf")
	ratio := profile.Locality(uint64(mtf.TotalCost), moveNew)
	a.Locality = locality{mtf.MeanCost, ratio * mtf.MeanCost, ratio}
	for _, load := range report.Loads {
		a.Costs = append(a.Costs, ruleCost{load.Rule, findResult(report, load.Rule).MeanCost, load.MeanCost})
	}
	return a, nil
}

func findResult(report *engine.Report, rule string) engine.Result {
	return report.Results[slices.IndexFunc(report.Results, func(r engine.Result) bool { return r.Rule == rule })]
}

// scaleToKeys returns a share of the keys as a number of them. It is rounded because
// the last digits of a logarithm differ between machines.
func (a *analysis) scaleToKeys(share float64) float64 {
	return math.Round(10*share*float64(a.Distinct)) / 10
}
