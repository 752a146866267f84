package trace

import (
	"bufio"
	"errors"
	"io"
	"sync"
	"sync/atomic"
)

// A Recorder writes a trace of the tables and scopes that are attached to it. It is
// safe for concurrent use. A nil Recorder records nothing, so a program can attach
// to it without a nil check.
//
// An operation on a table cannot return a write error, so the Recorder keeps the
// first one, stops writing, and returns it from Flush and Close.
type Recorder struct {
	tableCount, scopeCount, stackCount atomic.Uint64 // how many have been attached or opened

	mutex    sync.Mutex
	out      *bufio.Writer // keeps its own first error
	err      error         // a misuse
	isClosed bool
}

// NewRecorder returns a Recorder that writes to w. It must be closed.
func NewRecorder(w io.Writer) *Recorder {
	r := &Recorder{out: bufio.NewWriterSize(w, 64<<10)}
	_, _ = r.out.WriteString(Header + "\n") // Flush returns any error
	return r
}

func (r *Recorder) recordEvent(e Event) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.isClosed {
		_, _ = r.out.Write(e.appendLine(r.out.AvailableBuffer())) // Flush returns any error
	}
}

func (r *Recorder) setError(err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.err = err
}

// Flush writes what is buffered, and returns the first error of the Recorder.
func (r *Recorder) Flush() error { return r.flushBuffer(false) }

// Close flushes and ends the recording; later operations are not recorded. It does
// not close the underlying writer.
func (r *Recorder) Close() error { return r.flushBuffer(true) }

func (r *Recorder) flushBuffer(shouldClose bool) error {
	if r == nil {
		return nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.isClosed = r.isClosed || shouldClose
	return errors.Join(r.out.Flush(), r.err)
}
