package main

import (
	"container/list"
	"fmt"
	"slices"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/bucket"
)

func listLinkedListSuites(sources []input.Source) []harness.Suite {
	var autoRows, mtfRows []harness.Row
	for _, source := range selectSampleSources(sources) {
		for _, n := range []int{64, 1_000} {
			name := fmt.Sprintf("%s/%d", source.Name, n)
			autoRows = append(autoRows, newListRow(name, source, n, newListBuilder("auto"), newListBuilder("mtf")))
			mtfRows = append(mtfRows, newListRow(name, source, n, newListBuilder("mtf"), buildContainerList))
		}
	}
	return []harness.Suite{{
		Name: "auto", Description: "a List of real identifiers under auto, against mtf",
		Peers: []string{"mtf"}, Rows: slices.Values(autoRows),
	}, {
		Name: "list", Description: "a List of real identifiers under mtf, against container/list",
		Peers: []string{"container/list"}, Rows: slices.Values(mtfRows),
	}}
}

// newListRow times the accesses to the first n keys of a stream.
func newListRow(name string, source input.Source, n int, selforg, peer func([]string) harness.Implementation) harness.Row {
	return harness.Row{Name: name, Case: func() harness.Case {
		s := unwrapResult(source.Load())
		first := s.Keys[:min(n, len(s.Keys))]
		isSelected := make(map[string]bool)
		for _, key := range first {
			isSelected[key] = true
		}
		accesses := slices.DeleteFunc(slices.Clone(s.Lexed), func(key string) bool { return !isSelected[key] })
		accesses = accesses[:min(len(accesses), minPassLength)]
		return harness.Case{OperationCount: len(accesses), Implementations: []harness.Implementation{selforg(accesses), peer(accesses)}}
	}}
}

func newListBuilder(rule string) func([]string) harness.Implementation {
	return func(accesses []string) harness.Implementation {
		l := bucket.NewList[string, int](bucket.ListOptions{Rule: adapt.MustParse(rule)})
		return harness.Implementation{Name: rule, Pass: func() {
			for _, key := range accesses {
				sink += l.Access(key)
			}
		}}
	}
}

func buildContainerList(accesses []string) harness.Implementation {
	l := list.New()
	return harness.Implementation{Name: "container/list", Pass: func() {
		for _, key := range accesses {
			e := l.Front()
			for e != nil && e.Value.(string) != key {
				e = e.Next()
			}
			if e == nil {
				l.PushBack(key)
			} else {
				l.MoveToFront(e)
			}
		}
	}}
}
