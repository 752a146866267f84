package table_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table"
)

type keySet = table.Table[uint32, struct{}]

func insertRange(subject *keySet, start, end int) {
	for key := start; key < end; key++ {
		subject.Set(uint32(key), struct{}{})
	}
}

// requireRange requires that subject has exactly the keys from start up to end, in that order.
func requireRange(t *testing.T, subject *keySet, start, end int) {
	require.Equal(t, end-start, subject.Len())
	expected := uint32(start)
	for key := range subject.All() {
		requireEqual(t, expected, key)
		if expected++; key%16 == 0 || int(key) > end-10_000 {
			requireEqual(t, true, subject.PeekPointer(key) != nil)
		}
	}
}

func measureAllocatedBytes(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestOperationsWhileTheNextNodesArePrepared(t *testing.T) {
	if testing.Short() {
		t.Skip("the table has a million entries")
	}
	const (
		capacity   = 1 << 20 // the minimum for which the next array is prepared
		entryCount = capacity - 4000
		megabyte   = 1 << 20
	)
	original := table.New[uint32, struct{}](table.WithCapacity(capacity / 2))
	insertRange(original, 0, entryCount-100)
	// A clone has no next array, and allocates one in its next step.
	newSubject := func(t *testing.T) *keySet {
		subject := original.Clone()
		require.Greater(t, measureAllocatedBytes(func() { insertRange(subject, entryCount-100, entryCount) }), 16*megabyte)
		return subject
	}
	t.Run("Delete", func(t *testing.T) {
		subject := newSubject(t)
		subject.Delete(0)
		assert.Less(t, measureAllocatedBytes(func() { insertRange(subject, entryCount, capacity+100) }), 16*megabyte)
		requireRange(t, subject, 1, capacity+100)
	})
	t.Run("Grow within the capacity", func(t *testing.T) {
		subject := original.Clone()
		subject.Grow(capacity - subject.Len())
		assert.Less(t, measureAllocatedBytes(func() { insertRange(subject, entryCount-100, capacity) }), megabyte)
	})
	t.Run("Grow beyond the next capacity", func(t *testing.T) {
		subject := newSubject(t)
		subject.Grow(capacity + 20_000)
		assert.Less(t, measureAllocatedBytes(func() { insertRange(subject, entryCount, entryCount+capacity+20_000) }), megabyte)
		requireRange(t, subject, 0, entryCount+capacity+20_000)
	})
	t.Run("Shrink", func(t *testing.T) {
		subject := newSubject(t)
		before := measureLiveHeap()
		subject.Shrink()
		assert.Greater(t, before-measureLiveHeap(), 16*megabyte)
		insertRange(subject, entryCount, entryCount+100)
		requireRange(t, subject, 0, entryCount+100)
	})
	t.Run("Freeze", func(t *testing.T) {
		subject := newSubject(t)
		before := measureLiveHeap()
		subject.Freeze()
		assert.Greater(t, before-measureLiveHeap(), 16*megabyte, "bytes released by Freeze")
		runtime.KeepAlive(subject)
	})
	runtime.KeepAlive(original)
}

// The doubling of 2^18 buckets starts at 163,840 entries, and takes about 1,300 insertions.
func TestNodesAreReplacedWhileTheBucketsDouble(t *testing.T) {
	const startCount, endCount = 163_840 + 600, 163_840 + 4000
	for name, deletedCount := range map[string]int{"growth": 0, "compaction": 1} {
		t.Run(name, func(t *testing.T) {
			subject := table.New[uint32, struct{}](table.WithCapacity(startCount / 2))
			insertRange(subject, 0, startCount) // fills the doubled array
			require.Equal(t, 1<<18, subject.Buckets())
			for key := range deletedCount {
				subject.Delete(uint32(key))
			}
			insertRange(subject, startCount, endCount)
			assert.Equal(t, 1<<19, subject.Buckets())
			require.NoError(t, subject.CheckInvariants())
			requireRange(t, subject, deletedCount, endCount)
		})
	}
}

func TestCloneAndClearDiscardTheNextBuckets(t *testing.T) {
	const rehashStart, otherStart = 163_840, 1 << 30
	subject := new(keySet)
	insertRange(subject, 0, rehashStart+10)
	clone := subject.Clone()
	for offset := 10; offset < 600; offset++ {
		subject.Set(uint32(rehashStart+offset), struct{}{})
		clone.Set(uint32(otherStart+offset), struct{}{})
	}
	insertRange(clone, otherStart+600, otherStart+4000)
	require.Equal(t, 1<<19, clone.Buckets())
	require.NoError(t, clone.CheckInvariants())

	require.Equal(t, 1<<18, subject.Buckets(), "the rehash is in progress")
	subject.Clear()
	insertRange(subject, otherStart, otherStart+rehashStart+4000)
	require.Equal(t, 1<<19, subject.Buckets())
	require.NoError(t, subject.CheckInvariants())
}
