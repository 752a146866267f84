package input

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEveryTruncationIsAnError(t *testing.T) {
	content := strings.Repeat("a\nbb\nccc\n", 300)
	for extension := range compressors {
		compressed := compressContent(t, extension, content)
		for n := range len(compressed) {
			name := stdinPath
			if n < 2 { // too short to identify by content
				name = "a" + extension
			}
			_, err := readContent(t, Options{}, name, compressed[:n])
			require.ErrorContains(t, err, "truncated", "%s cut at %d of %d", extension, n, len(compressed))
		}
	}
}

func TestTruncationPastTheSampleIsAnError(t *testing.T) {
	content := "#selforg-trace 1\n" + strings.Repeat("get\t1\ta\n", chunkSize/2)
	compressed := compressContent(t, ".gz", content)
	for _, format := range []string{"keys", "words", "go", "ops"} {
		_, err := readContent(t, Options{Format: format}, "-", compressed[:len(compressed)-1])
		require.ErrorContains(t, err, "standard input: the gzip data is truncated", format)
	}
}

func TestConcatenatedStreamsAreAllRead(t *testing.T) {
	for extension := range compressors {
		sample{format: "keys", keys: "a|b"}.assertKeys(t, "-", compressContent(t, extension, "a\n")+compressContent(t, extension, "b\n"))
	}
}

func TestWindowPastTheLimitIsRefused(t *testing.T) {
	const dictionaryOffset = 4
	huge := patchXZBlockHeader(t, dictionaryOffset, 34) // 512 MiB

	var long strings.Builder
	for i := range 10_000 {
		fmt.Fprintln(&long, i*7919)
	}
	for _, compressed := range []string{
		huge,
		compressContent(t, ".xz", long.String()) + huge,
		"\x28\xb5\x2f\xfd\x00\x90\x09\x00\x00a", // a zstd frame with a window of 256 MiB
	} {
		_, err := readContent(t, Options{}, "-", compressed)
		require.ErrorContains(t, err, "over the limit of 128 MiB")
	}
}

// patchXZBlockHeader returns a valid xz file with one byte of its block header replaced.
func patchXZBlockHeader(t *testing.T, offset int, value byte) string {
	const streamHeaderLength, checksumOffset = 12, 8
	data := []byte(compressContent(t, ".xz", "a\n"))
	header := data[streamHeaderLength:]
	header[offset] = value
	binary.LittleEndian.PutUint32(header[checksumOffset:], crc32.ChecksumIEEE(header[:checksumOffset]))
	return string(data)
}

func TestUnsupportedXZFilterIsNotDamage(t *testing.T) {
	const flagsOffset, filterOffset, twoFilters, deltaFilter = 1, 2, 1, 3
	for _, content := range []string{patchXZBlockHeader(t, flagsOffset, twoFilters), patchXZBlockHeader(t, filterOffset, deltaFilter)} {
		_, err := readContent(t, Options{}, "-", content)
		require.ErrorContains(t, err, "unsupported filter")
		require.NotContains(t, err.Error(), "damaged")
	}
}

func TestZeroPaddingIsSkippedButGarbageIsNot(t *testing.T) {
	padding := strings.Repeat("\x00", 10_240)
	for _, extension := range []string{".gz", ".xz"} {
		content := compressContent(t, extension, "a\n") + padding + compressContent(t, extension, "b\n") + padding
		sample{format: "keys", keys: "a|b"}.assertKeys(t, "-", content)
		_, err := readContent(t, Options{}, "-", content+"trailing garbage")
		require.ErrorContains(t, err, "damaged")
	}
}

func TestEverySkippableFrameStartsZstd(t *testing.T) {
	for magic := range uint32(16) {
		frame := string(binary.LittleEndian.AppendUint32(nil, 0x184D2A50+magic)) + "\x01\x00\x00\x00x"
		sample{format: "keys", keys: "a"}.assertKeys(t, "-", frame+compressContent(t, ".zst", "a\n"))
	}
}
