//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
)

// newProcess returns a shell that runs script in a new directory, with the command as "$0".
func newProcess(t *testing.T, script string) *exec.Cmd {
	self, err := os.Executable()
	require.NoError(t, err)
	process := exec.CommandContext(t.Context(), "sh", "-c", script, self)
	process.Dir, process.Env = t.TempDir(), append(os.Environ(), runMainVariable+"=1")
	return process
}

func assertInterrupted(t *testing.T, process *exec.Cmd, signal os.Signal) {
	require.NoError(t, process.Process.Signal(signal))
	require.Error(t, process.Wait())
	assert.Equal(t, cli.StatusInterrupted, process.ProcessState.ExitCode())
}

func TestSignalStopsABlockedRead(t *testing.T) {
	for _, script := range []string{`exec "$0" replay -`, `exec "$0" predict train -m m -`, `ulimit -d 1000000000000; exec "$0" analyze -`} {
		var output strings.Builder
		process := newProcess(t, script)
		process.Stdout, process.Stderr = &output, &output
		stdin, err := process.StdinPipe()
		require.NoError(t, err)
		require.NoError(t, process.Start())

		// More than a pipe holds, so the write returns only once the command is reading.
		_, err = io.WriteString(stdin, strings.Repeat("key\n", 100_000))
		require.NoError(t, err)
		assertInterrupted(t, process, os.Interrupt)
		assert.Equal(t, "selforg: interrupted\n", output.String())
	}
}

func TestSignalStopsAWriteToAFullPipe(t *testing.T) {
	process := newProcess(t, `exec "$0" gen -n 10000000 2>&1`)
	stdout, err := process.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, process.Start())
	_, err = io.ReadFull(stdout, make([]byte, 100_000))
	require.NoError(t, err)
	assertInterrupted(t, process, syscall.SIGTERM)
}

func TestSignalStopsLoadingAModel(t *testing.T) {
	process := newProcess(t, `exec "$0" predict next -m fifo`)
	path := filepath.Join(process.Dir, "fifo")
	require.NoError(t, exec.Command("mkfifo", path).Run())
	require.NoError(t, process.Start())
	writer, err := os.OpenFile(path, os.O_WRONLY, 0) // returns once the command has opened it
	require.NoError(t, err)
	assertInterrupted(t, process, os.Interrupt)
	require.NoError(t, writer.Close())
}

func TestPageOnADescriptorErasesNothing(t *testing.T) {
	for redirection, expected := range map[string]string{
		"/dev/fd/1 >> log":             `^old\n<!DOCTYPE.*</html>\ninput .*Recommendation`,
		"log >> log":                   `^old\n<!DOCTYPE.*</html>\ninput .*Recommendation`,
		"/dev/stdout > log":            `^<!DOCTYPE.*</html>\ninput .*Recommendation`,
		"/dev/fd/3 3>> log >/dev/null": `^old\n<!DOCTYPE.*</html>\n$`,
	} {
		output, err := newProcess(t, `echo old > log; echo a | "$0" replay - --html `+redirection+" && cat log").CombinedOutput()
		require.NoError(t, err, "%s", output)
		assert.Regexp(t, "(?s)"+expected, string(output), redirection)
	}
}

func TestMemoryLimitEndsInAMessage(t *testing.T) {
	info, _ := debug.ReadBuildInfo()
	if runtime.GOOS != "linux" || testing.Short() || slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("needs Linux, a few seconds, and no race detector, which reserves terabytes of addresses")
	}
	const script = `ulimit -v 2000000; seq -f key-%020.0f 400000 | GOMAXPROCS=2 "$0" replay - `
	output, err := newProcess(t, script).CombinedOutput()
	require.NoError(t, err, "%s", output)

	process := newProcess(t, script+"--buckets 67108864")
	output, err = process.CombinedOutput()
	require.Error(t, err)
	assert.Equal(t, cli.StatusBadInput, process.ProcessState.ExitCode())
	assert.Regexp(t, `^selforg: not enough memory .*ulimit -v.*\n$`, string(output))
}
