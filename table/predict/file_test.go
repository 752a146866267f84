package predict_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table/predict"
)

func encodeModel(t require.TestingT, model *predict.Model) []byte {
	var buffer bytes.Buffer
	_, err := model.WriteTo(&buffer)
	require.NoError(t, err)
	return buffer.Bytes()
}

func decodeModel(data []byte) (*predict.Model, error) { return predict.Read(bytes.NewReader(data)) }

// version1.model must not be regenerated: every release must open it.
func TestLoadVersion1(t *testing.T) {
	model, err := predict.Load("testdata/version1.model")
	require.NoError(t, err)
	assert.Equal(t, []predict.Prediction{{"at", 2.0 / 3, 2}, {"\xff\x00\n", 1.0 / 3, 2}}, model.Next(busContext, 2))
}

func readTestFile(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return data
}

// The first release wrote these models: it trained on first.txt, then applied each kind of
// update with second.txt. They must not be regenerated.
func TestVersion1ModelsRoundTripAndMatchTraining(t *testing.T) {
	run := trainModel(t, strings.Fields(string(readTestFile(t, "second.txt")))...)
	for name, update := range map[string]func(*predict.Model){
		"version1-trained.model": func(*predict.Model) {},
		"version1-updated.model": func(model *predict.Model) { require.NoError(t, model.Update(run)) },
		"version1-exact.model":   func(model *predict.Model) { model.UpdateExact(run) },
	} {
		stored := readTestFile(t, name)
		loaded, err := decodeModel(stored)
		require.NoError(t, err)
		assert.Equal(t, stored, encodeModel(t, loaded), name)

		model := trainModel(t, strings.Fields(string(readTestFile(t, "first.txt")))...)
		update(model)
		assert.Equal(t, stored, encodeModel(t, model), name)
	}
}

// A limitedWriter fails after it has accepted capacity bytes.
type limitedWriter struct{ capacity int }

func (w *limitedWriter) Write(data []byte) (int, error) {
	n := min(len(data), w.capacity)
	w.capacity -= n
	if n < len(data) {
		return n, io.ErrShortWrite
	}
	return n, nil
}

func TestWriteToReportsByteCountAndError(t *testing.T) {
	model := trainModel(t, strings.Repeat("a", 100_000), strings.Repeat("b", 100_000))
	data := encodeModel(t, model)
	_, err := decodeModel(data)
	require.NoError(t, err)
	for _, capacity := range []int{0, 150_000, len(data) - 1, len(data)} {
		n, err := model.WriteTo(&limitedWriter{capacity})
		assert.Equal(t, int64(capacity), n)
		assert.Equal(t, capacity < len(data), errors.Is(err, io.ErrShortWrite))
	}
}

func TestDuplicateSuccessorInLongListIsRejected(t *testing.T) {
	text := make([]string, 100)
	for i := range text {
		text[i] = strconv.Itoa(i)
	}
	data := encodeModel(t, trainModel(t, text...))
	body := data[len(header) : len(data)-crc32.Size]
	// The list of the empty context ends with the words 99 and 100, each with count 1.
	_, err := decodeModel(addHeaderAndChecksum(bytes.Replace(body, []byte{99, 1, 100, 1}, []byte{99, 1, 99, 1}, 1)))
	assert.ErrorIs(t, err, predict.ErrDamaged)
}

func TestSaveAndLoadRoundTrip(t *testing.T) {
	zeroed := newBusModel(t, 2, 2)
	zeroed.UpdateExact(newBusModel(t, 1))
	for _, model := range []*predict.Model{new(predict.Model), trainModel(t, "", "\xff", "é\n", ""), zeroed} {
		path := filepath.Join(t.TempDir(), "model")
		require.NoError(t, model.Save(path))
		loaded, err := predict.Load(path)
		require.NoError(t, err)
		assert.Equal(t, encodeModel(t, model), encodeModel(t, loaded))
		assert.Equal(t, model.Next(busContext, 9), loaded.Next(busContext, 9))
	}
}

const header = "selforg model\x00\x01"

func TestTruncationAndCorruptionAreDetected(t *testing.T) {
	data := readTestFile(t, "version1.model")
	for i := range data {
		changed := slices.Clone(data)
		changed[i] ^= 0x10
		_, changeErr := decodeModel(changed)
		_, truncationErr := decodeModel(data[:i])
		switch {
		case i < len(header)-1:
			require.ErrorIs(t, changeErr, predict.ErrNotModel)
			require.ErrorIs(t, truncationErr, predict.ErrNotModel)
		case i == len(header)-1:
			require.ErrorIs(t, changeErr, predict.ErrVersion)
		default:
			require.ErrorIs(t, changeErr, predict.ErrDamaged)
			require.ErrorIs(t, truncationErr, predict.ErrDamaged)
		}
	}
}

// addHeaderAndChecksum returns a file with the given body and a valid checksum.
func addHeaderAndChecksum(body []byte) []byte {
	data := append([]byte(header), body...)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func TestInconsistentBodyWithValidChecksumIsRejected(t *testing.T) {
	const words = "\x02\x01a\x01b"
	_, err := decodeModel(addHeaderAndChecksum([]byte(words + "\x01\x00\x00\x01\x01\x01")))
	require.NoError(t, err)
	for name, body := range map[string]string{
		"huge vocabulary":         "\xff\xff\xff\xff\x07",
		"word past end":           "\x01\x05a",
		"duplicate word":          "\x02\x01a\x01a\x00",
		"unknown word":            words + "\x01\x00\x00\x01\x03\x01",
		"gap in a context":        words + "\x01\x01\x00\x01\x01\x01",
		"duplicate context":       words + "\x02\x00\x00\x01\x01\x01\x00\x00\x01\x02\x01",
		"duplicate linked pair":   words + "\x03\x00\x01\x01\x02\x01" + strings.Repeat("\x01\x02\x01\x01\x01", 2),
		"duplicate unlinked pair": words + "\x02" + strings.Repeat("\x01\x02\x01\x01\x01", 2),
		"duplicate successor":     words + "\x01\x00\x00\x02\x01\x01\x01\x01",
		"ascending counts":        words + "\x01\x00\x00\x02\x01\x01\x02\x02",
		"zero total count":        words + "\x01\x00\x00\x01\x01\x00",
		"trailing bytes":          words + "\x00\x00",
	} {
		_, err := decodeModel(addHeaderAndChecksum([]byte(body)))
		assert.ErrorIs(t, err, predict.ErrDamaged, name)
	}
}

func FuzzRead(f *testing.F) {
	data := readTestFile(f, "version1.model")
	f.Add(data[len(header) : len(data)-crc32.Size])
	f.Fuzz(func(t *testing.T, body []byte) {
		model, err := decodeModel(addHeaderAndChecksum(body))
		if err != nil {
			require.ErrorIs(t, err, predict.ErrDamaged)
			return
		}
		require.NoError(t, model.Train(busContext))
		model.UpdateExact(trainModel(t, "the", "bus", "at"))
		_, err = decodeModel(encodeModel(t, model))
		require.NoError(t, err)
	})
}
