package cli

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
)

// stderrVariable marks the child process, and gives it the real standard error's descriptor.
const stderrVariable = "SELFORG_STDERR_DESCRIPTOR"

// outOfMemoryOutput matches what the Go runtime prints when it cannot get memory or a thread's stack.
const outOfMemoryOutput = `out of memory|cannot allocate memory|pthread_create failed|failed to create new OS thread`

// superviseUnderMemoryLimit runs the command in a child process if RLIMIT_AS or
// RLIMIT_DATA is set, and returns its status. A Go program cannot recover from a failed
// allocation, so only another process can replace the runtime's dump with a message.
// isDone is false if the caller must run the command itself.
func superviseUnderMemoryLimit() (status int, isDone bool) {
	if descriptor, err := strconv.Atoi(os.Getenv(stderrVariable)); err == nil {
		os.Stderr = os.NewFile(uintptr(descriptor), "/dev/stderr")
		// The rest of the budget is for fragmentation, and for tables that are growing.
		debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), getHeapBudget()/2))
		return 0, false
	}
	if min(getResourceLimit(syscall.RLIMIT_AS), getResourceLimit(syscall.RLIMIT_DATA)) == math.MaxInt64 {
		return 0, false
	}
	var runtimeOutput strings.Builder
	child, err := startChild(&runtimeOutput)
	if err != nil {
		return 0, false // the command can still run unsupervised
	}
	_ = child.Wait() // ProcessState has the outcome
	waitStatus := child.ProcessState.Sys().(syscall.WaitStatus)
	if !child.ProcessState.Success() && regexp.MustCompile(outOfMemoryOutput).MatchString(runtimeOutput.String()) {
		printError(os.Stderr, errors.New("not enough memory under the process's limit (ulimit -v or -d); raise it, or use less input or fewer --rules and --loads"))
		return StatusBadInput, true
	}
	fmt.Fprint(os.Stderr, runtimeOutput.String())
	if waitStatus.Signaled() {
		return 128 + int(waitStatus.Signal()), true // as a shell reports it
	}
	return waitStatus.ExitStatus(), true
}

// startChild starts this program again, with descriptor 2, to which the runtime
// writes, going to runtimeOutput. It forwards the signals that cancel a command.
func startChild(runtimeOutput *strings.Builder) (*exec.Cmd, error) {
	stderr, err := syscall.Dup(syscall.Stderr) // the child inherits it
	if err != nil {
		return nil, err
	}
	child := exec.Command("/proc/self/exe", os.Args[1:]...)
	child.Args[0], child.Stdin, child.Stdout, child.Stderr = os.Args[0], os.Stdin, os.Stdout, runtimeOutput
	// Package net links the C library, and glibc otherwise reserves 64 MB of addresses per thread.
	child.Env = append(os.Environ(), "MALLOC_ARENA_MAX=1", stderrVariable+"="+strconv.Itoa(stderr))
	child.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	runtime.LockOSThread() // Pdeathsig follows the thread that started the child
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, cancelSignals...)
	if err := child.Start(); err != nil {
		return nil, err
	}
	go func() { _ = child.Process.Signal(<-signals) }() // it fails only if the child has exited
	return child, nil
}

// getHeapBudget returns how far the heap can grow under RLIMIT_AS and RLIMIT_DATA.
func getHeapBudget() int64 {
	const minBudget = 32 << 20
	var addressPages, dataPages, other int64
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &addressPages, &other, &other, &other, &other, &dataPages) // on failure the budget is the limit
	pageSize := int64(os.Getpagesize())
	return max(minBudget, min(getResourceLimit(syscall.RLIMIT_AS)-addressPages*pageSize, getResourceLimit(syscall.RLIMIT_DATA)-dataPages*pageSize))
}

// getResourceLimit returns math.MaxInt64 if there is no limit.
func getResourceLimit(resource int) int64 {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(resource, &limit); err != nil {
		return math.MaxInt64
	}
	return int64(min(limit.Cur, math.MaxInt64))
}
