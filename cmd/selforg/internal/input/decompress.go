package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
)

// A compression is identified by its magic number, so that it needs no file name.
type compression struct {
	name       string
	extensions []string
	magic      string
	newReader  func(*bufio.Reader) (io.Reader, error)
}

const (
	zstdMagic      = "\x28\xb5\x2f\xfd"
	maxMagicLength = 6
)

var compressions = []compression{
	{"gzip", []string{".gz"}, "\x1f\x8b\x08", newGzipReader},
	{"zstd", []string{".zst", ".zstd"}, zstdMagic, newZstdReader},
	{"xz", []string{".xz"}, "\xfd7zXZ\x00", newXZReader},
}

// decompress returns the content of a file, and its compression or nil.
func decompress(name string, stored io.Reader) (io.Reader, *compression, error) {
	r := bufio.NewReader(stored)
	peeked, err := r.Peek(maxMagicLength)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	start := string(peeked)
	// Each magic number from 0x184D2A50 to 0x184D2A5F starts a skippable zstd frame.
	if start != "" && start[0]&0xf0 == 0x50 && strings.HasPrefix(start[1:], "\x2a\x4d\x18") {
		start = zstdMagic
	}
	for _, c := range compressions {
		if strings.HasPrefix(start, c.magic) {
			content, err := c.newReader(r)
			return content, &c, err
		}
		if strings.HasPrefix(c.magic, start) && (len(start) > 1 || c.matchesName(name)) {
			return nil, &c, io.ErrUnexpectedEOF
		}
	}
	return r, nil, nil
}

func (c compression) matchesName(name string) bool {
	return slices.Contains(c.extensions, strings.ToLower(filepath.Ext(name)))
}

// describeError adds the remedy to a decompressor's error. That never matches
// io.EOF or io.ErrUnexpectedEOF, which a reader might take for the end of the content.
func (c *compression) describeError(err error) error {
	const usePipe = "decompress it into a pipe and read -"
	_, isDictionarySize := errors.AsType[*lzma.ErrDictSize](err)
	switch {
	case c == nil:
		return err
	case isDictionarySize, errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Errorf("decompressing it needs a window over the limit of %d MiB; %s", maxWindowSize>>20, usePipe)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the %s data is truncated; copy or download the file again", c.name)
	case strings.HasSuffix(err.Error(), "xz: unsupported filter count"), strings.HasSuffix(err.Error(), "xz: invalid filter id"):
		// Package xz exports no value for these, and returns them only after the header's checksum has matched.
		return errors.New("the xz data uses an unsupported filter, such as BCJ or delta; " + usePipe)
	}
	return fmt.Errorf("the %s data is damaged or truncated (%w); copy or download the file again", c.name, err)
}

// A gzipReader reads concatenated members, and skips the zero padding that tar and
// block devices put after one.
type gzipReader struct {
	stored *bufio.Reader
	member *gzip.Reader
}

func newGzipReader(stored *bufio.Reader) (io.Reader, error) {
	member, err := gzip.NewReader(stored)
	return gzipReader{stored, member}, err
}

func (g gzipReader) Read(p []byte) (int, error) {
	g.member.Multistream(false)
	n, err := g.member.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	for {
		if next, err := g.stored.Peek(1); err != nil {
			return n, err
		} else if next[0] != 0 {
			return n, g.member.Reset(g.stored)
		}
		_, _ = g.stored.Discard(1) // the byte is buffered
	}
}

// newZstdReader's decoder starts no goroutine, so it needs no closing.
func newZstdReader(stored *bufio.Reader) (io.Reader, error) {
	return zstd.NewReader(stored, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowSize), zstd.WithDecoderMaxMemory(maxWindowSize))
}

// An xzReader checks for the stream footer, because package xz takes a file that is
// truncated between blocks for a complete one.
type xzReader struct {
	content io.Reader
	tail    []byte // the last stored bytes before any zero padding
}

const xzFooterMagic = "YZ"

func newXZReader(stored *bufio.Reader) (_ io.Reader, err error) {
	x := new(xzReader)
	x.content, err = xz.ReaderConfig{DictCap: maxWindowSize}.NewReader(bufio.NewReader(io.TeeReader(stored, x)))
	return x, err
}

// Write updates x.tail.
func (x *xzReader) Write(stored []byte) (int, error) {
	data := bytes.TrimRight(stored, "\x00")
	x.tail = append(x.tail[max(0, len(x.tail)-len(xzFooterMagic)):], data[max(0, len(data)-len(xzFooterMagic)):]...)
	return len(stored), nil
}

func (x *xzReader) Read(p []byte) (int, error) {
	n, err := x.content.Read(p)
	if errors.Is(err, io.EOF) && !bytes.HasSuffix(x.tail, []byte(xzFooterMagic)) {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
