package predict

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"github.com/selforg-go/selforg/internal/atomicfile"
)

// A model file holds, in this order:
//
//	the magic, and one byte for the version
//	the number of words; for each, its length and its bytes
//	the number of contexts; for each, its two words, the number of its
//	    successors, and the word and count of each, by descending count
//	the CRC-32 (IEEE) of the preceding bytes, in four bytes, little-endian
//
// Numbers are unsigned varints. Words are numbered from 1, and 0 is no word.
const (
	magic      = "selforg model\x00"
	version    = 1
	headerSize = len(magic) + 1
)

// The errors for bytes that cannot be read as a model. Test them with [errors.Is].
var (
	ErrNotModel = errors.New("not a selforg model file")
	ErrVersion  = errors.New("unknown model file version")
	ErrDamaged  = errors.New("the model file is damaged")
)

// Save writes the model to a file. If it fails, an existing file is unchanged.
func (m *Model) Save(path string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := m.WriteTo(w)
		return err
	})
}

// WriteTo writes the model as [Model.Save] does. The same training gives the same
// bytes on every machine.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	e := encoder{writer: w, buffer: append([]byte(magic), version)}
	e.writeNumber(uint64(m.Words()))
	for i := range m.Words() {
		word := m.vocabulary.getEntry(wordID(i + 1)).text
		e.writeNumber(uint64(len(word)))
		e.buffer = append(e.buffer, word...)
	}
	e.writeNumber(uint64(m.Contexts()))
	for c := range m.iterateContexts {
		e.writeNumber(uint64(c.key.older))
		e.writeNumber(uint64(c.key.latest))
		e.writeNumber(uint64(c.list.length))
		for _, s := range m.lists.getSuccessors(c.list) {
			e.writeNumber(uint64(s.word))
			e.writeNumber(s.count)
		}
	}
	e.writeChecksum()
	return e.byteCount, e.err
}

// Load reads a file that [Model.Save] wrote, in this release or an earlier one.
func Load(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // nothing was written, so nothing can be lost
	m, err := Read(file)
	if _, hasPath := errors.AsType[*os.PathError](err); err != nil && !hasPath {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return m, err
}

// Read decodes the output of [Model.WriteTo]. It reads r until EOF.
func Read(r io.Reader) (*Model, error) {
	// The header is checked first, so that a large file of another type is not read.
	header, err := io.ReadAll(io.LimitReader(r, int64(headerSize)))
	switch {
	case err != nil:
		return nil, err
	case len(header) < headerSize || string(header[:len(magic)]) != magic:
		return nil, ErrNotModel
	case header[len(magic)] != version:
		return nil, fmt.Errorf("%w %d: this release reads version %d; use a newer one, or train the model again",
			ErrVersion, header[len(magic)], version)
	}
	body, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	end := len(body) - crc32.Size
	if end < 0 || crc32.Update(crc32.ChecksumIEEE(header), crc32.IEEETable, body[:end]) != binary.LittleEndian.Uint32(body[end:]) {
		return nil, newDamagedError("the checksum does not match, so it was truncated or modified")
	}
	d := decoder{remaining: body[:end], model: new(Model)}
	if !d.readWords() || !d.readContexts() || len(d.remaining) > 0 {
		return nil, newDamagedError("its contents are inconsistent")
	}
	return d.model, nil
}

func newDamagedError(cause string) error {
	return fmt.Errorf("%w: %s; restore a copy, or train the model again", ErrDamaged, cause)
}
