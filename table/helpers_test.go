package table_test

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/seeded"
	"github.com/selforg-go/selforg/table"
)

func TestMain(m *testing.M) { seeded.Main(m) }

// container is what Table and Custom have in common.
type container[K any] interface {
	Get(K) (int, bool)
	GetPointer(K) *int
	GetWithHint(K, *table.Hint) *int
	Peek(K) (int, bool)
	Probes(K) (int, bool)
	Set(K, int)
	SetWithHint(K, int, *table.Hint)
	GetOrInsert(K, int) (int, bool)
	GetOrInsertPointer(K) (*int, bool)
	Update(K, func(int, bool) int) int
	Delete(K) bool
	GetAndDelete(K) (int, bool)
	DeleteFunc(func(K, int) bool)
	First() (K, int, bool)
	Next(K) (K, int, bool)
	FindNext(K) (K, int, table.NextStatus)
	Cursor() table.Cursor[K, int]
	All() iter.Seq2[K, int]
	IterateExisting() iter.Seq2[K, int]
	Backward() iter.Seq2[K, int]
	Keys() iter.Seq[K]
	Len() int
	Clear()
	Grow(int)
	Shrink()
	Freeze()
	Configure(...table.Option)
	SetObserver(table.Observer[K])
	Stats() table.Stats
	Buckets() int
	Chain(int) []K
	CheckInvariants() error
}

type stringTable = table.Table[string, int]

func withRule(name string) table.Option { return table.WithRule(adapt.MustParse(name)) }

// forEachForm runs test with the options of a table that starts small, and of one that starts chained.
func forEachForm(t *testing.T, test func(t *testing.T, options ...table.Option)) {
	t.Run("small", func(t *testing.T) { test(t) })
	t.Run("chained", func(t *testing.T) { test(t, table.WithCapacity(100)) })
}

func newWeakCustom(options ...table.Option) *table.Custom[string, int] {
	return table.NewCustom[string, int](func(key string) uint64 { return uint64(len(key)) }, func(a, b string) bool { return a == b }, options...)
}

// forEachContainer runs test on an empty Table and Custom of each form.
func forEachContainer(t *testing.T, test func(t *testing.T, subject container[string])) {
	forEachForm(t, func(t *testing.T, options ...table.Option) {
		t.Run("Table", func(t *testing.T) { test(t, table.New[string, int](options...)) })
		t.Run("Custom", func(t *testing.T) { test(t, newWeakCustom(options...)) })
	})
}

// fillKeys stores the first count of 2*count keys under their indexes, and returns all of them.
func fillKeys(subject container[string], count int) []string {
	keys := make([]string, 2*count)
	for i := range keys {
		if keys[i] = fmt.Sprint("key", i); i < count {
			subject.Set(keys[i], i)
		}
	}
	return keys
}

func newFilledTable(count int, options ...table.Option) (*stringTable, []string) {
	subject := table.New[string, int](options...)
	return subject, fillKeys(subject, count)
}

// requireEqual is require.Equal without its cost in a loop.
func requireEqual[T comparable](t require.TestingT, expected, actual T) {
	if expected != actual {
		require.Equal(t, expected, actual)
	}
}

type result struct {
	value int
	found bool
}

func newResult(value int, found bool) result { return result{value, found} }

func loadResult(pointer *int) result {
	if pointer == nil {
		return result{}
	}
	return result{*pointer, true}
}

type testEntry[K comparable] struct {
	key    K
	value  int
	isLive bool
}

func newEntry[K comparable](key K, value int, ok bool) testEntry[K] {
	return testEntry[K]{key, value, ok}
}

func runConcurrently(goroutineCount int, work func(random *rand.Rand, worker int)) {
	var group sync.WaitGroup
	for worker := range goroutineCount {
		group.Go(func() { work(rand.New(rand.NewPCG(1, uint64(worker))), worker) })
	}
	group.Wait()
}

func measureLiveHeap() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// operationLog is an Observer that keeps what it is told.
type operationLog []string

func (l *operationLog) Observe(op table.Op, key string) {
	*l = append(*l, [...]string{"hit ", "miss ", "set ", "delete ", "clear"}[op]+key)
}
