package input

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"
	"github.com/ulikunitz/xz"
)

// A readResult is what reading an input gave.
type readResult struct {
	Counts
	format string
	keys   []string
}

func (r readResult) joinKeys() string { return strings.Join(r.keys, "|") }

func readPaths(t testing.TB, options Options, paths ...string) (result readResult, _ error) {
	t.Helper()
	in, err := Open(t.Context(), paths, options)
	if err != nil {
		return result, err
	}
	defer in.Close()
	err = in.ReadKeys(func(batch []string) error {
		result.keys = append(result.keys, batch...)
		return nil
	})
	result.format, result.Counts = in.Format(), in.Counts()
	return result, err
}

// readContent reads content from a file with that name, or from standard input for "-".
func readContent(t testing.TB, options Options, name, content string) (readResult, error) {
	t.Helper()
	if name == stdinPath {
		options.Stdin = strings.NewReader(content)
		return readPaths(t, options, name)
	}
	return readPaths(t, options, filepath.Join(writeDirectory(t, map[string]string{name: content}), name))
}

func writeDirectory(t testing.TB, files map[string]string) string {
	t.Helper()
	directory := t.TempDir()
	for name, content := range files {
		path := filepath.Join(directory, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return directory
}

var compressors = map[string]func(io.Writer) (io.WriteCloser, error){
	".gz": func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
	".zst": func(w io.Writer) (io.WriteCloser, error) {
		return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<16))
	},
	".xz": func(w io.Writer) (io.WriteCloser, error) {
		return xz.WriterConfig{DictCap: 4096, BlockSize: 1000}.NewWriter(w)
	},
}

func compressContent(t testing.TB, extension, content string) string {
	t.Helper()
	var compressed bytes.Buffer
	w, err := compressors[extension](&compressed)
	require.NoError(t, err)
	_, err = io.WriteString(w, content)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return compressed.String()
}

// An infiniteReader repeats its text without end.
type infiniteReader string

func (r infiniteReader) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(r), max(1, len(p)/len(r)))), nil
}
