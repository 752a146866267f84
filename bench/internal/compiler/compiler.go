// Package compiler measures the CPU time that the Go compiler spends on one source file.
package compiler

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// A Compiler compiles packages against prebuilt dependencies. It runs the compiler itself,
// without the go command, so the build cache never supplies the result.
type Compiler struct {
	executable   string
	importConfig string // the contents of the file for -importcfg
}

// New builds the package importPath and its dependencies, at the versions in this module's go.mod.
func New(importPath string) (Compiler, error) {
	executable, err := RunGo("tool", "-n", "compile")
	if err != nil {
		return Compiler{}, err
	}
	importConfig, err := RunGo("list", "-export", "-deps", "-f", "{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}", importPath)
	return Compiler{executable, importConfig}, err
}

// RunGo runs the go command inside this module, and returns its trimmed standard output.
func RunGo(arguments ...string) (string, error) {
	_, sourcePath, _, _ := runtime.Caller(0)
	var stderr strings.Builder
	command := exec.Command("go", arguments...)
	command.Dir, command.Stderr = filepath.Dir(sourcePath), &stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", strings.Join(arguments, " "), err, &stderr)
	}
	return strings.TrimSpace(string(output)), nil
}

// MeasureCPUTime compiles source as a package, and returns the compiler's user and system time.
func (c Compiler) MeasureCPUTime(source string) (_ time.Duration, err error) {
	directory, err := os.MkdirTemp("", "selforg-bench")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(directory)) }()
	for name, contents := range map[string]string{"importcfg": c.importConfig, "user.go": source} {
		if err := os.WriteFile(filepath.Join(directory, name), []byte(contents), 0o600); err != nil {
			return 0, err
		}
	}
	command := exec.Command(c.executable, "-p", "user", "-complete", "-pack", "-importcfg", "importcfg", "user.go")
	command.Dir = directory
	if output, err := command.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("compiling a generated package: %w\n%s", err, output)
	}
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime(), nil
}
