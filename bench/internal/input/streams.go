// Package input makes the benchmarks' keys: identifier streams from source code,
// and seeded synthetic ones.
package input

import (
	"fmt"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// A Stream is a sequence of accesses to string keys.
type Stream struct {
	Keys   []string // the distinct keys, in order of first access, each a separate allocation
	Stored []string // the accesses, as the identical strings in Keys
	Lexed  []string // the accesses, as equal strings in another buffer
}

// NewStream indexes a sequence of accesses.
func NewStream(accesses []string) Stream {
	s := Stream{Lexed: accesses, Stored: make([]string, len(accesses))}
	seen := make(map[string]string)
	for i, key := range accesses {
		stored, ok := seen[key]
		if !ok {
			stored = strings.Clone(key)
			seen[stored] = stored
			s.Keys = append(s.Keys, stored)
		}
		s.Stored[i] = stored
	}
	return s
}

// A Source is a named Stream that is made on demand.
type Source struct {
	Name   string
	Create func() (Stream, error)
}

// Only the last stream is kept, because a large live heap would make garbage
// collection rarer in later rows.
var cachedStream struct {
	name   string
	stream Stream
}

// Load returns the source's stream.
func (s Source) Load() (_ Stream, err error) {
	if cachedStream.name != s.Name {
		ReleaseStream()
		if cachedStream.stream, err = s.Create(); err == nil {
			cachedStream.name = s.Name
		}
	}
	return cachedStream.stream, err
}

// ReleaseStream releases the cached stream.
func ReleaseStream() { cachedStream.name, cachedStream.stream = "", Stream{} }

// A stream ends before it exceeds either limit.
const (
	maxAccesses = 2_000_000
	maxDistinct = 100_000
)

var gorootPackages = [...]string{"go/types", "net/http", "encoding", "crypto", "runtime", "cmd/go", "cmd/compile"}

// GorootSourceCount is the number of sources that come from GOROOT. They come first.
const GorootSourceCount = len(gorootPackages)

// ListSources returns the identifier streams of some GOROOT packages, and the words of
// the files under each of the directories, whose source names end in "*".
func ListSources(directories []string) ([]Source, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("finding GOROOT: %w", err)
	}
	var sources []Source
	for _, name := range gorootPackages {
		sources = append(sources, newSource(name, filepath.Join(strings.TrimSpace(string(root)), "src", name), scanIdentifiers))
	}
	for _, directory := range directories {
		if _, err := os.Stat(directory); err != nil {
			return nil, err
		}
		sources = append(sources, newSource(filepath.Base(directory)+"*", directory, scanWords))
	}
	return sources, nil
}

func newSource(name, root string, split func(path string, text []byte) []string) Source {
	return Source{name, func() (Stream, error) {
		var accesses []string
		distinct := make(map[string]bool)
		err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
			if err != nil || !d.Type().IsRegular() {
				return err
			}
			text, err := os.ReadFile(path)
			for _, key := range split(path, text) {
				if len(accesses) == maxAccesses || len(distinct) == maxDistinct {
					return fs.SkipAll
				}
				accesses, distinct[key] = append(accesses, key), true
			}
			return err
		})
		if err == nil && len(accesses) == 0 {
			err = fmt.Errorf("%s contains no keys", root)
		}
		return NewStream(accesses), err
	}}
}

// scanIdentifiers returns the identifiers of a Go file as substrings of its text.
func scanIdentifiers(path string, text []byte) (found []string) {
	if filepath.Ext(path) != ".go" {
		return nil
	}
	var s scanner.Scanner
	file, buffer := token.NewFileSet().AddFile(path, -1, len(text)), string(text)
	s.Init(file, text, nil, 0)
	for pos, kind, name := s.Scan(); kind != token.EOF; pos, kind, name = s.Scan() {
		if kind == token.IDENT {
			found = append(found, buffer[file.Offset(pos):][:len(name)])
		}
	}
	return found
}

var wordPattern = regexp.MustCompile(`[A-Za-z_]\w*`)

// scanWords returns the words of a text file as substrings of its text.
func scanWords(_ string, text []byte) []string {
	buffer := string(text)
	if strings.ContainsRune(buffer, 0) {
		return nil
	}
	return wordPattern.FindAllString(buffer, -1)
}
