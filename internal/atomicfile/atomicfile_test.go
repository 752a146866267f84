//go:build unix

package atomicfile_test

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/internal/atomicfile"
)

func writeNew(w io.Writer) error {
	_, err := io.WriteString(w, "new")
	return err
}

func createOldFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o600))
	return path
}

// assertOnlyFile checks a file's text, and that no temporary file is left beside it.
func assertOnlyFile(t *testing.T, path, expected string) {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, expected, string(text))
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestReplacingKeepsPermissions(t *testing.T) {
	for _, permissions := range []fs.FileMode{0o600, 0o666} {
		path := createOldFile(t)
		require.NoError(t, os.Chmod(path, permissions))
		require.NoError(t, atomicfile.Write(path, writeNew))
		assertOnlyFile(t, path, "new")
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, permissions, info.Mode())
	}
}

func TestFailureLeavesTheOldFile(t *testing.T) {
	path := createOldFile(t)
	err := atomicfile.Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<16))
		return io.ErrUnexpectedEOF
	})
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	assert.Panics(t, func() { _ = atomicfile.Write(path, func(io.Writer) error { panic("stop") }) })
	assertOnlyFile(t, path, "old")
}

func TestLinkIsFollowed(t *testing.T) {
	for _, target := range []string{createOldFile(t), filepath.Join(t.TempDir(), "absent")} {
		link := filepath.Join(t.TempDir(), "link")
		relative, err := filepath.Rel(filepath.Dir(link), target)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(relative, link))
		require.NoError(t, atomicfile.Write(link, writeNew))
		assertOnlyFile(t, target, "new")
	}
}

func TestPipeIsWrittenDirectly(t *testing.T) {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, atomicfile.Write(fmt.Sprint("/dev/fd/", writer.Fd()), writeNew))
	require.NoError(t, writer.Close())
	text, err := io.ReadAll(reader)
	require.NoError(t, err)
	assert.Equal(t, "new", string(text))
}

func TestErrorNamesTheTarget(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "file")
	err := atomicfile.Write(path, writeNew)
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorContains(t, err, path)
}

func TestReadOnlyFileIsNotReplaced(t *testing.T) {
	path := createOldFile(t)
	require.NoError(t, os.Chmod(path, 0o444))
	require.ErrorIs(t, atomicfile.Write(path, writeNew), fs.ErrPermission)
	assertOnlyFile(t, path, "old")
}

func TestFileOnADescriptorIsAppendedTo(t *testing.T) {
	path := createOldFile(t)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	require.NoError(t, err)
	link := filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(fmt.Sprint("/dev/fd/", file.Fd()), link))
	require.NoError(t, atomicfile.Write(link, writeNew))
	require.NoError(t, file.Close())
	assertOnlyFile(t, path, "oldnew")
}
