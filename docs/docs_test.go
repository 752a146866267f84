// Package docs_test checks the code, the commands and the links in the manual.
package docs_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func readFile(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// forEachPage runs check on the README and on each page of the manual.
func forEachPage(t *testing.T, check func(t *testing.T, path, text string)) {
	pages, err := filepath.Glob("*.md")
	require.NoError(t, err)
	for _, path := range append(pages, "../README.md") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			check(t, path, readFile(t, path))
		})
	}
}

func extractBlocks(text, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

func normalizeWhitespace(code string) string { return strings.Join(strings.Fields(code), " ") }

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("builds programs")
	}
}

// A Go block is a whole program, or an excerpt of code that the tests compile.
func TestGoBlocks(t *testing.T) {
	skipIfShort(t)
	var sources strings.Builder
	require.NoError(t, filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".go" {
			sources.WriteString(normalizeWhitespace(readFile(t, path)))
		}
		return err
	}))
	forEachPage(t, func(t *testing.T, _, text string) {
		for _, code := range extractBlocks(text, "go") {
			if !strings.HasPrefix(code, "package main") {
				if !strings.Contains(sources.String(), normalizeWhitespace(code)) {
					t.Errorf("no Go file contains this excerpt:\n%s", code)
				}
				continue
			}
			path := filepath.Join(t.TempDir(), "main.go")
			require.NoError(t, os.WriteFile(path, []byte(code), 0o600))
			output, err := exec.Command("go", "run", path).CombinedOutput()
			require.NoError(t, err, "%s", output)
		}
	})
}

// A console block contains commands after "$ ", each followed by its output. A line
// "..." in the output matches any number of lines.
func TestConsoleBlocks(t *testing.T) {
	skipIfShort(t)
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("needs bash")
	}
	binaryDirectory := t.TempDir()
	output, err := exec.Command("go", "build", "-o", binaryDirectory, "../cmd/selforg", "../examples/lisp").CombinedOutput()
	require.NoError(t, err, "%s", output)
	forEachPage(t, func(t *testing.T, _, text string) {
		workingDirectory := t.TempDir()
		for _, block := range extractBlocks(text, "console") {
			for _, transcript := range strings.Split("\n"+block, "\n$ ")[1:] {
				line, expected, _ := strings.Cut(transcript, "\n")
				command := exec.Command("bash", "-c", line)
				command.Dir, command.Env = workingDirectory, append(os.Environ(), "PATH="+binaryDirectory+string(os.PathListSeparator)+os.Getenv("PATH"))
				actual, err := command.CombinedOutput()
				if !strings.HasPrefix(expected, "selforg: ") { // the page shows an error
					require.NoError(t, err, "%s\n%s", line, actual)
				}
				assert.Regexp(t, buildOutputPattern(expected), strings.TrimRight(string(actual), "\n")+"\n", line)
			}
		}
	})
}

func buildOutputPattern(expected string) string {
	pattern := "^"
	for line := range strings.SplitSeq(strings.TrimRight(expected, "\n"), "\n") {
		if line == "..." {
			pattern += `(.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line) + `\n`
		}
	}
	return pattern + "$"
}

func TestLinks(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):# ]+)(#[^)]*)?\)`)
	code := regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	forEachPage(t, func(t *testing.T, path, text string) {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(path), match[1]))
			assert.NoError(t, err)
		}
	})
}
