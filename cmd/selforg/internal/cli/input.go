package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/selforg-go/selforg/cmd/selforg/internal/engine/units"
	"github.com/selforg-go/selforg/cmd/selforg/internal/input"
)

// AddInputFlags binds the flags that say how to read an input.
func AddInputFlags(cmd *cobra.Command, options *input.Options) {
	flags := cmd.Flags()
	flags.StringVar(&options.Format, "format", "", "read the input as `F`: "+strings.Join(listFormatNames(), ", ")+" (default: by file name or header)")
	flags.StringVar(&options.Key, "key", "", "the `KEY`: a CSV column's name, a column's or field's number from 1, or a JSON member such as http.url")
	flags.StringVar(&options.Match, "match", "", "take the first group of `REGEXP` from each line that matches it")
	flags.Func("delimiter", "the `CHARACTER` between a CSV's fields, or \\t (default: comma, semicolon or tab)", func(value string) error {
		options.Delimiter = strings.ReplaceAll(value, `\t`, "\t")
		return nil
	})
	flags.BoolVar(&options.Header, "header", false, "the first row names the columns")
	flags.BoolVar(&options.NoHeader, "no-header", false, "the first row is data")

	var formats []cobra.Completion
	for _, format := range input.Formats {
		formats = append(formats, cobra.CompletionWithDesc(format.Name, format.Summary))
	}
	SetCompletions(cmd, "format", formats...)
	DisableFileCompletion(cmd, "key", "match", "delimiter")
}

// SetCompletions makes the shell offer choices, and no file names, for a flag.
func SetCompletions(cmd *cobra.Command, flag string, choices ...cobra.Completion) {
	if err := cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)); err != nil {
		panic(err) // the flag is undefined, or has completions already
	}
}

// DisableFileCompletion makes the shell offer nothing for the flags.
func DisableFileCompletion(cmd *cobra.Command, flags ...string) {
	for _, flag := range flags {
		SetCompletions(cmd, flag)
	}
}

// OpenInput opens paths with the command's context, standard input and progress bar.
func OpenInput(cmd *cobra.Command, paths []string, options input.Options) (*input.Input, error) {
	if err := ValidateInput(paths, options); err != nil {
		return nil, err
	}
	options.Stdin, options.Progress = cmd.InOrStdin(), NewProgress(cmd.ErrOrStderr())
	return input.Open(cmd.Context(), paths, options)
}

// FormatReadCounts says how many files or lines were read and skipped.
func FormatReadCounts[N int | int64](read, skipped N) string {
	return fmt.Sprintf("%s read, %s skipped", units.FormatCount(read), units.FormatCount(skipped))
}

// FormatInputCounts is [FormatReadCounts] for both files and lines.
func FormatInputCounts(counts input.Counts) string {
	return "files: " + FormatReadCounts(counts.FilesRead, counts.FilesSkipped) + "; lines: " + FormatReadCounts(counts.LinesRead, counts.LinesSkipped)
}

// CheckRange returns a usage error if the value of a flag is not from 1 to maxValue.
func CheckRange(flag string, value, maxValue int) error {
	if value < 1 || value > maxValue {
		return Usage(fmt.Errorf("--%s %d: give a number from 1 to %d", flag, value, maxValue))
	}
	return nil
}
