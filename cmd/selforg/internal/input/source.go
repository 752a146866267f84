package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const stdinPath = "-"

// A source is a file of the input, open or not.
type source struct {
	path      string
	name      string      // for messages
	info      fs.FileInfo // nil for standard input that is not a file
	isRegular bool        // it can be opened again
	isEmpty   bool        // it was opened and had no content
	format    *Format
	file      *file // nil unless open
}

func newSource(path string, info fs.FileInfo) *source {
	return &source{path: path, name: path, info: info, isRegular: info.Mode().IsRegular()}
}

// A file is an open source.
type file struct {
	*source
	options          *Options
	counts           *Counts
	stored           io.Closer
	content          *bufio.Reader // decompressed
	sample           string        // the first chunkSize bytes of content, decoded as text
	isSampleComplete bool          // sample is all of content
	lineNumber       int64
}

// openSource returns the file of s, which it opens if necessary.
func (in *Input) openSource(s *source) (*file, error) {
	if s.file != nil {
		return s.file, nil
	}
	stored, err := io.NopCloser(in.options.Stdin), in.ctx.Err()
	if err == nil && s.path != stdinPath {
		stored, err = os.Open(s.path)
	}
	if err != nil {
		return nil, wrapFileError(s.name, err)
	}
	f := &file{source: s, options: &in.options, counts: &in.counts, stored: stored}
	s.file = f
	var reader io.Reader = stored
	if in.options.Progress != nil {
		reader = io.TeeReader(stored, in.options.Progress)
	}
	reader, compression, err := decompress(s.name, reader)
	if err != nil {
		return nil, wrapFileError(s.name, compression.describeError(err))
	}
	f.content = bufio.NewReaderSize(contentReader{s.name, reader, compression}, chunkSize)
	start, err := f.content.Peek(chunkSize)
	if f.isSampleComplete = errors.Is(err, io.EOF); err != nil && !f.isSampleComplete {
		return nil, err
	}
	s.isEmpty = len(start) == 0
	f.sample, _, err = transform.String(newTextDecoder(), string(start))
	return f, err
}

func (s *source) close() {
	if s.file != nil {
		_ = s.file.stored.Close() // it was only read
		s.file = nil
	}
}

// A contentReader adds the file's name, and the remedy for a decompressor's error, to errors.
type contentReader struct {
	name        string
	reader      io.Reader
	compression *compression // nil if there is none
}

func (c contentReader) Read(p []byte) (int, error) {
	n, err := c.reader.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a truncation
		err = wrapFileError(c.name, c.compression.describeError(err))
	}
	return n, err
}

// wrapFileError prefixes err with a file's name, instead of the system call's.
func wrapFileError(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// newTextDecoder drops a BOM and converts UTF-16 to UTF-8. All else passes unchanged.
func newTextDecoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

func (f *file) newTextReader() io.Reader { return transform.NewReader(f.content, newTextDecoder()) }

func (f *file) errorAt(lineNumber int64, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", f.name, lineNumber, fmt.Sprintf(format, args...))
}

// truncateText shortens text for a message.
func truncateText(text string, maxRunes int) string {
	if start := fmt.Sprintf("%.*s", maxRunes, text); len(start) < len(text) {
		return start + "..."
	}
	return text
}

func quoteExcerpt(line string) string { return fmt.Sprintf("%#q", truncateText(line, 60)) }
