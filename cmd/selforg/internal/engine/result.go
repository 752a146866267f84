package engine

import (
	"github.com/selforg-go/selforg/adapt/usage"
	"github.com/selforg-go/selforg/cmd/selforg/internal/input"
)

// A Report is all that one replay measured. Its JSON is the command's --json. Keys,
// table names and file names are raw: escape them before printing.
type Report struct {
	Inputs []string `json:"inputs,omitempty"` // set by the caller
	input.Counts
	Format   string  `json:"format"`
	Accesses int64   `json:"accesses"`
	Distinct int     `json:"distinct"` // for ops, the keys entered, summed over tables and scopes
	Alpha    float64 `json:"alpha"`
	Buckets  int     `json:"buckets"` // at the end; for ops, summed over tables
	MoveNew  bool    `json:"move_new"`
	// HasFixedBuckets says that the probes of Results were counted under Config.Buckets.
	HasFixedBuckets bool `json:"-"`

	Results     []Result      `json:"results"`               // in the order of Config.Rules, then optimal
	DefaultTime *Timing       `json:"default_time,omitzero"` // of a table with no options; nil without Config.Time
	Loads       []LoadResult  `json:"loads,omitempty"`       // by rule, then by ascending load
	Cache       []CacheResult `json:"cache"`                 // by size, then selforg, lru, belady
	// CachePlateau is the real cache at the size where the hit-ratio curve flattens.
	// It is nil without Config.CacheSizes.
	CachePlateau *CachePlateau `json:"cache_plateau,omitzero"`
	Ops          *OpsSummary   `json:"ops,omitzero"` // nil unless the format is ops
	HottestKeys  []HotKey      `json:"hottest_keys"`

	Recommendation Recommendation `json:"recommendation"`

	Detail *Detail `json:"-"` // nil without Config.Detail
}

// Optimal names the result of the best fixed order in hindsight.
const Optimal = "optimal"

// A Result is the cost of one rule. Its ratios are fractions, not percentages.
type Result struct {
	Rule      string  `json:"rule"`
	TotalCost int64   `json:"total_cost"`
	MeanCost  float64 `json:"mean_cost"`
	HeadShare float64 `json:"head_share"` // of the hits, those at position 1

	// Excess is the cost over that of the best fixed order, less 1. It is nil for
	// ops, where deletions leave no such order.
	Excess *float64 `json:"excess,omitzero"`
	// Switched counts the buckets that ended in transpose mode. It is nil for a
	// rule that has only one mode.
	Switched *int `json:"buckets_switched,omitzero"`
	Measurements

	// Timeline is the mean cost so far at each of Detail.Timeline. It is nil
	// without Config.Detail, and for optimal.
	Timeline []float64 `json:"-"`
}

// Measurements are taken on the unseeded, growing table that a program would create.
type Measurements struct {
	Bytes int64   `json:"memory_bytes,omitzero"` // only with Config.Loads, and for the first rule
	Time  *Timing `json:"time,omitzero"`         // only with Config.Time; in Report.Loads, for the first rule
}

// A Timing compares the real table with a Go map on the same operations. Times are
// medians of the samples, in nanoseconds per operation. A spread is half the
// interquartile range, as a fraction of the median.
type Timing struct {
	Operations int     `json:"operations"` // how many, from the start of the trace
	Samples    int     `json:"samples"`
	Table      float64 `json:"table_ns"`
	Spread     float64 `json:"spread"`
	Map        float64 `json:"map_ns"`
	MapSpread  float64 `json:"map_spread"`
	Ratio      float64 `json:"times_map"` // above 1 if the table is faster

	// Relative is the time over the default table's in the same sample. It varies less
	// than the time itself, because a busy machine slows both down.
	Relative       float64 `json:"relative_time"`
	RelativeSpread float64 `json:"relative_spread"`
}

// A LoadResult is the cost of one rule on a table that grows under WithMaxLoad.
type LoadResult struct {
	Rule     string  `json:"rule"`
	MaxLoad  float64 `json:"max_load"`
	Buckets  int     `json:"buckets"`
	Load     float64 `json:"load"` // keys per bucket at the end
	MeanCost float64 `json:"mean_cost"`
	Measurements
}

// The cache policies.
const (
	PolicySelforg = "selforg"
	PolicyLRU     = "lru"
	PolicyBelady  = "belady"
)

// A CacheResult is the hits of one policy at one size, from a cold start.
type CacheResult struct {
	Policy   string  `json:"policy"`
	Capacity int     `json:"capacity"`
	Hits     int64   `json:"hits"`
	HitRatio float64 `json:"hit_ratio"`
}

// A HotKey is one of the most accessed keys.
type HotKey struct {
	Key      string  `json:"key"`
	Accesses int64   `json:"accesses"`
	Share    float64 `json:"share"` // of all accesses
}

// An OpsSummary is what only a recorded run has.
type OpsSummary struct {
	Operations int64 `json:"operations"`

	Tables       int     `json:"tables"`  // those with a set or a lookup
	Lookups      int64   `json:"lookups"` // in tables
	Misses       int64   `json:"misses"`
	MissShare    float64 `json:"miss_share"` // of Lookups
	HintHits     int64   `json:"hint_hits"`  // lookups that a slot hint for each key would have answered
	HintHitShare float64 `json:"hint_hit_share"`

	Mismatches      int64      `json:"mismatches"` // recorded results that were not reproduced
	FirstMismatches []Mismatch `json:"first_mismatches,omitempty"`

	StackOperations int64 `json:"stack_operations"`
	Scopes          int   `json:"scopes"` // entered or linked; the root is not counted
	LinkedScopes    int   `json:"linked_scopes"`
	EmptyScopes     int   `json:"empty_scopes"`
	Uses            int64 `json:"uses"`
	Unresolved      int64 `json:"unresolved"`
	Hops            int64 `json:"hops"` // outward from each use to its definition, summed

	// These cover the tables, and the linked scopes that have a definition.
	TableSizes    []SizeClass `json:"table_sizes"`
	HottestTables []HotTable  `json:"hottest_tables"`
}

// A SizeClass is the tables whose largest size was in a range.
type SizeClass struct {
	MinEntries  int     `json:"min_entries"`
	MaxEntries  int     `json:"max_entries"`
	Tables      int     `json:"tables"`
	TableShare  float64 `json:"table_share"`
	Accesses    int64   `json:"accesses"`
	AccessShare float64 `json:"access_share"`
}

// A HotTable is one of the most accessed tables.
type HotTable struct {
	Table      string   `json:"table"`
	File       string   `json:"file"`
	Accesses   int64    `json:"accesses"`
	Share      float64  `json:"share"` // of all accesses
	Lookups    int64    `json:"lookups"`
	Misses     int64    `json:"misses"`
	MaxEntries int      `json:"max_entries"`
	FirstKeys  []string `json:"first_keys"` // the oldest that it holds at the end
}

// A Mismatch is a recorded hit that missed, or a recorded miss that hit.
type Mismatch struct {
	Location string `json:"place"`    // file and line
	Recorded string `json:"recorded"` // "hit" or "miss"
	Table    string `json:"table"`
	Key      string `json:"key"`
}

// A Recommendation answers which rule, which load and which cache size, as far as
// the run measured them. If almost no key repeats, it has only Reasons.
type Recommendation struct {
	Rule      string  `json:"rule,omitempty"`
	MaxLoad   float64 `json:"max_load,omitzero"`
	CacheSize int     `json:"cache_size,omitzero"`
	// IsCacheCurveRising says that the largest of Config.CacheSizes is below the plateau.
	IsCacheCurveRising bool     `json:"cache_still_rising,omitzero"`
	Reasons            []string `json:"reasons"` // sentences
	Go                 []string `json:"go"`      // lines to paste
}

// Detail is what charts and analyze need. For ops it has only the Timeline and the Profile.
type Detail struct {
	Timeline []Sample // 16 for each doubling of the accesses, and the last access
	Profile  usage.Profile

	// SwitchAt is the first access at which the default hybrid transposes when the
	// trace is one list, or 0 if it never does.
	SwitchAt int64

	LRU []CacheResult // at geometrically spaced sizes, from 1 to Distinct
}

// A Sample is the entry rate of the trace after T accesses.
type Sample struct {
	T     int64   `json:"t"`
	Alpha float64 `json:"alpha"`
}

// divide returns part over whole, or 0 if whole is 0.
func divide[N int | int64](part, whole N) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// A CachePlateau is the real cache's result at the size where the hit-ratio curve flattens.
type CachePlateau struct {
	CacheResult
	IsEstimate bool `json:"estimated"` // the hits were extrapolated from a sample of the keys
}
