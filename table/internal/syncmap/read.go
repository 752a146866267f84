package syncmap

import (
	"runtime"

	"github.com/selforg-go/selforg/internal/inline"
	"github.com/selforg-go/selforg/internal/keys"
)

// One access per period reaches its bucket's monitor, and counts for the whole period.
// A hit behind the head is sampled more often, because its sample also relinks.
const (
	headPeriod   = 256
	behindPeriod = 32
)

// Find returns the node of key, or nil. It takes no lock, and counts as one access.
//
// For short strings and integers, the test of the chain's head is inlined into the caller.
// Behind a call, Concurrent's reads take about a quarter longer.
func Find[K comparable](t *Table, key K) *Header {
	return inline.Value(func() *Header {
		if keys.MaybeString[K]() && t.hasher.Kind() == keys.KindString {
			if keys.Loadable(keys.AsString(key)) {
				return t.findShortString(keys.AsString(key))
			}
		} else if keys.MaybeWord[K]() && t.hasher.Kind() == keys.KindWord {
			return findWord(t, key)
		}
		return Search(t, key)
	})
}

func (t *Table) findShortString(key string) *Header {
	return inline.Value2(func() *Header {
		words := keys.Load(key)
		hash := t.hashShortString(words, len(key))
		if head := t.root.Load().getSegment(hash).getHead(hash).load(); head != nil {
			if head.getStringKey().length == len(key) && *head.getWords() == words {
				if isSampled(headPeriod) {
					return t.countHeadHit(head)
				}
				return head
			}
		}
		return t.searchShortString(hash, words, len(key))
	})
}

func findWord[K comparable](t *Table, key K) *Header {
	return inline.Value2(func() *Header {
		hash := t.hasher.Word(keys.AsWord(key))
		if head := t.root.Load().getSegment(hash).getHead(hash).load(); head != nil && *getKeyPointer[K](head) == key {
			if isSampled(headPeriod) {
				return t.countHeadHit(head)
			}
			return head
		}
		return searchComparable(t, key, hash)
	})
}

// Search is [Find] as an ordinary call, for the paths where compile time matters more.
func Search[K comparable](t *Table, key K) *Header {
	if keys.MaybeString[K]() && t.hasher.Kind() == keys.KindString {
		return t.searchString(keys.AsString(key))
	}
	return searchComparable(t, key, Hash(t, key))
}

//go:noinline
func (t *Table) searchShortString(hash uint32, words keys.Words, length int) *Header {
	return t.search(hash, func(n *Header) bool { return n.getStringKey().length == length && *n.getWords() == words })
}

func (t *Table) searchString(key string) *Header {
	return t.search(t.hashString(key), func(n *Header) bool { return n.getStringKey().load() == key })
}

//go:noinline
func searchComparable[K comparable](t *Table, key K, hash uint32) *Header {
	return t.search(hash, func(n *Header) bool { return *getKeyPointer[K](n) == key })
}

// countHeadHit counts a sampled hit on head, and returns head so that callers save no register.
//
//go:noinline
func (t *Table) countHeadHit(head *Header) *Header {
	t.root.Load().getSegment(head.hash).countAccesses(head.hash, 0, headPeriod)
	return head
}

// search returns the node that has hash and satisfies hasKey, or nil.
func (t *Table) search(hash uint32, hasKey func(*Header) bool) *Header {
	for d := t.root.Load(); ; d = d.latest.Load() {
		s := d.getSegment(hash)
		version := s.version.Load() &^ 1
		head := s.getHead(hash).load()
		n := head
		for n != nil && (n.hash != hash || !hasKey(n)) {
			n = n.next.load()
		}
		switch {
		case n != nil && n != head:
			if isSampled(behindPeriod) {
				t.promote(s, n)
			}
			return n
		case n != nil || s.ownsHash(hash) && s.version.Load() == version:
			if isSampled(headPeriod) {
				s.countAccesses(hash, 0, headPeriod)
			}
			return n
		}
		runtime.Gosched()
	}
}

// promote counts a sampled hit behind the head, and moves n unless a writer holds the lock.
func (t *Table) promote(s *segment, n *Header) {
	counters := s.countAccesses(n.hash, 0, behindPeriod)
	if mutex := t.getWriterLock(s); t.rule.MaxSkippedPosition() == 1 && mutex.TryLock() {
		if s.ownsHash(n.hash) {
			s.applyRule(t.rule, n, counters)
		}
		mutex.Unlock()
	}
}
