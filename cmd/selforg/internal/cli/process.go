package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

var cancelSignals = []os.Signal{os.Interrupt, syscall.SIGTERM}

// RunProcess is [Run] on the process's arguments and streams. Ctrl-C and SIGTERM cancel the command.
func RunProcess(root *cobra.Command) int {
	if status, isDone := superviseUnderMemoryLimit(); isDone {
		return status
	}
	ctx, stop := signal.NotifyContext(context.Background(), cancelSignals...)
	defer stop()
	return Run(ctx, root, os.Args[1:], Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr})
}
