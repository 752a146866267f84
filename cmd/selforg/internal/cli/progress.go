package cli

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	progressDelay    = time.Second // shorter work shows no bar
	progressInterval = 100 * time.Millisecond
)

// A Progress shows one bar at a time on a terminal. It ignores the bar's errors,
// which must not fail the work.
type Progress struct {
	terminal io.Writer                // nil if nothing is to be shown
	bar      *progressbar.ProgressBar // nil between stages
}

// NewProgress returns a Progress for work that starts now. It is silent unless w is a terminal.
func NewProgress(w io.Writer) *Progress {
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		return newVisibleProgress(w)
	}
	return new(Progress)
}

func newVisibleProgress(w io.Writer) *Progress {
	return &Progress{terminal: delayedWriter{w, time.Now().Add(progressDelay)}}
}

func (p *Progress) startBar(stage string, total int64, style ...progressbar.Option) {
	if p.terminal == nil {
		return
	}
	p.bar = progressbar.NewOptions64(total, append(style,
		progressbar.OptionSetWriter(p.terminal),
		progressbar.OptionSetDescription(stage),
		progressbar.OptionSetWidth(20),
		progressbar.OptionShowCount(),
		progressbar.OptionSetSpinnerChangeInterval(0), // no goroutine that outlives the bar
		progressbar.OptionClearOnFinish())...)
}

// StartReading starts a bar that counts the bytes written to p, or a spinner if totalBytes is -1.
func (p *Progress) StartReading(totalBytes int64) {
	p.startBar("reading", totalBytes, progressbar.OptionShowBytes(true), progressbar.OptionThrottle(progressInterval))
}

// Write counts bytes that have been read.
func (p *Progress) Write(data []byte) (int, error) {
	if p.bar != nil {
		_ = p.bar.Add(len(data))
	}
	return len(data), nil
}

// ShowStage shows how many steps of a stage are done. A stage starts at 0 and ends at total.
func (p *Progress) ShowStage(stage string, done, total int) {
	switch {
	case done == total:
		p.Clear()
	case done == 0:
		p.startBar(stage, int64(total), progressbar.OptionSetRenderBlankState(true))
	case p.bar != nil:
		_ = p.bar.Set(done)
	}
}

// Clear erases the bar, so that results and errors start on an empty line.
func (p *Progress) Clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}

// A delayedWriter discards what is written before startTime. The bar runs hidden until
// then, since one that started late would miscalculate the rate and the remaining time.
type delayedWriter struct {
	writer    io.Writer
	startTime time.Time
}

func (d delayedWriter) Write(text []byte) (int, error) {
	if time.Now().Before(d.startTime) {
		return len(text), nil
	}
	return d.writer.Write(text)
}
