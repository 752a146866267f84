package table_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/table"
)

func TestRuleThatPanicsOnANewEntryLeavesNoState(t *testing.T) {
	shouldPanic, lastCount := false, uint64(0)
	rule := adapt.Custom("counting", adapt.PolicyFunc(func(access adapt.Access, state *adapt.State) adapt.Move {
		record := state.Record(access)
		record.Count++
		if lastCount = record.Count; shouldPanic {
			panic("rule failed")
		}
		return adapt.Move{To: 1}
	}))
	subject := table.New[string, int](table.WithRule(rule), table.WithMoveNew())
	subject.Set("first", 1)
	shouldPanic = true
	require.PanicsWithValue(t, "rule failed", func() { subject.Set("second", 2) })
	shouldPanic = false
	require.NoError(t, subject.CheckInvariants())
	assert.EqualValues(t, subject.Len(), subject.Stats().Entries)
	subject.Set("third", 3)
	assert.EqualValues(t, 1, lastCount, "Count of a new record")
}

// recoverPanic calls f, and discards its panic if there is one.
func recoverPanic(f func()) {
	defer func() { _ = recover() }()
	f()
}

type observerFunc func(table.Op, int)

func (f observerFunc) Observe(op table.Op, key int) { f(op, key) }

// The callbacks in these tests replace an array of 20 nodes with one of 14, so slot 19 is out of range.

func TestObserverThatShrinksTheTableCausesNoAccessOutOfRange(t *testing.T) {
	subject := table.New[int, int]()
	for key := range 20 {
		subject.Set(key, key)
	}
	stalePointer := subject.PeekPointer(19)
	subject.SetObserver(observerFunc(func(op table.Op, _ int) {
		if op == table.OpHit {
			subject.Clear()
			subject.Shrink()
		}
	}))
	var pointer *int
	recoverPanic(func() { pointer = subject.GetPointer(19) })
	assert.True(t, pointer == nil || pointer == stalePointer, "GetPointer returned an address outside both arrays")
}

func TestEqualityThatShrinksTheTableCausesNoAccessOutOfRange(t *testing.T) {
	var subject *table.Custom[int, int]
	shouldShrink := false
	subject = table.NewCustom[int, int](func(key int) uint64 { return uint64(key) }, func(a, b int) bool {
		if shouldShrink {
			subject.Clear()
			subject.Shrink()
		}
		return a == b
	})
	for key := range 20 {
		subject.Set(key, key)
	}
	stalePointer := subject.PeekPointer(19)
	shouldShrink = true
	var pointer *int
	recoverPanic(func() { pointer = subject.PeekPointer(19) })
	assert.True(t, pointer == nil || pointer == stalePointer, "PeekPointer returned an address outside both arrays")
}
