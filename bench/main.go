// Command bench times selforg and its peers in turn within one run, and prints
// their ratios.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"

	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
)

type options struct {
	filter         *regexp.Regexp
	roundCount     int
	directories    []string
	traceDirectory string
	profilePath    string
}

func main() {
	o := options{filter: regexp.MustCompile("")}
	flag.TextVar(o.filter, "run", o.filter, "run the rows whose suite/row name matches this `regexp`")
	flag.IntVar(&o.roundCount, "rounds", 7, "samples per implementation")
	flag.Func("dir", "a `directory` of source code in any language, timed as one more stream; may be repeated", func(directory string) error {
		o.directories = append(o.directories, directory)
		return nil
	})
	flag.StringVar(&o.traceDirectory, "traces", "", "a `directory` with recorded runs (*.ops.gz) anywhere under it")
	flag.StringVar(&o.profilePath, "cpuprofile", "", "write a CPU profile to this `file`")
	flag.Parse()
	if o.roundCount < 1 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	exitOnError(runSuites(o))
}

// exitOnError prints err and exits with status 1, unless err is nil.
func exitOnError(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func unwrapResult[T any](value T, err error) T {
	exitOnError(err)
	return value
}

func listSuites(sources []input.Source, runs []input.Run) []harness.Suite {
	return slices.Concat(
		listStreamSuites(sources), listLoadSuites(sources), listUniformSuites(),
		[]harness.Suite{newSmallSuite(), newCustomSuite(), newFieldSuite(), newRangeSuite(), newMemorySuite(), newCollectorSuite()},
		listLinkedListSuites(sources), listInternSuites(sources), listRecordedSuites(runs), []harness.Suite{newLispSuite()},
		listConcurrentSuites(sources), listCacheSuites(sources), listModelSuites(sources),
		[]harness.Suite{newPauseSuite(), newCompileSuite()},
	)
}

func runSuites(o options) (err error) {
	sources := unwrapResult(input.ListSources(o.directories))
	if o.profilePath != "" {
		file := unwrapResult(os.Create(o.profilePath))
		exitOnError(pprof.StartCPUProfile(file))
		defer func() {
			pprof.StopCPUProfile()
			err = errors.Join(err, file.Close())
		}()
	}
	fmt.Printf("%s %s/%s, %d CPUs, median of %d rounds. A ratio above 1 means that selforg is faster or smaller.\n",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), o.roundCount)
	var outcomes []harness.Outcome
	for _, suite := range listSuites(sources, unwrapResult(input.ReadRuns(o.traceDirectory))) {
		outcomes = append(outcomes, unwrapResult(suite.Run(os.Stdout, o.filter, o.roundCount))...)
		input.ReleaseStream()
		closeCaches()
	}
	if len(outcomes) == 0 {
		return fmt.Errorf("no row matches %q", o.filter)
	}
	slices.SortFunc(outcomes, func(a, b harness.Outcome) int { return cmp.Compare(a.Ratio, b.Ratio) })
	fmt.Println("\n## The lowest ratios")
	for _, outcome := range outcomes[:min(len(outcomes), 10)] {
		fmt.Printf("%-56s %.2fx %s\n", outcome.Row, outcome.Ratio, outcome.Peer)
	}
	return nil
}
