package input

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

const lirsMarker = "*"

func isNotLirsLine(line string) bool {
	return line != lirsMarker && !isDigits(strings.TrimPrefix(line, "-"))
}

func isDigits(s string) bool {
	for _, b := range []byte(s) {
		if b < '0' || b > '9' {
			return false
		}
	}
	return s != ""
}

func readLirs(f *file, out *batcher) error {
	return f.forEachLine(out, func(line string) error {
		if line = trimSpace(line); line == "" || line == lirsMarker {
			return nil
		}
		f.counts.LinesRead++
		if !strings.HasPrefix(line, "-") {
			if key, err := strconv.ParseUint(line, 10, 64); err == nil {
				return out.addUint(key)
			}
		} else if key, err := strconv.ParseInt(line, 10, 64); err == nil {
			return out.addInt(key)
		}
		return f.errorAt(f.lineNumber, "%s is not a 64-bit integer, as a lirs line must be; for any text as keys, use --format keys", quoteExcerpt(line))
	})
}

func readArc(f *file, out *batcher) error {
	return f.forEachLine(out, func(line string) error {
		if trimSpace(line) == "" {
			return nil
		}
		start, count, ok := parseArcLine(line)
		switch {
		case !ok:
			return f.errorAt(f.lineNumber, "%s is not an arc line, which is four integers: start count ignored number; correct it, or choose another --format", quoteExcerpt(line))
		case count > maxArcRunLength:
			return f.errorAt(f.lineNumber, "count=%d is over the limit of %d; check that the second number is a count", count, maxArcRunLength)
		case count == 0:
			return f.addLineKey(out, "")
		case start > math.MaxUint64-(count-1):
			return f.errorAt(f.lineNumber, "start=%d + count=%d overflows uint64", start, count)
		}
		f.counts.LinesRead++
		for i := range count {
			if err := out.addUint(start + i); err != nil {
				return err
			}
		}
		return nil
	})
}

func parseArcLine(line string) (start, count uint64, ok bool) {
	var numbers [4]uint64
	fieldCount := 0
	for field := range strings.FieldsSeq(line) {
		number, err := strconv.ParseUint(field, 10, 64)
		if err != nil || fieldCount == len(numbers) {
			return 0, 0, false
		}
		numbers[fieldCount] = number
		fieldCount++
	}
	return numbers[0], numbers[1], fieldCount == len(numbers)
}

func readCache2k(f *file, out *batcher) error {
	return f.forEachRecord(out, 4, func(record string) error {
		return out.addInt(int64(int32(binary.BigEndian.Uint32([]byte(record)))))
	})
}

func readInt64(f *file, out *batcher) error {
	return f.forEachRecord(out, 8, func(record string) error {
		return out.addInt(int64(binary.BigEndian.Uint64([]byte(record))))
	})
}

// readOracleGeneral skips the time before the key, and the size and next access after it.
func readOracleGeneral(f *file, out *batcher) error {
	return f.forEachRecord(out, 24, func(record string) error {
		return out.addUint(binary.LittleEndian.Uint64([]byte(record[4:12])))
	})
}

// forEachRecord passes every record of a binary file to visit.
func (f *file) forEachRecord(out *batcher, recordSize int, visit func(record string) error) error {
	// Not being binary is not enough, since a few records may hold no control byte.
	start, _ := f.content.Peek(f.content.Buffered()) // peeking at buffered bytes cannot fail
	if utf8.Valid(start) && !isBinary(string(start)) && strings.Count(f.sample, "\n") > 1 {
		return fmt.Errorf("%s: this is text, not %d-byte binary records; choose its format with --format", f.name, recordSize)
	}
	var recordCount int64
	findBoundary := func(data []byte) int { return len(data) - len(data)%recordSize }
	return forEachChunk(f.content, out, findBoundary, func(chunk string) error {
		for ; len(chunk) >= recordSize; chunk = chunk[recordSize:] {
			if err := visit(chunk[:recordSize]); err != nil {
				return err
			}
			recordCount++
		}
		if chunk != "" {
			return fmt.Errorf("%s: truncated: record %d has %d of its %d bytes; copy the file again, or check --format", f.name, recordCount+1, len(chunk), recordSize)
		}
		return nil
	})
}
