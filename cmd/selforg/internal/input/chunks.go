package input

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	batchSize = 4096     // keys in a full batch
	chunkSize = 64 << 10 // bytes that are read, or allocated for keys, at a time
)

// A batcher collects keys and yields them in batches.
type batcher struct {
	ctx        context.Context
	yield      func([]string) error
	keys       []string        // not yet yielded; yield has never seen the spare capacity
	digits     strings.Builder // the memory of numeric keys; only appended to
	scratch    [20]byte        // fits any 64-bit integer
	readBuffer []byte          // reused from file to file
	keyCount   int64           // keys yielded
}

func (b *batcher) addKey(key string) error {
	if len(b.keys) == cap(b.keys) {
		if err := b.flush(); err != nil {
			return err
		}
		b.keys = make([]string, 0, batchSize)
	}
	b.keys = append(b.keys, key)
	return nil
}

func (b *batcher) addUint(key uint64) error {
	return b.addDigits(strconv.AppendUint(b.scratch[:0], key, 10))
}

func (b *batcher) addInt(key int64) error {
	return b.addDigits(strconv.AppendInt(b.scratch[:0], key, 10))
}

func (b *batcher) addDigits(key []byte) error {
	if b.digits.Cap()-b.digits.Len() < len(key) {
		b.digits.Reset()
		b.digits.Grow(chunkSize)
	}
	start := b.digits.Len()
	b.digits.Write(key)
	return b.addKey(b.digits.String()[start:])
}

// flush yields the keys collected so far. Readers call it after each chunk, so that
// a batch never keeps many chunks alive.
func (b *batcher) flush() error {
	n := len(b.keys)
	if err := b.ctx.Err(); err != nil || n == 0 {
		return err
	}
	batch := b.keys[:n:n]
	b.keys = b.keys[n:]
	b.keyCount += int64(n)
	return b.yield(batch)
}

// errTooLong says that a line or a word is longer than maxKeyLength.
var errTooLong = errors.New("too long")

// forEachChunk passes the content of r to visit, in new strings of about chunkSize.
// findBoundary returns the length of the longest prefix that splits no line, word or
// record; the last chunk is whatever remains.
func forEachChunk(r io.Reader, out *batcher, findBoundary func([]byte) int, visit func(chunk string) error) error {
	buffer := out.readBuffer[:0]
	defer func() { out.readBuffer = buffer }()
	for {
		carried := len(buffer)
		buffer = slices.Grow(buffer, chunkSize)[:carried+chunkSize]
		n, err := io.ReadFull(r, buffer[carried:])
		buffer = buffer[:carried+n]
		end, isLast := len(buffer), errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err == nil {
			end = findBoundary(buffer)
		} else if !isLast {
			return err
		}
		if err := visit(string(buffer[:end])); err != nil {
			return err
		}
		if err := out.flush(); err != nil || isLast {
			return err
		}
		buffer = buffer[:copy(buffer, buffer[end:])]
		if len(buffer) > maxKeyLength+len("\r") {
			return errTooLong
		}
	}
}

// findLineBoundary excludes a final CR, since its LF may follow in the next chunk.
func findLineBoundary(text []byte) int {
	return bytes.LastIndexAny(bytes.TrimSuffix(text, []byte("\r")), "\r\n") + 1
}

// normalizeLineEndings ends every line with LF alone.
func normalizeLineEndings(text string) string {
	if strings.IndexByte(text, '\r') < 0 {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// forEachLine passes every line to visit, without its ending, and updates f.lineNumber.
func (f *file) forEachLine(out *batcher, visit func(line string) error) error {
	f.lineNumber = 1
	findBoundary, normalize := findLineBoundary, normalizeLineEndings
	if f.format.isLog && strings.Contains(f.sample, "\n") {
		findBoundary, normalize = findLFBoundary, convertCRLF
	}
	err := forEachChunk(f.newTextReader(), out, findBoundary, func(chunk string) error {
		chunk = normalize(chunk)
		if before, _, found := strings.Cut(chunk, "\x00"); found && f.options.Format == "" {
			return f.errorAt(f.lineNumber+int64(strings.Count(before, "\n")), "a NUL byte, so the file is binary or damaged; to read it regardless, give --format %s", f.format.Name)
		}
		for ; chunk != ""; f.lineNumber++ {
			line := chunk
			if end := strings.IndexByte(chunk, '\n'); end >= 0 {
				line, chunk = chunk[:end], chunk[end+1:]
			} else {
				chunk = ""
			}
			if len(line) > maxKeyLength {
				return errTooLong
			}
			if err := visit(line); err != nil {
				return err
			}
		}
		return nil
	})
	if errors.Is(err, errTooLong) {
		return f.errorAt(f.lineNumber, "the line is longer than the limit of %d MiB; if this is not a file of lines, choose its format with --format", maxKeyLength>>20)
	}
	return err
}

// readLineKeys reads a format with at most one key per line. findKey gets each line
// that is not blank, trimmed, and returns "" if it has no key.
func (f *file) readLineKeys(out *batcher, findKey func(line string) string) error {
	return f.forEachLine(out, func(line string) error {
		if line = trimSpace(line); line == "" {
			return nil
		}
		return f.addLineKey(out, findKey(line))
	})
}

// addLineKey counts a line as read and adds its key, or as skipped if key is "".
func (f *file) addLineKey(out *batcher, key string) error {
	if key == "" {
		f.counts.LinesSkipped++
		return nil
	}
	f.counts.LinesRead++
	return out.addKey(key)
}

// trimSpace is strings.TrimSpace with an inlined test for text that needs no trimming.
func trimSpace(text string) string {
	if text != "" && text[0]-'!' < utf8.RuneSelf-'!' && text[len(text)-1]-'!' < utf8.RuneSelf-'!' {
		return text
	}
	return strings.TrimSpace(text)
}
