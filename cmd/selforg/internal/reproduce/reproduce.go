// Package reproduce is the command that recomputes the tables and claims of Kim's
// dissertation (1990) and of the note on Randomized Frequency Count.
//
// Only the printed values and the reasons for known mistakes are stored. The other
// values are computed by the library, and each verdict by comparing the two.
package reproduce

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
)

type options struct {
	seed     uint64
	json     bool
	newCache func(seed uint64) *experimentCache
}

// Command returns the reproduce command.
func Command() *cobra.Command { return newCommand(newExperimentCache) }

// newCommand takes the constructor of the cache, so that tests can share one cache.
func newCommand(newCache func(seed uint64) *experimentCache) *cobra.Command {
	o := options{newCache: newCache}
	cmd := &cobra.Command{
		Use:   "reproduce [TABLE...]",
		Short: "Recompute the papers' tables and check their claims",
		Long: fmt.Sprintf(`Reproduce runs the library on the experiments of Kim's dissertation (1990) and of
the note on Randomized Frequency Count, and compares each printed value with the
computed one ("ours"). With no TABLE it prints a summary. A TABLE is one of
%s.

Kim printed single runs. A computed value is the mean ± the standard deviation
of %d runs, and the spread is from their 1st to their 99th percentile.

  agrees                equal to the printed precision
  within the spread     an ordinary result for one run
  in the tail           outside the spread, but within %d deviations of the mean
  mistake in the paper  differs, for the reason shown
  input not printed     measured on files that the dissertation leaves out

The exit status is 1 if any other value differs, or if a known mistake does not.`, validTables, runCount, tailDeviations),
		Example: `  selforg reproduce
  selforg reproduce 3.2 5.13 rfc
  selforg reproduce --seed 7 --json all`,
		ValidArgsFunction: cobra.FixedCompletions(append(listSectionNames(), "all"), cobra.ShellCompDirectiveNoFileComp),
		RunE:              o.run,
	}
	cmd.Flags().Uint64Var(&o.seed, "seed", 0, "seed the simulations with `N`")
	cmd.Flags().BoolVar(&o.json, "json", false, "write every value as JSON")
	return cmd
}

func (o *options) run(cmd *cobra.Command, args []string) error {
	selected, err := selectSections(args)
	if err != nil {
		return cli.Usage(err)
	}
	var results []result
	cache := o.newCache(o.seed)
	for _, s := range selected {
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		results = append(results, s.runChecks(cache))
	}
	switch out := cmd.OutOrStdout(); {
	case o.json:
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(results)
	case len(args) == 0:
		_, err = io.WriteString(out, formatSummary(results))
	default:
		_, err = io.WriteString(out, formatDetails(results))
	}
	if err != nil {
		return err
	}
	return getFailureError(results)
}

// getFailureError returns an error that names the sections with a failed check, if any.
func getFailureError(results []result) error {
	var names []string
	for _, r := range results {
		for _, c := range r.Checks {
			if c.Verdict.isFailure() {
				names = append(names, r.Name)
				break
			}
		}
	}
	if names == nil {
		return nil
	}
	return fmt.Errorf("some checks failed; see the upper-case verdicts in the output of: selforg reproduce %s", strings.Join(names, " "))
}
