package gen

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt/simon"
	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
)

func runCommand(ctx context.Context, out io.Writer, args string) (status int, stderr string) {
	var errs strings.Builder
	status = cli.Run(ctx, Command(), strings.Fields(args), cli.Streams{Out: out, Err: &errs})
	return status, errs.String()
}

func getOutput(t *testing.T, args string) string {
	t.Helper()
	var out strings.Builder
	status, stderr := runCommand(t.Context(), &out, args)
	require.Equal(t, cli.StatusOK, status, stderr)
	return out.String()
}

func TestFlagsReachTheModels(t *testing.T) {
	const n = 10_000
	formatKeys := func(source simon.Source, err error) string {
		require.NoError(t, err)
		var text strings.Builder
		for key := range simon.Take(source, n) {
			fmt.Fprintln(&text, key)
		}
		return text.String()
	}
	zipf := simon.Zipf{Keys: 50, Exponent: 2, Shift: 3}
	const zipfFlags = " --keys 50 --exponent 2 --shift 3 --seed 5"
	for args, expected := range map[string]string{
		"": formatKeys(simon.New(simon.Options{Alpha: 0.1})),
		"--alpha case2 --locality --start 9 --seed 5":            formatKeys(simon.New(simon.Options{Rate: simon.Case2, Locality: true, Start: 9, Seed: 5})),
		"--model zipf" + zipfFlags:                               formatKeys(simon.NewUrn(zipf, 5)),
		"--model markov --successors 2 --follow 0.5" + zipfFlags: formatKeys(simon.NewMarkov(simon.MarkovOptions{Zipf: zipf, Successors: 2, Follow: 0.5, Seed: 5})),
	} {
		assert.Equal(t, expected, getOutput(t, args), args)
		assert.NotEqual(t, expected, getOutput(t, args+" --seed 6"), args)
	}
}

func TestTracesAreTheSameOnEveryMachine(t *testing.T) {
	for args, expected := range map[string]string{
		"-n 0":                         "",
		"-n 5 --alpha 1":               "0 1 2 3 4",
		"-n 12 --alpha 0.3":            "0 1 2 3 0 0 0 0 4 5 2 0",
		"-n 12 --alpha 0.3 --locality": "0 1 2 3 3 3 3 3 4 5 5 3",
		"-n 12 --model zipf":           "134 0 82 316 106 36 1 397 0 130 127 19",
		"-n 12 --model markov":         "82 655 110 257 849 7 0 3 125 14 416 3",
	} {
		assert.Equal(t, expected, strings.Join(strings.Fields(getOutput(t, args)), " "), args)
	}
}

func TestBadUsageSaysWhatIsAllowed(t *testing.T) {
	for args, expected := range map[string]string{
		"--alpha 1.5":               `alpha must be a number from 0 to 1, or case1, case2 or case3, not "1.5"`,
		"--alpha NaN":               "from 0 to 1",
		"--model urn":               "the models are simon, zipf, markov",
		"--model zipf --locality":   "--locality is for --model simon; zipf takes --keys, --exponent, --shift",
		"--keys 10":                 "--keys is for --model zipf",
		"--model zipf --keys 0":     "keys must be an integer from 1 to",
		"--model markov --follow 2": "follow must be a number from 0 to 1",
		"--start 0":                 "start must be an integer from 1 to",
		"-n -1":                     "-n must be 0 or more",
		"-n 5000000000":             "-n must be at most 1073741824",
		"extra":                     "unknown command",
	} {
		var out strings.Builder
		status, stderr := runCommand(t.Context(), &out, args)
		assert.Equal(t, cli.StatusBadUsage, status, args)
		assert.Contains(t, stderr, expected)
		assert.Empty(t, out.String())
	}
}

func TestStopsWhenInterruptedOrUnread(t *testing.T) {
	const infiniteRun = "--model zipf -n 1000000000000"
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	status, _ := runCommand(ctx, io.Discard, infiniteRun)
	assert.Equal(t, cli.StatusInterrupted, status)

	reader, writer := io.Pipe()
	require.NoError(t, reader.Close())
	status, stderr := runCommand(t.Context(), writer, infiniteRun)
	assert.Equal(t, cli.StatusBadInput, status)
	assert.Contains(t, stderr, "closed pipe")
}
