package replay

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine"
	"github.com/selforg-go/selforg/cmd/selforg/internal/input"
)

// The range of --loads. Beyond it, --buckets is more direct.
const (
	minLoad = 0.125
	maxLoad = 1024
)

type options struct {
	input               input.Options
	rules, loads, cache []string
	buckets, maxKeys    int
	moveNew, time       bool
	json, csv           bool
	html                string
}

func (o *options) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&o.rules, "rules", []string{"hybrid", "mtf", "transpose", "count", "static", engine.Optimal},
		"the `RULES` to compare: "+strings.Join(adapt.Spellings(), ", ")+", "+engine.Optimal)
	flags.IntVar(&o.buckets, "buckets", 0, "count probes on `N` buckets; 1 is a single list (default: a growing table)")
	flags.BoolVar(&o.moveNew, "move-new", false, "apply the rule to a new key too, instead of leaving it last")
	flags.StringSliceVar(&o.loads, "loads", nil, "also try tables that grow at these `LOADS`, in keys per bucket, such as 1,4,16")
	flags.StringSliceVar(&o.cache, "cache", nil, "compare caches of these `SIZES`, in entries or percent of the keys, such as 1000,1%,10%")
	flags.BoolVar(&o.time, "time", false, "time each candidate table beside Go's map, and recommend the fastest")
	flags.IntVar(&o.maxKeys, "max-keys", 0,
		fmt.Sprintf("refuse a trace with more than `N` distinct keys (default: %d, shared among the rules and loads)", engine.DefaultMaxKeys))
	flags.BoolVar(&o.json, "json", false, "print JSON")
	flags.BoolVar(&o.csv, "csv", false, "print CSV")
	flags.StringVar(&o.html, "html", "", "also write a page of charts to `FILE`")
	cli.AddInputFlags(cmd, &o.input)
	cmd.MarkFlagsMutuallyExclusive("json", "csv", "html")

	// These fail only for a flag that is missing or has completions already.
	_ = cmd.MarkFlagFilename("html", "html")
	_ = cmd.RegisterFlagCompletionFunc("rules", completeRules)
	cli.DisableFileCompletion(cmd, "buckets", "loads", "cache", "max-keys")
}

// completeRules offers a name for the last item of the list.
func completeRules(_ *cobra.Command, _ []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	prefix := typed[:strings.LastIndex(typed, ",")+1]
	for _, spelling := range append(adapt.Spellings(), engine.Optimal) {
		name, _, _ := strings.Cut(spelling, "[")
		if name = prefix + strings.SplitAfter(name, ":")[0]; strings.HasPrefix(name, typed) {
			names = append(names, name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

func (o *options) buildConfig(cmd *cobra.Command) (config engine.Config, err error) {
	isSet := cmd.Flags().Changed
	if err := cli.CheckRange("max-keys", o.maxKeys, engine.HighestMaxKeys); err != nil && isSet("max-keys") {
		return config, err
	}
	if err := cli.CheckRange("buckets", o.buckets, engine.MaxBuckets); err != nil && isSet("buckets") {
		return config, err
	}
	switch {
	case isSet("html") && (o.html == "" || o.html == "-"):
		return config, errors.New("--html needs the name of a file")
	case len(o.rules) == 0:
		return config, errors.New("--rules needs at least one rule, such as hybrid")
	case isSet("cache") && len(o.cache) == 0:
		return config, errors.New("--cache needs at least one size, such as 1000 or 10%")
	}
	config = engine.Config{Buckets: o.buckets, MoveNew: o.moveNew, Time: o.time, Detail: isSet("html"), MaxKeys: o.maxKeys}
	rules := normalizeList(o.rules)
	if i := slices.Index(rules, engine.Optimal); i >= 0 {
		config.Optimal, rules = true, slices.Delete(rules, i, i+1)
	}
	if config.Rules, err = parseEach(rules, parseRule); err != nil {
		return config, err
	}
	if config.Loads, err = parseEach(normalizeList(o.loads), parseLoad); err != nil {
		return config, err
	}
	if config.Detail && len(config.Loads) == 0 {
		config.Loads = []float64{1, 4, 16} // for the page's chart
	}
	slices.Sort(config.Loads)
	config.Loads = slices.Compact(config.Loads)
	config.CacheSizes, err = parseEach(normalizeList(o.cache), parseCacheSize)
	return config, err
}

// normalizeList returns each item of a list once, without the space around it.
func normalizeList(items []string) (normalized []string) {
	for _, item := range items {
		if item = strings.TrimSpace(item); !slices.Contains(normalized, item) {
			normalized = append(normalized, item)
		}
	}
	return normalized
}

func parseEach[T any](items []string, parse func(string) (T, error)) ([]T, error) {
	values := make([]T, len(items))
	for i, item := range items {
		var err error
		if values[i], err = parse(item); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func parseRule(text string) (adapt.Rule, error) {
	rule, err := adapt.Parse(text)
	if errors.Is(err, adapt.ErrUnknownRule) && !strings.Contains(text, ":") {
		err = fmt.Errorf("%w, %s", err, engine.Optimal)
	}
	if err != nil {
		return rule, fmt.Errorf("--rules: %w", err)
	}
	return rule, nil
}

func parseLoad(text string) (float64, error) {
	if load, err := strconv.ParseFloat(text, 64); err == nil && load >= minLoad && load <= maxLoad {
		return load, nil
	}
	return 0, fmt.Errorf("--loads %q: give numbers from %v to %v, such as 1,4,16", text, minLoad, maxLoad)
}

func parseCacheSize(text string) (engine.CacheSize, error) {
	if number, isPercent := strings.CutSuffix(text, "%"); isPercent {
		if percent, err := strconv.ParseFloat(number, 64); err == nil && percent > 0 && percent <= 100 {
			return engine.CacheSize{Percent: percent}, nil
		}
	} else if entries, err := strconv.ParseInt(text, 10, 32); err == nil && entries > 0 && text[0] != '0' {
		// A leading zero is what a thousands separator leaves: 1,000.
		return engine.CacheSize{Entries: int(entries)}, nil
	}
	return engine.CacheSize{}, fmt.Errorf(
		"--cache %q: a size is from 1 to %d entries, with no thousands separator, or up to 100%% of the keys, as in 1000,1%%,10%%", text, math.MaxInt32)
}
