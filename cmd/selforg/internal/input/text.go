package input

import (
	"bytes"
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

func readKeyLines(f *file, out *batcher) error {
	return f.readLineKeys(out, func(line string) string { return line })
}

// readGo ignores syntax errors: source trees hold invalid files as test data.
func readGo(f *file, out *batcher) error {
	code, err := io.ReadAll(io.LimitReader(f.newTextReader(), maxGoFileSize+1))
	if err != nil {
		return err
	}
	if len(code) > maxGoFileSize {
		return fmt.Errorf("%s: larger than the limit of %d MiB for one Go file; name the files or their directory, or use --format words", f.name, maxGoFileSize>>20)
	}
	if !bytes.Contains(code, []byte("\n")) { // to go/scanner, CR alone would not end a comment
		code = bytes.ReplaceAll(code, []byte("\r"), []byte("\n"))
	}
	var s scanner.Scanner
	positions := token.NewFileSet().AddFile(f.name, -1, len(code))
	s.Init(positions, code, nil, 0)
	for {
		position, kind, name := s.Scan()
		switch {
		case kind == token.EOF:
			f.counts.LinesRead += int64(positions.LineCount())
			return out.flush()
		case kind != token.IDENT:
		case len(name) > maxKeyLength:
			return f.newLongKeyError(int64(positions.PositionFor(position, false).Line))
		default:
			if err := out.addKey(name); err != nil {
				return err
			}
		}
	}
}

func (f *file) newLongKeyError(lineNumber int64) error {
	return f.errorAt(lineNumber, "a key is longer than the limit of %d MiB; check that --format suits the file", maxKeyLength>>20)
}

func readWords(f *file, out *batcher) error {
	if isBinary(f.sample) {
		return newBinaryError(f.name)
	}
	f.lineNumber = 1
	hasOpenLine := false // the text so far ends in a line with no newline
	err := forEachChunk(f.newTextReader(), out, findWordBoundary, func(chunk string) error {
		// Only a chunk's first word can be too long, so f.lineNumber is right for it.
		for word := range strings.FieldsFuncSeq(chunk, isWordSeparator) {
			if len(word) > maxKeyLength {
				return errTooLong
			}
			if err := out.addKey(word); err != nil {
				return err
			}
		}
		f.lineNumber += int64(strings.Count(chunk, "\n"))
		hasOpenLine = !strings.HasSuffix(chunk, "\n") && (chunk != "" || hasOpenLine)
		return nil
	})
	if errors.Is(err, errTooLong) {
		return f.newLongKeyError(f.lineNumber)
	}
	if f.counts.LinesRead += f.lineNumber; !hasOpenLine {
		f.counts.LinesRead--
	}
	return err
}

func findWordBoundary(text []byte) int {
	return len(bytes.TrimRightFunc(text, func(r rune) bool { return !isWordSeparator(r) }))
}

// isWordSeparator treats a combining mark as part of its letter, and a byte that is
// not UTF-8 as a letter of another encoding.
func isWordSeparator(r rune) bool {
	if r < utf8.RuneSelf {
		lower := r | ('a' - 'A')
		return (lower < 'a' || lower > 'z') && (r < '0' || r > '9') && r != '_'
	}
	return r != utf8.RuneError && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}
