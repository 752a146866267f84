package cache_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/ulikunitz/xz"
)

func readCompressedFile(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	var r io.Reader = bytes.NewReader(data)
	switch filepath.Ext(path) {
	case ".gz":
		r, err = gzip.NewReader(r)
	case ".xz":
		r, err = xz.NewReader(r)
	case ".zst":
		r, err = zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
	}
	require.NoError(t, err)
	data, err = io.ReadAll(r)
	require.NoError(t, err)
	return data
}

// readTrace reads a trace in the format that its name implies.
func readTrace(t *testing.T, path string) (keys []int) {
	data := readCompressedFile(t, path)
	switch name := filepath.Base(path); {
	case strings.Contains(name, "oracleGeneral"):
		for record := range slices.Chunk(data, 24) {
			keys = append(keys, int(binary.LittleEndian.Uint64(record[4:])))
		}
	case strings.HasPrefix(name, "web12"):
		for record := range slices.Chunk(data, 4) {
			keys = append(keys, int(int32(binary.BigEndian.Uint32(record))))
		}
	default:
		for line := range strings.Lines(string(data)) {
			first, _, _ := strings.Cut(strings.TrimSpace(line), " ")
			if key, err := strconv.Atoi(first); err == nil {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func TestHitRatiosOnRealTraces(t *testing.T) {
	directory := getTraceDirectory(t)
	peerRatios, err := os.ReadFile("testdata/hit-ratios.tsv")
	require.NoError(t, err)
	lines := slices.Collect(strings.Lines(string(peerRatios)))[1:]
	table := "\n| Trace | Capacity | selforg | otter | theine | S3-FIFO | LRU | Belady |\n|---|--:|--:|--:|--:|--:|--:|--:|\n"
	var means [6]float64
	for _, line := range lines {
		var (
			name                               string
			requests, distinct, capacity       int
			lru, otter, theine, s3fifo, belady float64
		)
		_, err := fmt.Sscan(line, &name, &requests, &distinct, &capacity, &lru, &otter, &theine, &s3fifo, &belady)
		require.NoError(t, err)
		keys := readTrace(t, filepath.Join(directory, name))
		require.Len(t, keys, requests)
		hitRatio := measureHitRatio(newSeededCache(t, capacity), requests, func(i int) int { return keys[i] })
		assert.GreaterOrEqual(t, hitRatio, otter-5, "%s at %d", name, capacity)
		table += fmt.Sprintf("| %s | %d |", strings.Split(name, ".")[0], capacity)
		for i, ratio := range []float64{hitRatio, otter, theine, s3fifo, lru, belady} {
			table += fmt.Sprintf(" %.1f |", ratio)
			means[i] += ratio / float64(len(lines))
		}
		table += "\n"
	}
	table += "| **Mean** | |"
	for _, mean := range means {
		table += fmt.Sprintf(" %.1f |", mean)
	}
	t.Log(table)
	assert.GreaterOrEqual(t, means[0], means[1]+2)
}

func TestBackAndForthTraceIsCloseToLRU(t *testing.T) {
	keys := readTrace(t, filepath.Join(getTraceDirectory(t), "backf.trace.gz"))
	for _, capacity := range []int{7, 75, 225} {
		assertCloseToLRU(t, "backf", capacity, len(keys), func(i int) int { return keys[i] })
	}
}

func getTraceDirectory(t *testing.T) string {
	directory := os.Getenv("SELFORG_TRACES")
	if directory == "" {
		t.Skip("set SELFORG_TRACES to the directory that holds caches/")
	}
	return filepath.Join(directory, "caches")
}
