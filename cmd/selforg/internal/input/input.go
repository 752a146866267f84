// Package input decodes the files, directories and standard input that a command is
// given into one stream of keys, in memory that does not grow with their length.
package input

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
)

// The limits on input. Each is far above real use, and keeps a wrong or damaged
// file from exhausting memory or time.
const (
	maxKeyLength    = 1 << 20   // bytes in a key, and in the line or row that holds it
	maxGoFileSize   = 64 << 20  // bytes in a Go file, which go/scanner needs whole
	maxArcRunLength = 1 << 20   // keys that one arc line stands for
	maxWindowSize   = 128 << 20 // bytes in a zstd window or an xz dictionary
)

// Options say how to read an input. They correspond to the command's flags, which
// package cli validates.
type Options struct {
	Format    string // a format's name, or "" to select it from the input
	Key       string // a column's name, a column's or field's number from 1, or a JSON member's path
	Match     string // a regular expression whose first group is the key
	Delimiter string // a CSV's separator, or "" to take it from the rows
	Header    bool   // the first row names the columns
	NoHeader  bool   // the first row is data

	// IsText makes words the format of every file but Go source, unless the
	// fields above select another.
	IsText bool

	Stdin    io.Reader // what the path "-" reads
	Progress Progress  // may be nil
}

// Progress displays a read. The stored bytes are written to it as they are read.
type Progress interface {
	io.Writer
	StartReading(totalBytes int64) // totalBytes is -1 if it is unknown
	Clear()
}

// GetFormat returns the format that the options select for every file, or nil.
func (o *Options) GetFormat() *Format {
	switch i := slices.IndexFunc(Formats, func(f *Format) bool { return strings.EqualFold(f.Name, o.Format) }); {
	case i >= 0:
		return Formats[i]
	case o.Format != "":
		return nil
	case o.Match != "":
		return matchFormat
	case o.Delimiter != "":
		return csvFormat
	}
	return nil
}

func (o *Options) describesColumns() bool { return o.Key != "" || o.Header || o.NoHeader }

// GetKeyNumber returns the number that Key gives, if it is one.
func (o *Options) GetKeyNumber() (number int, isNumber bool) {
	number, err := strconv.Atoi(o.Key)
	return number, err == nil
}

// getKeyName returns the name that Key gives, or "" if it is a number.
func (o *Options) getKeyName() string {
	if _, isNumber := o.GetKeyNumber(); isNumber {
		return ""
	}
	return strings.TrimSpace(o.Key)
}

// An Input is a sequence of files. It can be read once.
type Input struct {
	ctx     context.Context
	options Options
	sources []*source
	counts  Counts
}

// Counts says how much of an Input was used. A file or a line is either read or
// skipped. Blank lines, headers and markers are neither, except that the go and
// words formats count every line as read.
type Counts struct {
	FilesRead    int   `json:"files_read"`
	FilesSkipped int   `json:"files_skipped"`
	LinesRead    int64 `json:"lines_read"`
	LinesSkipped int64 `json:"lines_skipped"` // lines that hold no key
}

// Open lists the files that paths name, and selects their format. There must be at
// least one path: a file, a directory, or "-" for standard input. Cancelling ctx stops
// a read at its next chunk. The caller must close the Input.
func Open(ctx context.Context, paths []string, options Options) (*Input, error) {
	in := &Input{ctx: ctx, options: options}
	err := in.listSources(paths)
	if err == nil {
		err = in.selectFormats()
	}
	if err != nil {
		in.Close()
		return nil, err
	}
	return in, nil
}

// Format returns the name of the input's format, as --format spells it. Source code
// in Go and in other languages is "go+words".
func (in *Input) Format() string {
	first := in.sources[0].format
	if slices.ContainsFunc(in.sources, func(s *source) bool { return s.format != first }) {
		return goFormat.Name + "+" + wordsFormat.Name
	}
	return first.Name
}

// Counts returns the files and lines that have been read and skipped so far.
func (in *Input) Counts() Counts { return in.counts }

// ContainsFile reports whether the file that info describes is one of the input's.
func (in *Input) ContainsFile(info fs.FileInfo) bool {
	return slices.ContainsFunc(in.sources, func(s *source) bool { return os.SameFile(s.info, info) })
}

// ReadKeys streams the keys in batches of at most a few thousand, and returns the
// first error from yield as it is. An input with no keys is an error.
//
// A batch and its strings are never written again, so they may go to other
// goroutines. The strings share memory: clone those that are kept.
func (in *Input) ReadKeys(yield func(batch []string) error) error {
	out := &batcher{ctx: in.ctx, yield: yield}
	err := in.forEachFile(func(f *file) error { return f.format.read(f, out) })
	if err == nil {
		err = out.flush()
	}
	if err == nil && out.keyCount == 0 {
		return in.newNoKeysError()
	}
	return err
}

func (in *Input) newNoKeysError() error {
	location := in.sources[0].name
	if len(in.sources) > 1 {
		location = fmt.Sprintf("%d files", len(in.sources))
	} else if in.sources[0].isEmpty {
		return fmt.Errorf("%s: no keys: the input is empty", location)
	}
	if in.counts.LinesSkipped > 0 {
		return fmt.Errorf("%s: no keys in the %s format (lines skipped: %d); check --format, --key and --match", location, in.Format(), in.counts.LinesSkipped)
	}
	return fmt.Errorf("%s: no keys in the %s format", location, in.Format())
}

// forEachFile passes the files to read in order, with one open at a time.
func (in *Input) forEachFile(read func(*file) error) error {
	if progress := in.options.Progress; progress != nil {
		progress.StartReading(in.sumStoredSizes())
		defer progress.Clear()
	}
	for _, s := range in.sources {
		f, err := in.openSource(s)
		if err == nil && !s.isEmpty {
			err = read(f)
		}
		s.close()
		if err != nil {
			return err
		}
		in.counts.FilesRead++
	}
	return nil
}

// sumStoredSizes returns -1 if a source is a stream.
func (in *Input) sumStoredSizes() (total int64) {
	for _, s := range in.sources {
		if !s.isRegular {
			return -1
		}
		total += s.info.Size()
	}
	return total
}

// Close releases the files that are still open. It leaves standard input open.
func (in *Input) Close() {
	for _, s := range in.sources {
		s.close()
	}
}
