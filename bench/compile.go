package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/selforg-go/selforg/bench/internal/compiler"
	"github.com/selforg-go/selforg/bench/internal/harness"
)

const modulePath = "github.com/selforg-go/selforg"

// A containerUsage is how a user's package creates a container, and sets, gets and deletes a key.
type containerUsage struct {
	name, importPath string
	constructor      string // assigns c; $TYPES stands for the key type and the value type
	set, get, delete string // method names
}

func newCompileSuite() harness.Suite {
	return harness.Suite{
		Name: "compile", Description: "compiler CPU time that a further pair of types adds to a package that creates a container, sets, gets and deletes",
		Peers: []string{harness.BestPeer},
		Rows: slices.Values([]harness.Row{
			newCompileRow("table",
				containerUsage{"selforg", modulePath + "/table", "c := table.New[$TYPES]()", "Set", "Get", "Delete"},
				containerUsage{"swiss", "github.com/cockroachdb/swiss", "c := swiss.New[$TYPES](0)", "Put", "Get", "Delete"}),
			newCompileRow("concurrent",
				containerUsage{"selforg", modulePath + "/table", "c := new(table.Concurrent[$TYPES])", "Store", "Load", "Delete"},
				containerUsage{"xsync", "github.com/puzpuzpuz/xsync/v4", "c := xsync.NewMap[$TYPES]()", "Store", "Load", "Delete"}),
			newCompileRow("cache",
				containerUsage{"selforg", modulePath + "/table/cache", "c, _ := cache.New(cache.Options[$TYPES]{Capacity: 100})", "Set", "Get", "Delete"},
				containerUsage{"otter", "github.com/maypok86/otter/v2", "c, _ := otter.New(&otter.Options[$TYPES]{MaximumSize: 100})", "Set", "GetIfPresent", "Invalidate"}),
		}),
	}
}

// compiledKeyTypes has one key type per pair. The first pair is the baseline that is subtracted.
var compiledKeyTypes = []string{"string", "string", "int", "*int", "struct{ x, y int32 }", "any"}

func newCompileRow(name string, usages ...containerUsage) harness.Row {
	return harness.Row{Name: name, Case: func() harness.Case {
		benchmark := harness.Case{Unit: "ms"}
		for _, usage := range usages {
			goCompiler := unwrapResult(compiler.New(usage.importPath))
			benchmark.Implementations = append(benchmark.Implementations, harness.Implementation{Name: usage.name, Measure: func() float64 {
				baseline := unwrapResult(goCompiler.MeasureCPUTime(usage.generatePackage(compiledKeyTypes[:1])))
				total := unwrapResult(goCompiler.MeasureCPUTime(usage.generatePackage(compiledKeyTypes)))
				return (total - baseline).Seconds() * 1000 / float64(len(compiledKeyTypes)-1)
			}})
		}
		return benchmark
	}}
}

// generatePackage returns a package with one function per key type. Each has a value type of
// its own shape, so that the compiler cannot share an instantiation between them.
func (u containerUsage) generatePackage(keyTypes []string) string {
	var source strings.Builder
	fmt.Fprintf(&source, "package user\n\nimport %q\n", u.importPath)
	for i, keyType := range keyTypes {
		constructor := strings.ReplaceAll(u.constructor, "$TYPES", fmt.Sprintf("%s, Value%d", keyType, i))
		fmt.Fprintf(&source, `
type Value%[1]d struct {
	field%[1]d int
	next *Value%[1]d
}

func Use%[1]d(keys []%[2]s, value Value%[1]d) (any, Value%[1]d, bool) {
	%[3]s
	c.%[4]s(keys[0], value)
	value, found := c.%[5]s(keys[1])
	c.%[6]s(keys[2])
	return c, value, found
}
`, i, keyType, constructor, u.set, u.get, u.delete)
	}
	return source.String()
}
