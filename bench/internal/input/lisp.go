package input

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/selforg-go/selforg/bench/internal/compiler"
	"github.com/selforg-go/selforg/table/symtab"
	"github.com/selforg-go/selforg/table/trace"
)

// A LispStep is one operation on the environments of a Lisp program.
type LispStep struct {
	Op            trace.Op // Open, DefineIn or UseIn
	Name          symtab.Symbol
	Scope, Parent int32
	Node          int32 // for UseIn, the index of the syntax node that names the variable
}

// A LispRun is a complete run of a Lisp program. Scope 0 is the root, which no step opens.
type LispRun struct {
	Steps                 []LispStep
	ScopeCount, NodeCount int
}

// RecordLispRun runs the sample program of examples/lisp, and returns its recording.
func RecordLispRun() (_ LispRun, err error) {
	const lispPackage = "github.com/selforg-go/selforg/examples/lisp"
	sourceDirectory, err := compiler.RunGo("list", "-f", "{{.Dir}}", lispPackage)
	if err != nil {
		return LispRun{}, err
	}
	outputDirectory, err := os.MkdirTemp("", "selforg-bench")
	if err != nil {
		return LispRun{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(outputDirectory)) }()
	tracePath, positionsPath := filepath.Join(outputDirectory, "trace"), filepath.Join(outputDirectory, "positions")
	_, runErr := compiler.RunGo("run", lispPackage, "--record", tracePath, "--positions", positionsPath, filepath.Join(sourceDirectory, "sample.lisp"))
	traceText, traceErr := os.ReadFile(tracePath)
	positions, positionsErr := os.ReadFile(positionsPath)
	if err := errors.Join(runErr, traceErr, positionsErr); err != nil {
		return LispRun{}, err
	}
	return parseLispRun(string(traceText), strings.Fields(string(positions)))
}

// parseLispRun pairs each use in traceText with the source position of the same index.
func parseLispRun(traceText string, positions []string) (LispRun, error) {
	run := LispRun{ScopeCount: 1}
	var names, nodes symtab.Interner
	useCount := 0
	err := forEachEvent(strings.NewReader(traceText), func(e trace.Event) error {
		step := LispStep{Op: e.Op, Scope: int32(e.Scope), Parent: int32(e.Parent)}
		if e.Op == trace.Open {
			run.ScopeCount++
		} else {
			step.Name = names.Intern(e.Key)
		}
		if e.Op == trace.UseIn {
			if useCount < len(positions) {
				step.Node = int32(nodes.Intern(positions[useCount]))
			}
			useCount++
		}
		run.Steps = append(run.Steps, step)
		return nil
	})
	if err == nil && useCount != len(positions) {
		err = fmt.Errorf("the Lisp trace has %d uses, but %d positions", useCount, len(positions))
	}
	run.NodeCount = nodes.Len()
	return run, err
}
