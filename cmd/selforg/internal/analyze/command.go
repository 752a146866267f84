// Package analyze is the subcommand that describes how a trace uses its keys.
package analyze

import (
	"github.com/spf13/cobra"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine"
	"github.com/selforg-go/selforg/cmd/selforg/internal/input"
)

// defaultMaxKeys is the share of the engine's limit for each of four lists and four tables.
const defaultMaxKeys = engine.DefaultMaxKeys / 8

type options struct {
	input   input.Options
	json    bool
	moveNew bool
	maxKeys int
}

// Command returns selforg analyze.
func Command() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "analyze [flags] PATH...",
		Short: "Describe how a trace uses its keys",
		Long: `Analyze reads a trace once and reports its entry rate over time, its 80/20 share
and ABC classes, its hottest keys, a Zipf-Mandelbrot fit, its rare keys against
Booth's law and the Yule distribution, its locality, and the probes of four rules.
It ends in the recommendation that replay gives without --time. A PATH is a file,
a directory, or - for standard input.`,
		Example: `  selforg analyze keys.txt
  selforg analyze --format go "$(go env GOROOT)/src/go/types"
  selforg analyze --key lbn --json requests.csv.gz`,
		RunE: o.runAnalysis,
	}
	cli.AddInputFlags(cmd, &o.input)
	flags := cmd.Flags()
	flags.BoolVar(&o.json, "json", false, "write JSON instead of text")
	flags.BoolVar(&o.moveNew, "move-new", false, "apply each rule to a new key too, instead of leaving it last")
	flags.IntVar(&o.maxKeys, "max-keys", defaultMaxKeys, "refuse a trace with more than `N` distinct keys")
	cli.DisableFileCompletion(cmd, "max-keys")
	return cmd
}

func (o *options) runAnalysis(cmd *cobra.Command, paths []string) error {
	if err := cli.CheckRange("max-keys", o.maxKeys, engine.HighestMaxKeys); err != nil {
		return err
	}
	in, err := cli.OpenInput(cmd, paths, o.input)
	if err != nil {
		return err
	}
	defer in.Close()

	a, err := analyzeInput(cmd.Context(), in, o.moveNew, o.maxKeys)
	if err != nil {
		return err
	}
	if o.json {
		return cli.WriteJSON(cmd.OutOrStdout(), a, cli.PrintableStrings)
	}
	return a.writeText(cmd.OutOrStdout())
}
