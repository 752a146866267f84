package input

import (
	"errors"
	"fmt"
	"io"

	"github.com/selforg-go/selforg/table/trace"
)

// ReadEvents streams the events of an input whose format is ops, each with the name
// of its file, and returns the first error from yield as it is. An input with no
// keys is an error.
func (in *Input) ReadEvents(yield func(e trace.Event, file string) error) error {
	if in.Format() != opsFormat.Name {
		return fmt.Errorf("the format %s has keys, not events", in.Format())
	}
	hasKey := false
	err := in.forEachFile(func(f *file) error {
		return f.forEachEvent(func(e trace.Event) error {
			hasKey = hasKey || e.Op.HasKey()
			return yield(e, f.name)
		})
	})
	if err == nil && !hasKey {
		return in.newNoKeysError()
	}
	return err
}

func readOps(f *file, out *batcher) error {
	retainedBytes := 0 // of the lines that the batch keeps alive
	return f.forEachEvent(func(e trace.Event) error {
		if !e.Op.HasKey() || e.Op == trace.Delete {
			return nil
		}
		if retainedBytes += len(e.Table) + len(e.Key); retainedBytes > chunkSize {
			retainedBytes = 0
			if err := out.flush(); err != nil {
				return err
			}
		}
		return out.addKey(e.Key)
	})
}

func (f *file) forEachEvent(visit func(trace.Event) error) error {
	reader := trace.NewReader(f.newTextReader())
	reader.MaxLine = maxKeyLength
	for {
		e, err := reader.Read()
		if err == nil {
			f.counts.LinesRead++
			err = visit(e)
		} else if syntaxErr, ok := errors.AsType[*trace.SyntaxError](err); ok {
			return f.errorAt(int64(syntaxErr.Line), "%s", syntaxErr.Reason)
		} else if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}
