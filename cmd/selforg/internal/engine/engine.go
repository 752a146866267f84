// Package engine replays a trace on the library's real structures, reports what each
// rule, load and cache size costs, and recommends a configuration.
package engine

import (
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/cmd/selforg/internal/input"
	"github.com/selforg-go/selforg/table/trace"
)

// The limits.
const (
	DefaultMaxKeys    = 50_000_000        // distinct keys; for ops, tables and scopes count too
	HighestMaxKeys    = math.MaxInt32 / 2 // for Config.MaxKeys, so that key IDs cannot overflow
	MaxBuckets        = 1 << 26           // for Config.Buckets
	MaxScopeDepth     = 100_000           // nested scopes
	maxStoredAccesses = math.MaxInt32     // in a trace that is stored for the cache simulations
)

// seed makes hashes, and with them the probe counts and hit ratios, reproducible.
const seed = 1990

// A Config says what to measure.
type Config struct {
	Rules      []adapt.Rule
	Optimal    bool // list the best fixed order among the results
	Buckets    int  // a fixed number, or 0 for a growing table
	MoveNew    bool
	Loads      []float64 // ascending values for WithMaxLoad
	ProbesOnly bool      // measure no memory for Loads, and give no advice on them
	CacheSizes []CacheSize
	Time       bool
	Detail     bool // fill in Report.Detail
	MaxKeys    int  // 0 divides DefaultMaxKeys among the tables, which each hold every key

	// Notify, if not nil, is called once if the replay turns out to be slow.
	Notify func(message string)
	// ReportProgress, if not nil, is called for the stages that follow the reading.
	ReportProgress func(stage string, done, total int)
}

// A CacheSize is a number of entries or, if that is 0, a share of the distinct keys.
type CacheSize struct {
	Entries int
	Percent float64
}

// An Input is a trace that is not empty. It is read once.
type Input interface {
	Format() string
	Counts() input.Counts
	ReadKeys(yield func(batch []string) error) error
	ReadEvents(yield func(e trace.Event, file string) error) error // if the format is ops
}

// OpsFormat names the format of a recorded run, which is replayed table by table.
const OpsFormat = "ops"

// Run replays the input.
func Run(ctx context.Context, in Input, config Config) (*Report, error) {
	if config.MaxKeys == 0 {
		config.MaxKeys = DefaultMaxKeys / max(1, len(config.Rules)*(1+len(config.Loads)))
	}
	report := &Report{Format: in.Format(), MoveNew: config.MoveNew, HasFixedBuckets: config.Buckets > 0}
	replay := replayKeys
	if report.Format == OpsFormat {
		replay = replayOps
	}
	work, err := replay(ctx, in, config, report)
	if err != nil {
		return nil, err
	}
	report.Counts = in.Counts()
	if config.measuresMemory() {
		if err := measureLoadMemory(ctx, config, work, report); err != nil {
			return nil, err
		}
	}
	if config.Time {
		if err := timeCandidates(ctx, config, work, report); err != nil {
			return nil, err
		}
	}
	report.Recommendation = recommend(report, config)
	return report, nil
}

func (c Config) measuresMemory() bool { return len(c.Rules) > 0 && len(c.Loads) > 0 && !c.ProbesOnly }

// startStage starts a stage of Config.ReportProgress, and returns the function that
// any goroutine calls after each of its steps.
func (c Config) startStage(stage string, stepCount int) (finishStep func()) {
	if c.ReportProgress == nil {
		return func() {}
	}
	var (
		mutex sync.Mutex
		done  int
	)
	c.ReportProgress(stage, 0, stepCount)
	return func() {
		mutex.Lock()
		defer mutex.Unlock()
		done++
		c.ReportProgress(stage, done, stepCount)
	}
}

func newKeyLimitError(maxKeys int, detail string) error {
	return fmt.Errorf("the trace has more than %d distinct keys%s; use a part of it, or raise --max-keys if memory allows", maxKeys, detail)
}

// A ruleRun is one rule on a table, a list or a recorded run's tables.
type ruleRun interface {
	computeResult(withTimeline bool) (_ Result, bucketCount int)
}

// setTotals fills in what the meter of any one rule knows about the trace.
func (r *Report) setTotals(m *costMeter, withDetail bool) {
	r.Accesses, r.Distinct, r.Alpha = m.accesses, int(m.entries), divide(m.entries, m.accesses)
	if withDetail {
		r.Detail = &Detail{Timeline: m.getTimeline()}
	}
}

// addResults fills in the runs of config.Rules and of config.listLoadSpecs.
func (r *Report) addResults(config Config, ruleRuns, loadRuns []ruleRun) {
	for i, run := range ruleRuns {
		result, bucketCount := run.computeResult(config.Detail)
		if r.Results = append(r.Results, result); i == 0 {
			r.Buckets = bucketCount
		}
	}
	for i, spec := range config.listLoadSpecs() {
		result, bucketCount := loadRuns[i].computeResult(false)
		r.Loads = append(r.Loads, LoadResult{
			Rule: result.Rule, MaxLoad: spec.maxLoad, Buckets: bucketCount, Load: divide(r.Distinct, bucketCount), MeanCost: result.MeanCost,
		})
	}
}
