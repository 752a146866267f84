package predict

import (
	"encoding/binary"
	"hash/crc32"
	"io"
)

// flushThreshold is the buffer length at which an encoder writes.
const flushThreshold = 64 << 10

// An encoder buffers and checksums a model file. After an error it discards its input.
type encoder struct {
	writer    io.Writer
	buffer    []byte
	checksum  uint32 // of the flushed bytes
	byteCount int64  // the number of bytes that writer accepted
	err       error  // the first error of writer
}

func (e *encoder) writeNumber(number uint64) {
	if len(e.buffer) >= flushThreshold {
		e.flushBuffer()
	}
	e.buffer = binary.AppendUvarint(e.buffer, number)
}

// writeChecksum ends the file and flushes it.
func (e *encoder) writeChecksum() {
	e.buffer = binary.LittleEndian.AppendUint32(e.buffer, crc32.Update(e.checksum, crc32.IEEETable, e.buffer))
	e.flushBuffer()
}

func (e *encoder) flushBuffer() {
	if e.err == nil {
		e.checksum = crc32.Update(e.checksum, crc32.IEEETable, e.buffer)
		n, err := e.writer.Write(e.buffer)
		e.byteCount, e.err = e.byteCount+int64(n), err
	}
	e.buffer = e.buffer[:0]
}
