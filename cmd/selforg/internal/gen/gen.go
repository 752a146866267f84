// Package gen is the command that writes a synthetic trace.
package gen

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/selforg-go/selforg/adapt/simon"
	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
)

// options holds the flags.
type options struct {
	model    string
	accesses int64
	seed     uint64
	alpha    string
	simon    simon.Options
	markov   simon.MarkovOptions // its Zipf serves the urn too
}

// A model is a choice of --model.
type model struct {
	name      string
	flags     []string // those it takes that some other model does not
	newSource func(o options) (simon.Source, error)
}

var models = []model{
	{"simon", []string{"alpha", "locality", "start"}, newSimonSource},
	{"zipf", []string{"keys", "exponent", "shift"}, func(o options) (simon.Source, error) {
		return simon.NewUrn(o.markov.Zipf, o.seed)
	}},
	{"markov", []string{"keys", "exponent", "shift", "successors", "follow"}, func(o options) (simon.Source, error) {
		o.markov.Seed = o.seed
		return simon.NewMarkov(o.markov)
	}},
}

func newSimonSource(o options) (simon.Source, error) {
	switch {
	case o.accesses > simon.MaxAccesses:
		return nil, fmt.Errorf("-n must be at most %d for the simon model, which keeps every access in memory", simon.MaxAccesses)
	case o.simon.Start < 1 || o.simon.Start > simon.MaxAccesses:
		return nil, fmt.Errorf("start must be an integer from 1 to %d, not %d", simon.MaxAccesses, o.simon.Start)
	}
	rate, err := simon.ParseRate(o.alpha)
	if err != nil {
		return nil, err
	}
	o.simon.Rate, o.simon.Seed = rate, o.seed
	return simon.New(o.simon)
}

func listModelNames() (names []string) {
	for _, m := range models {
		names = append(names, m.name)
	}
	return names
}

// Command returns the gen command.
func Command() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "gen",
		Short: "Write a synthetic trace",
		Long: `Gen writes one key per line, as a number from 0, for replay and analyze to read.
The same flags give the same trace.

  simon   Simon-Yule: a new key with probability --alpha, and otherwise an old
          one in proportion to its uses so far
  zipf    independent draws; rank r has the weight (r + shift)^-exponent
  markov  a first-order chain, in which each key has a few likely successors`,
		Example: `  selforg gen --alpha 0.1 --locality -n 100000 | selforg replay --buckets 1 -
  selforg gen --alpha case1 -n 500 --seed 7
  selforg gen --model zipf --keys 50000 --exponent 0.9 -n 1000000 > zipf.txt`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			source, err := o.newSource(cmd.Flags().Changed)
			if err != nil {
				return cli.Usage(err)
			}
			return writeKeys(cmd.Context(), cmd.OutOrStdout(), source, o.accesses)
		},
	}
	o.addFlags(cmd)
	return cmd
}

func (o *options) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.model, "model", "simon", "one of "+strings.Join(listModelNames(), ", "))
	flags.Int64VarP(&o.accesses, "accesses", "n", 10_000, "how many keys to write")
	flags.Uint64Var(&o.seed, "seed", 0, "chooses the trace")
	flags.StringVar(&o.alpha, "alpha", "0.1", "simon: the entry `rate`, from 0 to 1, or Kim's decreasing case1, case2 or case3")
	flags.BoolVar(&o.simon.Locality, "locality", false, "simon: among keys used equally often, take the latest")
	flags.IntVar(&o.simon.Start, "start", simon.DefaultStart, "simon: how many of the first accesses are to new keys")
	flags.IntVar(&o.markov.Keys, "keys", 1000, "zipf, markov: the number of keys")
	flags.Float64Var(&o.markov.Exponent, "exponent", 1, "zipf, markov: the skew; 0 is uniform")
	flags.Float64Var(&o.markov.Shift, "shift", 0, "zipf, markov: Mandelbrot's shift of the ranks, above -1")
	flags.IntVar(&o.markov.Successors, "successors", 4, "markov: how many likely successors a key has")
	flags.Float64Var(&o.markov.Follow, "follow", 0.8, "markov: the probability of taking one of them")

	cli.SetCompletions(cmd, "model", listModelNames()...)
	cli.SetCompletions(cmd, "alpha", "case1", "case2", "case3")
}

// newSource refuses the flags of other models, which would otherwise do nothing.
func (o *options) newSource(isSet func(flag string) bool) (simon.Source, error) {
	i := slices.Index(listModelNames(), o.model)
	if i < 0 {
		return nil, fmt.Errorf("unknown model %q; the models are %s", o.model, strings.Join(listModelNames(), ", "))
	}
	for _, other := range models {
		for _, flag := range other.flags {
			if isSet(flag) && !slices.Contains(models[i].flags, flag) {
				return nil, fmt.Errorf("--%s is for --model %s; %s takes --%s", flag, other.name, o.model, strings.Join(models[i].flags, ", --"))
			}
		}
	}
	if o.accesses < 0 {
		return nil, fmt.Errorf("-n must be 0 or more, not %d", o.accesses)
	}
	return models[i].newSource(*o)
}

// writeKeys draws a batch of keys before it formats them, so that the cache misses
// of a large urn overlap.
func writeKeys(ctx context.Context, w io.Writer, source simon.Source, n int64) error {
	const batchSize = 8192
	var keys []int
	var text []byte
	for ; n > 0 && ctx.Err() == nil; n -= batchSize {
		keys, text = slices.AppendSeq(keys[:0], simon.Take(source, int(min(n, batchSize)))), text[:0]
		for _, key := range keys {
			text = append(strconv.AppendInt(text, int64(key), 10), '\n')
		}
		if _, err := w.Write(text); err != nil {
			return err
		}
	}
	return ctx.Err()
}
