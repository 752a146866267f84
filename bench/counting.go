package main

import (
	"github.com/cockroachdb/swiss"

	"github.com/selforg-go/selforg/bench/internal/harness"
	"github.com/selforg-go/selforg/bench/internal/input"
	"github.com/selforg-go/selforg/table"
)

// Each countWith function counts words from empty, and returns the number of distinct words
// plus the count of the first.

func newCountCase(s input.Stream) harness.Case {
	return newCheckedCase(len(s.Lexed),
		variant{"selforg", func() int { return countWithUpdate(s.Lexed) }},
		variant{"map", func() int { return countWithMap(s.Lexed) }},
		variant{"swiss", func() int { return countWithSwiss(s.Lexed) }})
}

func countWithUpdate(words []string) int {
	var t table.Table[string, int]
	for _, word := range words {
		t.Update(word, func(n int, _ bool) int { return n + 1 })
	}
	return t.Len() + sumFromTable(&t, words[:1])
}

func countWithPointer(words []string) int {
	var t table.Table[string, int]
	for _, word := range words {
		count, _ := t.GetOrInsertPointer(word)
		*count++
	}
	return t.Len() + sumFromTable(&t, words[:1])
}

func countWithMap(words []string) int {
	m := map[string]int{}
	for _, word := range words {
		m[word]++
	}
	return len(m) + m[words[0]]
}

func countWithSwiss(words []string) int {
	m := swiss.New[string, int](0)
	for _, word := range words {
		n, _ := m.Get(word)
		m.Put(word, n+1)
	}
	return m.Len() + sumFromSwiss(m, words[:1])
}
