// Package replay is the command `selforg replay`.
package replay

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine"
	"github.com/selforg-go/selforg/cmd/selforg/internal/input"
	"github.com/selforg-go/selforg/cmd/selforg/internal/report"
	"github.com/selforg-go/selforg/internal/atomicfile"
)

// Command returns the replay command.
func Command() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "replay [flags] PATH...",
		Short: "Find the rule, load and cache size that suit a trace",
		Long: `Replay runs a trace through the real table, once for each rule, and reports the
probes that each rule cost. With --time it also times them, and recommends another
rule than the default if one is faster. A PATH is a file, a directory, or - for
standard input.

Each key is one GetOrInsert. A run recorded in the ops format is replayed with one
table for each recorded table, and its recorded hits and misses are checked.`,
		Example: `  selforg replay --time "$(go env GOROOT)/src/go/types"
  selforg replay --format clf --cache 1000,1%,10% --html report.html access.log.gz
  selforg replay --key http.url app.jsonl
  selforg replay --buckets 1 --format words --rules mtf,transpose,optimal book.txt
  selforg gen -n 100000 | selforg replay --loads 1,4,16 --json -`,
		RunE: o.runReplay,
	}
	o.addFlags(cmd)
	return cmd
}

func (o *options) runReplay(cmd *cobra.Command, paths []string) error {
	config, err := o.buildConfig(cmd)
	if err != nil {
		return cli.Usage(err)
	}
	result, err := o.measureInput(cmd, paths, config)
	if err != nil {
		return err
	}
	write := report.WriteText
	switch {
	case o.json:
		write = report.WriteJSON
	case o.csv:
		write = report.WriteCSV
	case o.html != "":
		if err := cli.WriteFile(cmd.Context(), o.html, func(w io.Writer) error { return report.WriteHTML(w, result) }); err != nil {
			return err
		}
	}
	if err := write(cmd.OutOrStdout(), result); err != nil {
		return err
	}
	if ops := result.Ops; ops != nil && ops.Mismatches > 0 {
		cli.PrintNotice(cmd, fmt.Sprintf("%s: a recorded result was not reproduced (%d in all); the recording may lack some writes",
			ops.FirstMismatches[0].Location, ops.Mismatches))
	}
	return nil
}

func (o *options) measureInput(cmd *cobra.Command, paths []string, config engine.Config) (*engine.Report, error) {
	in, err := cli.OpenInput(cmd, paths, o.input)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	if o.html != "" {
		if err := checkOutput(o.html, in); err != nil {
			return nil, err
		}
	}
	if in.Format() == engine.OpsFormat {
		if err := checkOpsConfig(config); err != nil {
			return nil, cli.Usage(err)
		}
	}
	progress := cli.NewProgress(cmd.ErrOrStderr())
	defer progress.Clear()
	config.ReportProgress, config.Notify = progress.ShowStage, func(message string) { cli.PrintNotice(cmd, message) }
	result, err := engine.Run(cmd.Context(), in, config)
	if err != nil {
		return nil, err
	}
	result.Inputs = paths
	return result, nil
}

// checkOutput refuses, before the replay, a page that cannot be written or that would replace an input.
func checkOutput(path string, in *input.Input) error {
	switch info, err := os.Stat(path); {
	case err != nil:
	case info.IsDir():
		return cli.Usage(fmt.Errorf("--html %s is a directory; name a file", path))
	case info.Mode().IsRegular() && in.ContainsFile(info):
		return cli.Usage(fmt.Errorf("--html %s would overwrite an input; name another file", path))
	}
	if err := atomicfile.CheckWritable(path); err != nil {
		return fmt.Errorf("--html: %w; name another file", err)
	}
	return nil
}

func checkOpsConfig(config engine.Config) error {
	switch {
	case len(config.CacheSizes) > 0:
		return errors.New("--cache needs one stream of keys, and an ops trace has many tables; omit it")
	case len(config.Rules) == 0:
		return errors.New("an ops trace has no optimal order, because its keys can be deleted; name other --rules")
	}
	return nil
}
