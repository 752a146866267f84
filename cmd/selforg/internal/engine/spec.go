package engine

import (
	"fmt"
	"strings"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/table"
)

// An idTable maps keys to numbers. The engine uses no other Table type, because each
// one adds to the command's compile time.
type idTable = table.Table[string, uint32]

func newIDTable(options []table.Option) *idTable { return table.New[string, uint32](options...) }

// A tableSpec is the options of a real table. Its zero fields are the defaults.
type tableSpec struct {
	rule        adapt.Rule
	bucketCount int
	maxLoad     float64
	moveNew     bool
}

// getProbeSpec returns the table on which a rule's probes are counted.
func (c Config) getProbeSpec(rule adapt.Rule) tableSpec {
	return tableSpec{rule: rule, bucketCount: c.Buckets, moveNew: c.MoveNew}
}

// getCandidateSpec returns a table that may be recommended, and on which time and
// memory are measured. Config.Buckets is only for counting probes.
func (c Config) getCandidateSpec(rule adapt.Rule, maxLoad float64) tableSpec {
	return tableSpec{rule: rule, maxLoad: maxLoad, moveNew: c.MoveNew}
}

// listLoadSpecs returns the tables of Report.Loads.
func (c Config) listLoadSpecs() (specs []tableSpec) {
	for _, rule := range c.Rules {
		for _, load := range c.Loads {
			specs = append(specs, c.getCandidateSpec(rule, load))
		}
	}
	return specs
}

// getOptions returns the options that a program would pass, and their Go source.
func (s tableSpec) getOptions() (options []table.Option, source string) {
	var arguments []string
	add := func(option table.Option, argument string) {
		options, arguments = append(options, option), append(arguments, "table."+argument)
	}
	if !s.rule.IsDefault() {
		add(table.WithRule(s.rule), fmt.Sprintf("WithRule(adapt.MustParse(%q))", s.rule))
	}
	if s.bucketCount > 0 {
		add(table.WithBuckets(s.bucketCount), fmt.Sprintf("WithBuckets(%d)", s.bucketCount))
	}
	if s.maxLoad > 0 {
		add(table.WithMaxLoad(s.maxLoad), fmt.Sprintf("WithMaxLoad(%v)", s.maxLoad))
	}
	if s.moveNew {
		add(table.WithMoveNew(), "WithMoveNew()")
	}
	return options, strings.Join(arguments, ", ")
}

func (s tableSpec) getSeededOptions() []table.Option {
	options, _ := s.getOptions()
	return append(options, table.WithSeed(seed))
}
