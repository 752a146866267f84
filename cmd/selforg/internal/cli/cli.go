// Package cli holds what the subcommands share: exit statuses, interruption, the
// flags that describe an input, progress, and output that is safe on a terminal.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// The exit statuses.
const (
	StatusOK          = 0
	StatusBadInput    = 1
	StatusBadUsage    = 2
	StatusInterrupted = 130 // what a shell reports for Ctrl-C
)

// cancelTimeout is how long a cancelled command gets to return. One that is blocked
// on a pipe or inside a long computation is then abandoned.
const cancelTimeout = 200 * time.Millisecond

// Streams are a process's standard input, output and error.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Usage marks err as a mistake in the command line. It returns nil for nil.
func Usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// Run executes a command and returns the exit status. An error is one line on
// standard error. It is bad usage if cobra raised it or [Usage] marked it. Once ctx
// is cancelled, Run returns promptly and never with StatusOK.
func Run(ctx context.Context, root *cobra.Command, args []string, streams Streams) int {
	err := runUntilCancelled(ctx, func() error { return executeCommand(ctx, root, args, streams) })
	status := StatusBadInput
	switch {
	case ctx.Err() != nil:
		status, err = StatusInterrupted, errors.New("interrupted")
	case err == nil:
		return StatusOK
	case errors.As(err, new(usageError)):
		status = StatusBadUsage
	}
	// Standard error may be a full pipe too.
	_ = runUntilCancelled(ctx, func() error {
		printError(streams.Err, err)
		return nil
	})
	waitForFileUpdates()
	return status
}

func printError(stderr io.Writer, err error) {
	_, _ = fmt.Fprintln(stderr, "selforg:", Printable(err.Error())) // there is nowhere to report a failure
}

// runUntilCancelled returns the result of task, or abandons it cancelTimeout after ctx is cancelled.
func runUntilCancelled(ctx context.Context, task func() error) error {
	result := make(chan error, 1)
	go func() { result <- task() }()
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-result:
		return err
	case <-time.After(cancelTimeout):
		return ctx.Err()
	}
}

func executeCommand(ctx context.Context, root *cobra.Command, args []string, streams Streams) error {
	isParsed := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		isParsed = err == nil
		return err
	}
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for os.Args
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.Err)
	root.SilenceErrors, root.SilenceUsage = true, true
	checkShellName(root, args)

	err := root.ExecuteContext(ctx)
	if err != nil && !isParsed {
		// cobra spreads its suggestions over several lines.
		return Usage(errors.New(strings.Join(strings.Fields(err.Error()), " ")))
	}
	return err
}

// checkShellName makes completion for an unknown shell bad usage. cobra checks the
// arguments only of a command that can run, and otherwise prints help and exits 0.
func checkShellName(root *cobra.Command, args []string) {
	root.InitDefaultCompletionCmd(args...)
	for _, cmd := range root.Commands() {
		if cmd.Name() == "completion" {
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
}
