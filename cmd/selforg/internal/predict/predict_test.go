package predict_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
	"github.com/selforg-go/selforg/cmd/selforg/internal/predict"
)

func runCommand(t *testing.T, input string, args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = cli.Run(t.Context(), predict.Command(), args, cli.Streams{In: strings.NewReader(input), Out: &out, Err: &errs})
	return status, out.String(), errs.String()
}

// getOutput runs a command line, with any extra arguments that hold spaces.
func getOutput(t *testing.T, input, line string, extra ...string) string {
	t.Helper()
	status, stdout, stderr := runCommand(t, input, append(strings.Fields(line), extra...)...)
	require.Equal(t, cli.StatusOK, status, stderr)
	return stdout
}

func writeFile(t *testing.T, path, text string) {
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

func readFile(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// trainSampleModel changes to an empty directory and trains the model m there.
func trainSampleModel(t *testing.T) {
	t.Chdir(t.TempDir())
	assert.Equal(t, "m: words read 9, vocabulary 4, contexts 10\n", getOutput(t, "the bus at, the bus on.\nthe bus at", "train -m m -"))
}

func TestNextBacksOff(t *testing.T) {
	trainSampleModel(t)
	const expected = "" +
		"word  probability  after\n" +
		"at    0.6667       the bus\n" +
		"on    0.3333       the bus\n" +
		"the   0.3333       (anything)\n"
	assert.Equal(t, expected, getOutput(t, "", "next -m m -n 3 the bus"))
	assert.Equal(t, expected, getOutput(t, "", "next -m m -n 3", "Take the bus,", "", "..."))
	assert.JSONEq(t, `[{"word": "bus", "probability": 1, "context": 1}]`, getOutput(t, "", "next -m m --json --prefix b the"))
	assert.JSONEq(t, `[]`, getOutput(t, "", "next -m m --json --prefix z"))
}

func TestUpdates(t *testing.T) {
	trainSampleModel(t)
	getOutput(t, "the bus on the bus on", "train -m m --update -")
	assert.Contains(t, getOutput(t, "", "next -m m the bus"), "on    0.6000       the bus\nat    0.4000")
	getOutput(t, "the bus at", "train -m m --update --exact -")
	assert.JSONEq(t, `[{"word": "at", "probability": 1, "context": 2}]`, getOutput(t, "", "next -m m --json --prefix a the bus"))
	assert.NotContains(t, getOutput(t, "", "next -m m the bus"), "on ")
}

func TestEvalScoresStaticBesideAdaptive(t *testing.T) {
	trainSampleModel(t)
	before := readFile(t, "m")
	const text = "the bus on x y x y x"
	assert.Equal(t, ""+
		"model     words  top-1  top-5\n"+
		"static    8      25.0%  37.5%\n"+
		"adaptive  8      50.0%  75.0%\n", getOutput(t, text, "eval -m m -"))
	assert.JSONEq(t, `{"words": 8, "files_read": 1, "files_skipped": 0, "lines_read": 1, "lines_skipped": 0,
		"static":   {"top1_hits": 2, "top5_hits": 3, "top1": 0.25, "top5": 0.375},
		"adaptive": {"top1_hits": 4, "top5_hits": 6, "top1": 0.5, "top5": 0.75}}`, getOutput(t, text, "eval -m m --json -"))
	assert.Equal(t, before, readFile(t, "m"))
}

func TestGoSourceIsReadAsIdentifiers(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "a.go", "package p // not these\nvar x = y")
	for _, path := range []string{"a.go", "."} {
		assert.Contains(t, getOutput(t, "", "train -m m", path), "words read 3,")
	}
	assert.Contains(t, getOutput(t, "", "train -m m --format words a.go"), "words read 7,")
}

func TestWholeLinesAsWordsAreEscaped(t *testing.T) {
	t.Chdir(t.TempDir())
	getOutput(t, "git add\n\x1b[2Jgit\tpush\n", "train -m m --format keys -")
	assert.Contains(t, getOutput(t, "", "next -m m", "git add"), `\x1b[2Jgit\tpush  1.0000       git add`)
}

func TestFailuresAreOneLineAndLoseNothing(t *testing.T) {
	trainSampleModel(t)
	model := readFile(t, "m")
	writeFile(t, "cut", model[:len(model)-1])
	writeFile(t, "notes.txt", "my notes")
	for _, c := range []struct {
		line     string
		status   int
		expected string
	}{
		{"", cli.StatusBadUsage, "train, next or eval"},
		{"guess", cli.StatusBadUsage, "unknown command"},
		{"train notes.txt", cli.StatusBadUsage, "model"},
		{"train -m - notes.txt", cli.StatusBadUsage, "name of a file"},
		{"train -m m", cli.StatusBadUsage, "no text"},
		{"train -m m --exact notes.txt", cli.StatusBadUsage, "add --update"},
		{"train -m m --format pdf notes.txt", cli.StatusBadUsage, "unknown format"},
		{"next -m m -n 0", cli.StatusBadUsage, "1 or more"},
		{"train -m m notes.txt absent.txt", cli.StatusBadInput, "absent.txt"},
		{"train -m m -", cli.StatusBadInput, "empty"},
		{"train -m notes.txt notes.txt", cli.StatusBadInput, "not overwritten"},
		{"train -m cut --update notes.txt", cli.StatusBadInput, "cut: the model file is damaged"},
		{"eval -m absent notes.txt", cli.StatusBadInput, "make a model with selforg predict train"},
		{"next -m notes.txt", cli.StatusBadInput, "notes.txt: not a selforg model file"},
	} {
		status, stdout, stderr := runCommand(t, "", strings.Fields(c.line)...)
		assert.Equal(t, c.status, status, c.line)
		assert.Contains(t, stderr, c.expected, c.line)
		assert.Equal(t, 1, strings.Count(stderr, "\n"), c.line)
		assert.Empty(t, stdout, c.line)
	}
	assert.Equal(t, model, readFile(t, "m"))
	assert.Equal(t, "my notes", readFile(t, "notes.txt"))
}

func TestAccentsMatchHoweverTheyAreComposed(t *testing.T) {
	t.Chdir(t.TempDir())
	assert.Contains(t, getOutput(t, "caf\u00e9 cafe\u0301", "train -m m -"), "vocabulary 1,")
	assert.JSONEq(t, `[{"word": "caf\u00e9", "probability": 1, "context": 1}]`, getOutput(t, "", "next -m m --json --prefix cafe\u0301 cafe\u0301"))
}

func TestConcurrentUpdatesAreAllKept(t *testing.T) {
	trainSampleModel(t)
	var group sync.WaitGroup
	for i := range 6 {
		group.Go(func() {
			status, _, stderr := runCommand(t, strings.Repeat(fmt.Sprintf("word%d ", i), 1000), "train", "-m", "m", "--update", "-")
			assert.Equal(t, cli.StatusOK, status, stderr)
		})
	}
	group.Wait()
	assert.Equal(t, 6, strings.Count(getOutput(t, "", "next -m m -n 10 --prefix word"), "\nword"))
}

func TestReadOnlyModelIsNotReplaced(t *testing.T) {
	trainSampleModel(t)
	require.NoError(t, os.Chmod("m", 0o400))
	status, _, stderr := runCommand(t, "text", "train", "-m", "m", "-")
	assert.Equal(t, cli.StatusBadInput, status)
	assert.Contains(t, stderr, "read-only")
}

func TestSkippedLinesAreReported(t *testing.T) {
	t.Chdir(t.TempDir())
	_, stdout, stderr := runCommand(t, "{\"url\": \"/a\"}\n{}\n", "train", "-m", "m", "--key", "url", "-")
	assert.Contains(t, stdout, "words read 1,")
	assert.Equal(t, "selforg: files: 1 read, 0 skipped; lines: 1 read, 1 skipped\n", stderr)
}
