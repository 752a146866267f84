// Selforg studies traces of keys with self-organizing lists and tables. Run
// `selforg help` for its commands.
package main

import (
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/selforg-go/selforg/cmd/selforg/internal/analyze"
	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
	"github.com/selforg-go/selforg/cmd/selforg/internal/gen"
	"github.com/selforg-go/selforg/cmd/selforg/internal/predict"
	"github.com/selforg-go/selforg/cmd/selforg/internal/replay"
	"github.com/selforg-go/selforg/cmd/selforg/internal/reproduce"
)

func main() { os.Exit(cli.RunProcess(newRoot())) }

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "selforg",
		Short: "Study traces of keys with self-organizing lists and tables",
		Long: `Selforg finds the reordering rule, the load and the cache size that suit a trace
of keys, by running it through the library's own hash table.

Results go to standard output; progress and errors go to standard error. The exit
status is 0, 1 for bad input, 2 for bad usage, or 130 after Ctrl-C.`,
		Example: `  selforg replay --time "$(go env GOROOT)/src/go/types"
  selforg gen -n 100000 | selforg analyze -`,
		Version: getVersion(),
	}
	root.AddCommand(replay.Command(), analyze.Command(), gen.Command(), reproduce.Command(), predict.Command())
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"}) // it has just been added
	help.Args = checkHelpTopic
	return root
}

// checkHelpTopic makes help on an unknown command bad usage, where cobra would exit 0.
func checkHelpTopic(help *cobra.Command, topic []string) error {
	_, _, err := help.Root().Find(topic)
	return err
}

// getVersion returns what the go command stamped: a tag, a commit or "(devel)".
func getVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "(unknown)"
	}
	return info.Main.Version + " " + info.GoVersion
}
