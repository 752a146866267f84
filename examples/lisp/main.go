// Lisp is a small interpreter whose symbols come from a symtab.Interner and
// whose environments are symtab.Scope values.
//
//	lisp [--record FILE] [--positions FILE] [--rule RULE] PROGRAM
//
// With --record it writes every definition and lookup to FILE, for selforg replay. With
// --positions it writes the line and column of each of those lookups, in the same order.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/trace"
)

func main() { os.Exit(runCommand(os.Args[1:], os.Stdout, os.Stderr)) }

// runCommand returns the exit status: 1 if the program fails, and 2 for bad usage.
func runCommand(args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("lisp", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() {
		_, _ = fmt.Fprintln(stderr, "usage: lisp [--record FILE] [--positions FILE] [--rule RULE] PROGRAM")
		flags.PrintDefaults()
	}
	var rule adapt.Rule
	flags.TextVar(&rule, "rule", rule, "reorganize the symbol tables by `RULE`")
	tracePath := flags.String("record", "", "write a trace of the scopes to `FILE`")
	positionsPath := flags.String("positions", "", "write the line and column of each variable lookup to `FILE`")
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		return 2
	case flags.NArg() != 1:
		flags.Usage()
		return 2
	}
	if err := runFile(newInterpreter(stdout, table.WithRule(rule)), flags.Arg(0), *tracePath, *positionsPath); err != nil {
		_, _ = fmt.Fprintln(stderr, "lisp:", err) // a failed write to stderr cannot be reported
		return 1
	}
	return 0
}

// runFile runs the program at programPath. An empty tracePath or positionsPath disables that output.
func runFile(in *interpreter, programPath, tracePath, positionsPath string) (err error) {
	source, err := os.ReadFile(programPath)
	if err != nil {
		return err
	}
	if tracePath != "" {
		file, createErr := createOutput(tracePath, programPath)
		if createErr != nil {
			return createErr
		}
		recorder := trace.NewRecorder(file)
		trace.ScopeFunc(recorder, in.globals, in.names.Name)
		defer func() { err = errors.Join(err, recorder.Close(), file.Close()) }()
	}
	if positionsPath != "" {
		file, createErr := createOutput(positionsPath, programPath, tracePath)
		if createErr != nil {
			return createErr
		}
		writer := bufio.NewWriter(file)
		in.onUse = func(position sourcePosition) { _, _ = fmt.Fprintln(writer, position) } // Flush returns any write error
		defer func() { err = errors.Join(err, writer.Flush(), file.Close()) }()
	}
	if _, err := in.runProgram(string(source)); err != nil {
		return fmt.Errorf("%s:%w", programPath, err)
	}
	return nil
}

// createOutput creates the file at path, unless that would overwrite one of pathsInUse.
func createOutput(path string, pathsInUse ...string) (*os.File, error) {
	for _, pathInUse := range pathsInUse {
		if isSameFile(path, pathInUse) {
			return nil, fmt.Errorf("writing to %s would overwrite %s; choose another file", path, pathInUse)
		}
	}
	return os.Create(path)
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
