package input

import "runtime"

// A lineJob is about chunkSize of lines, which a goroutine replaces with their keys.
type lineJob struct {
	lines []string
	done  chan struct{}
}

// readLineKeysInParallel is readLineKeys for formats in which finding a key takes much
// longer than reading its line. Each goroutine has its own function from newKeyFinder.
func (f *file) readLineKeysInParallel(out *batcher, newKeyFinder func() func(line string) string) error {
	var (
		running   []lineJob // in input order
		lines     []string
		byteCount int
	)
	startJob := func(maxRunning int) error {
		job := lineJob{lines, make(chan struct{})}
		go func() {
			defer close(job.done)
			findKey := newKeyFinder()
			for i, line := range job.lines {
				job.lines[i] = findKey(line)
			}
		}()
		running, lines, byteCount = append(running, job), make([]string, 0, len(lines)+len(lines)/8), 0
		for ; len(running) > maxRunning; running = running[1:] {
			<-running[0].done
			for _, key := range running[0].lines {
				if err := f.addLineKey(out, key); err != nil {
					return err
				}
			}
		}
		return nil
	}
	err := f.forEachLine(out, func(line string) error {
		if trimSpace(line) != "" {
			lines = append(lines, line)
		}
		if byteCount += len(line) + len("\n"); byteCount < chunkSize {
			return nil
		}
		return startJob(4 * runtime.GOMAXPROCS(0))
	})
	if err != nil {
		return err
	}
	return startJob(0)
}
