package input

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table/trace"
)

func TestDirectories(t *testing.T) {
	for _, c := range []struct {
		files        map[string]string
		options      Options
		format, keys string
		filesSkipped int
	}{
		{map[string]string{"b.go": "b", "a/z.go": "z \x00 {", "a.go": "a", "._a.go": "no", "README.md": "no"}, Options{}, "go", "z|a|b", 2},
		{map[string]string{"a.py": "a b", "a.pyc": "\x00", "b.json": "no", ".venv/c.py": "no"}, Options{}, "words", "a|b", 3},
		{map[string]string{"a.py": "a b", "b.py": "c", "tool.go": "package d"}, Options{}, "go+words", "a|b|c|d", 0},
		{map[string]string{"a.py": "a b", "b.py": "c", "tool.go": "package d"}, Options{IsText: true}, "go+words", "a|b|c|d", 0},
		{map[string]string{"go.mod": "module m", "a.py": "a b", "b.py": "c", "tool.go": "package d"}, Options{}, "go+words", "a|b|c|d", 1},
		{map[string]string{"go.mod": "module m", "a.go": "package a", "b.s": "no", "c.sh": "no"}, Options{}, "go", "a", 3},
		{map[string]string{"a.go": "func a", "b.png": "\x00no", "c": "c"}, Options{Format: "words"}, "words", "func|a|c", 1},
		{map[string]string{"1.txt": "a", "2.txt": "", "3.txt": "b", ".DS_Store": "\x00"}, Options{}, "keys", "a|b", 1},
		{map[string]string{"1.txt": "a b", "2.txt": "c", "3.png": "\x00"}, Options{IsText: true}, "words", "a|b|c", 1},
	} {
		result, err := readPaths(t, c.options, writeDirectory(t, c.files))
		require.NoError(t, err)
		assert.Equal(t, c.format, result.format)
		assert.Equal(t, c.keys, result.joinKeys())
		assert.Equal(t, []int{len(c.files) - c.filesSkipped, c.filesSkipped}, []int{result.FilesRead, result.FilesSkipped}, c.files)
	}
}

func TestDirectoriesThatCannotBeRead(t *testing.T) {
	_, err := readPaths(t, Options{}, writeDirectory(t, map[string]string{"README.md": "a", "a.txt": "b"}))
	require.ErrorContains(t, err, "README.md has the format words, but")
	_, err = readPaths(t, Options{}, writeDirectory(t, map[string]string{"1.keys": "a", "2.keys": "b", "tool.go": "c"}))
	require.ErrorContains(t, err, "tool.go has go")
	_, err = readPaths(t, Options{Format: "go"}, writeDirectory(t, map[string]string{"a.c": "a"}))
	require.ErrorContains(t, err, "no Go files")
	_, err = readPaths(t, Options{}, t.TempDir())
	require.ErrorContains(t, err, "the directory has no files")
	_, err = readPaths(t, Options{}, filepath.Join(t.TempDir(), "missing"))
	require.ErrorIs(t, err, os.ErrNotExist)
}

func TestBrokenLinksInALinkedDirectoryAreSkipped(t *testing.T) {
	directory, link := writeDirectory(t, map[string]string{"a.go": "a\nb"}), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(directory, link); err != nil {
		t.Skip(err)
	}
	for name, target := range map[string]string{"dangling.go": "missing", "loop.go": "loop.go", "through.go": "a.go/b", "parent": "."} {
		require.NoError(t, os.Symlink(target, filepath.Join(directory, name)))
	}
	result, err := readPaths(t, Options{}, link)
	require.NoError(t, err)
	assert.Equal(t, Counts{FilesRead: 1, FilesSkipped: 4, LinesRead: 2}, result.Counts)
}

func TestEachFileHasItsOwnHeaderAndLastLine(t *testing.T) {
	directory := writeDirectory(t, map[string]string{"a.csv": "key,n\na,1"})
	result, err := readPaths(t, Options{Key: "key", Stdin: strings.NewReader("n;key\n1;b")}, directory, "-", directory)
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "b", "a"}, result.keys)
}

func TestEvents(t *testing.T) {
	in, err := Open(t.Context(), []string{"-"}, Options{Stdin: strings.NewReader(trace.Header + "\nenter\n\nuse\ta\n")})
	require.NoError(t, err)
	var events []trace.Event
	collect := func(e trace.Event, file string) error {
		assert.Equal(t, "standard input", file)
		events = append(events, e)
		return nil
	}
	require.NoError(t, in.ReadEvents(collect))
	assert.Equal(t, []trace.Event{{Op: trace.Enter, Line: 2}, {Op: trace.Use, Key: "a", Line: 4}}, events)
	in.Close()
}

func TestBatchesAreNeverWrittenAgain(t *testing.T) {
	in, err := Open(t.Context(), []string{"-"}, Options{Format: "arc", Stdin: strings.NewReader("100000 50000 0 0\n")})
	require.NoError(t, err)
	var batches [][]string
	var copies []string
	require.NoError(t, in.ReadKeys(func(batch []string) error {
		batches, copies = append(batches, batch), append(copies, strings.Join(batch, " "))
		return nil
	}))
	require.Greater(t, len(batches), 10)
	for i, batch := range batches {
		assert.Equal(t, copies[i], strings.Join(batch, " "))
	}
}

func TestNoAllocationForEachKey(t *testing.T) {
	const lines = 50_000
	for format, line := range map[string]string{
		"keys": "12345\r\n", "words": "abc de\n", "csv": "12345\n", "arc": "100 2 0 0\n", "lirs": "12345\n",
		"clf": "h - - [t] \"GET /a HTTP/1.1\" 200 1\n", "int64": "\x00\x01\x02\x03\x04\x05\x06\x07",
		"twitter": "0,ab,2,1,1,get,0\n", "cache2k": "\x00\x01\x02\x03", "oracleGeneral": "time12345678" + zeroPadding,
	} {
		content := strings.Repeat(line, lines)
		allocations := testing.AllocsPerRun(1, func() {
			_, err := readContent(t, Options{Format: format}, "-", content)
			require.NoError(t, err)
		})
		assert.Less(t, allocations, float64(lines/100), format)
	}
}

func TestYieldErrorStopsTheRead(t *testing.T) {
	in, err := Open(t.Context(), []string{"-"}, Options{Stdin: infiniteReader("a\n")})
	require.NoError(t, err)
	errStop := errors.New("errStop")
	assert.Same(t, errStop, in.ReadKeys(func([]string) error { return errStop }))
	in.Close()
}

func TestCancellingStopsTheRead(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	in, err := Open(ctx, []string{"-"}, Options{Stdin: infiniteReader("a\n")})
	require.NoError(t, err)
	cancel()
	require.ErrorIs(t, in.ReadKeys(func([]string) error { return nil }), context.Canceled)
}
