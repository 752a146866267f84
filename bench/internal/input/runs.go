package input

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/selforg-go/selforg/table/trace"
)

// A Step is one recorded operation.
type Step struct {
	Key   string // equal keys share their bytes, as an interpreter's constants do
	Table int32  // numbered from 0 in order of first use
	Op    trace.Op
}

// A Run is a recording of tables, or of a stack of scopes.
type Run struct {
	Name       string
	Steps      []Step
	TableCount int // 0 for scopes
}

// ReadRuns reads the *.ops.gz files under a directory, if one is named.
func ReadRuns(directory string) (runs []Run, err error) {
	if directory == "" {
		return nil, nil
	}
	err = filepath.WalkDir(directory, func(path string, d fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".ops.gz") {
			return err
		}
		run, err := readRun(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		run.Name = strings.TrimSuffix(d.Name(), ".ops.gz")
		runs = append(runs, run)
		return nil
	})
	return runs, err
}

func readRun(path string) (run Run, err error) {
	file, err := os.Open(path)
	if err != nil {
		return run, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	text, err := gzip.NewReader(file)
	if err != nil {
		return run, err
	}
	keys, tables := map[string]string{}, map[string]int32{}
	err = forEachEvent(text, func(e trace.Event) error {
		if e.Op >= trace.Open {
			return errors.New("-traces accepts recordings of tables and stacks, not of linked scopes")
		}
		if _, seen := keys[e.Key]; !seen {
			keys[e.Key] = strings.Clone(e.Key)
		}
		if _, seen := tables[e.Table]; !seen && e.Table != "" {
			tables[e.Table] = int32(len(tables))
		}
		run.Steps = append(run.Steps, Step{keys[e.Key], tables[e.Table], e.Op})
		return nil
	})
	run.TableCount = len(tables)
	return run, err
}

// forEachEvent calls visit for each event of a trace, and stops at the first error.
func forEachEvent(text io.Reader, visit func(trace.Event) error) error {
	for reader := trace.NewReader(text); ; {
		event, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		} else if err := visit(event); err != nil {
			return err
		}
	}
}
