package atomicfile

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// writeStream writes after what the stream has received so far.
func writeStream(path string, write func(io.Writer) error) (err error) {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	// A second descriptor would have its own offset, and the two would overwrite each other.
	if stream := findStandardStream(info); stream != nil {
		return writeBuffered(stream, write)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer closeFile(file, &err)
	return writeBuffered(file, write)
}

// findStandardStream returns standard output or error if info describes its file.
func findStandardStream(info fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if streamInfo, err := stream.Stat(); err == nil && os.SameFile(info, streamInfo) {
			return stream
		}
	}
	return nil
}

// isDescriptorPath reports whether path is an entry of /dev/fd or of /proc/PID/fd.
func isDescriptorPath(path string) bool {
	directory, err := filepath.Abs(filepath.Dir(path))
	if err == nil {
		directory, err = filepath.EvalSymlinks(directory)
	}
	return err == nil && (directory == "/dev/fd" || strings.HasPrefix(directory, "/proc/") && filepath.Base(directory) == "fd")
}
