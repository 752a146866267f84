package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInterruptEndsACommandThatIgnoresIt(t *testing.T) {
	for name, finish := range map[string]func(){"succeeds": func() {}, "blocks": func() { <-t.Context().Done() }} {
		ctx, cancel := context.WithCancel(t.Context())
		cmd := &cobra.Command{Run: func(*cobra.Command, []string) {
			cancel()
			finish()
		}}
		var stderr strings.Builder
		assert.Equal(t, StatusInterrupted, Run(ctx, cmd, nil, Streams{Err: &stderr}), name)
		assert.Equal(t, "selforg: interrupted\n", stderr.String(), name)
	}
}

func TestInterruptedWriteLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	require.ErrorIs(t, WriteFile(ctx, path, func(w io.Writer) error {
		cancel()
		_, err := io.WriteString(w, "new")
		return err
	}), context.Canceled)
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "old", string(content))
}

func TestLockFileIsExclusiveAndLeavesNoFile(t *testing.T) {
	var (
		directory   = t.TempDir()
		holderCount atomic.Int32
		group       sync.WaitGroup
	)
	for range 4 {
		group.Go(func() {
			for range 20 {
				unlock, err := LockFile(t.Context(), filepath.Join(directory, "model"))
				if assert.NoError(t, err) {
					assert.EqualValues(t, 1, holderCount.Add(1))
					_, _ = os.ReadDir(directory) // a system call lets the others run
					holderCount.Add(-1)
					unlock()
				}
			}
		})
	}
	group.Wait()
	entries, err := os.ReadDir(directory)
	require.NoError(t, err)
	assert.Empty(t, entries)
}

func TestFormatColumns(t *testing.T) {
	rows := [][]string{{"name", "unused", "n", "note"}, {"α", "", "100", "x"}, {"longer", "", "2", ""}}
	assert.Equal(t, "name      n  note\nα       100     x\nlonger    2\n", FormatColumns("lr", rows))
	assert.Empty(t, FormatColumns("l", rows[:1]))
}

func TestUsageErrorHasItsOwnStatus(t *testing.T) {
	for expected, err := range map[int]error{StatusOK: nil, StatusBadInput: errors.New("x"), StatusBadUsage: Usage(errors.New("x"))} {
		cmd := &cobra.Command{RunE: func(*cobra.Command, []string) error { return err }}
		assert.Equal(t, expected, Run(t.Context(), cmd, nil, Streams{Err: io.Discard}))
	}
}
