package main

import (
	"runtime"
	"strings"
	"sync"
	"unique"

	"github.com/puzpuzpuz/xsync/v4"

	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table/symtab"
)

func listInternSuites(sources []input.Source) []harness.Suite {
	return []harness.Suite{{
		Name: "intern", Description: "interning real identifier streams from empty",
		Peers: []string{"map", "unique"},
		Rows:  listStreamRows(sources, newInternCase),
	}, {
		Name: "intern-memory", Description: "bytes per name, text included",
		Peers: []string{"map"},
		Rows:  listStreamRows(sources, newInternerMemoryCase),
	}}
}

// mapInterner is what a compiler's author writes without this library.
type mapInterner struct {
	ids   map[string]uint32
	names []string
}

func internWithMap(names []string) *mapInterner {
	in, sum := &mapInterner{ids: map[string]uint32{}}, 0
	for _, name := range names {
		id, known := in.ids[name]
		if !known {
			id, name = uint32(len(in.names)), strings.Clone(name)
			in.ids[name], in.names = id, append(in.names, name)
		}
		sum += int(id)
	}
	sink += sum
	return in
}

func internWithSymtab(names []string) *symtab.Interner {
	in, sum := new(symtab.Interner), 0
	for _, name := range names {
		sum += int(in.Intern(name))
	}
	sink += sum
	return in
}

func newInternCase(s input.Stream) harness.Case {
	// A handle lives only while something refers to it, as a syntax tree would.
	handles := make([]unique.Handle[string], len(s.Lexed))
	return harness.Case{OperationCount: len(s.Lexed), Implementations: []harness.Implementation{
		{Name: "selforg", Pass: func() { internWithSymtab(s.Lexed) }},
		{Name: "map", Pass: func() { internWithMap(s.Lexed) }},
		{Name: "unique", Setup: func() {
			clear(handles)
			runtime.GC()
			runtime.GC()
		}, Pass: func() {
			for i, name := range s.Lexed {
				handles[i] = unique.Make(name)
			}
		}},
	}}
}

func newInternerMemoryCase(s input.Stream) harness.Case {
	names := float64(len(s.Keys))
	return harness.Case{Unit: "B", Implementations: []harness.Implementation{
		{Name: "selforg", Measure: func() float64 {
			return harness.MeasureRetainedBytes(func() *symtab.Interner { return internWithSymtab(s.Keys) }) / names
		}},
		{Name: "map", Measure: func() float64 {
			return harness.MeasureRetainedBytes(func() *mapInterner { return internWithMap(s.Keys) }) / names
		}},
	}}
}

// xsyncInterner is mapInterner for several goroutines.
type xsyncInterner struct {
	ids   *xsync.Map[string, uint32]
	mutex sync.Mutex
	names []string
}

func (in *xsyncInterner) intern(name string) uint32 {
	id, known := in.ids.Load(name)
	if !known {
		name := strings.Clone(name)
		id, _ = in.ids.LoadOrCompute(name, func() (uint32, bool) {
			in.mutex.Lock()
			defer in.mutex.Unlock()
			in.names = append(in.names, name)
			return uint32(len(in.names) - 1), false
		})
	}
	return id
}
