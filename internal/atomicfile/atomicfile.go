// Package atomicfile replaces a file completely or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives the file at path what write produces. The bytes go to a temporary
// file beside it, which is synced and then renamed, so a failure leaves an existing
// file as it was. An existing file keeps its permissions, a read-only one is an
// error, and a symbolic link is followed. A stream (see [IsStream]) is written
// directly. The writer that write gets is buffered.
func Write(path string, write func(io.Writer) error) error {
	if IsStream(path) {
		return writeStream(path, write)
	}
	if err := CheckWritable(path); err != nil {
		return err
	}
	target, err := ResolveLinks(path)
	if err != nil {
		return err
	}
	return replaceFile(target, write)
}

// IsStream reports whether path cannot be replaced: it is a pipe or a device, names
// an open descriptor, as /dev/fd/3 does, or is where standard output or error goes.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	target, _ := ResolveLinks(path) // Stat has followed the same links
	return !info.Mode().IsRegular() || isDescriptorPath(target) || findStandardStream(info) != nil
}

// CheckWritable returns an error if [Write] would refuse path because the file is
// read-only or its directory is missing.
func CheckWritable(path string) error {
	if IsStream(path) {
		return nil
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return &fs.PathError{Op: "write", Path: path, Err: err}
		}
		return nil
	} else if err != nil {
		return err
	}
	// A rename ignores the file's permissions, and so does opening it as root.
	if info.Mode().Perm()&0o222 == 0 {
		return &fs.PathError{Op: "write", Path: path, Err: readOnlyError{}}
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}

type readOnlyError struct{}

func (readOnlyError) Error() string { return "the file is read-only" }
func (readOnlyError) Unwrap() error { return fs.ErrPermission }

// ResolveLinks returns the name at the end of a chain of symbolic links, or the first
// that names a descriptor. Unlike filepath.EvalSymlinks, it allows that name not to exist.
func ResolveLinks(path string) (string, error) {
	const maxLinkCount = 255
	for range maxLinkCount {
		if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 || isDescriptorPath(path) {
			return path, nil //nolint:nilerr // creating the file reports whatever is wrong with the path
		}
		link, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(link) {
			// Join would cancel a ".." against a directory that is itself a link.
			directory, _ := filepath.Split(path)
			link = directory + link
		}
		path = link
	}
	return "", &fs.PathError{Op: "write", Path: path, Err: errors.New("too many links")}
}

func replaceFile(target string, write func(io.Writer) error) (err error) {
	directory, _ := filepath.Split(target)
	temporary := directory + ".selforg-" + rand.Text() + ".tmp"
	defer func() {
		_ = os.Remove(temporary) // after the rename there is nothing to remove
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == temporary {
			pathErr.Path = target
		}
	}()
	old, _ := os.Stat(target) // nil for a new file
	if err := createFile(temporary, old, write); err != nil {
		return err
	}
	return os.Rename(temporary, target)
}

// createFile gives the new file the permissions of old, if that is not nil.
func createFile(path string, old fs.FileInfo, write func(io.Writer) error) (err error) {
	permissions := fs.FileMode(0o666)
	if old != nil {
		permissions = old.Mode().Perm()
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return err
	}
	defer closeFile(file, &err)
	if old != nil {
		// The umask may have cleared some bits.
		if err := file.Chmod(permissions); err != nil {
			return err
		}
	}
	if err := writeBuffered(file, write); err != nil {
		return err
	}
	return file.Sync()
}

func writeBuffered(file io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriter(file)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// closeFile stores the error of Close in *err, unless that has one already.
func closeFile(file io.Closer, err *error) {
	if closeErr := file.Close(); *err == nil {
		*err = closeErr
	}
}
