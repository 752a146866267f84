package main

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
)

// runMainVariable, in the environment, makes the test binary act as selforg.
const runMainVariable = "SELFORG_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(runMainVariable) != "" {
		main()
	}
	m.Run()
}

func runSelforg(t *testing.T, stdin, args string) (status int, output string) {
	t.Helper()
	var out strings.Builder
	status = cli.Run(t.Context(), newRoot(), strings.Fields(args), cli.Streams{In: strings.NewReader(stdin), Out: &out, Err: &out})
	return status, out.String()
}

func TestRoot(t *testing.T) {
	for _, test := range []struct {
		args   string
		status int
		output string
	}{
		{"", cli.StatusOK, "Available Commands"},
		{"--version", cli.StatusOK, runtime.Version()},
		{"completion bash", cli.StatusOK, "__start_selforg"},
		{"completion", cli.StatusOK, "powershell"},
		{"completion bsh", cli.StatusBadUsage, `unknown command "bsh"`},
		{"replay --rules optimum -", cli.StatusBadUsage, "auto, optimal"},
		{"__complete replay --rules tr", cli.StatusOK, "transpose\n"},
		{"__complete replay --format l", cli.StatusOK, "lirs\tone integer per line\n"},
		{"replay --format fields -", cli.StatusBadUsage, "needs --key N"},
		{`replay --delimiter \t -`, cli.StatusBadInput, "the input is empty"},
		{"repaly", cli.StatusBadUsage, "Did you mean this? replay"},
		{"help repaly", cli.StatusBadUsage, "Did you mean this? replay"},
		{"help predict next", cli.StatusOK, "selforg predict next"},
		{"help", cli.StatusOK, "Available Commands"},
		{"replay --rule mtf", cli.StatusBadUsage, "unknown flag: --rule"},
	} {
		status, output := runSelforg(t, "", test.args)
		assert.Equal(t, test.status, status, test.args)
		assert.Contains(t, output, test.output)
	}
}

func TestEveryCommandHasExamples(t *testing.T) {
	for _, name := range []string{"replay", "analyze", "gen", "reproduce", "predict"} {
		_, output := runSelforg(t, "", name+" --help")
		assert.Contains(t, output, "Examples:", name)
		assert.Contains(t, output, "selforg "+name)
	}
}

func TestGeneratedKeysReplay(t *testing.T) {
	_, keys := runSelforg(t, "", "gen -n 1500")
	status, output := runSelforg(t, keys, "replay -")
	assert.Equal(t, cli.StatusOK, status)
	assert.Contains(t, output, "accesses       1,500\n")
}
