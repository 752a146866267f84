// Package ranked gives the exact costs of a self-organizing list without traversing
// it. It keeps the list's order in a counted tree, so an access takes O(log n),
// and it asks the same [adapt.Rule] as the real list does.
package ranked

import "github.com/selforg-go/selforg/adapt"

// A List is a self-organizing list of dense ids: the first record is 0, and each
// new record takes the next number or that of a deleted one.
type List struct {
	rule    adapt.Rule
	moveNew bool
	state   adapt.State
	monitor adapt.Monitor
	order   tree
	runs    countRuns
}

// Supports reports whether a List can follow a built-in rule. It cannot follow
// auto, which leaves counts unsorted and samples the real list's array.
func Supports(rule adapt.Rule) bool { return rule.String() != "auto" }

// New returns an empty list under a built-in rule that it [Supports]. With
// moveNew, the rule applies to a new record too.
func New(rule adapt.Rule, moveNew bool) *List {
	return &List{rule: rule, moveNew: moveNew, state: rule.NewState(), order: newTree()}
}

// Len returns the number of records.
func (l *List) Len() int { return l.order.length }

// Monitor returns the records entered and the accesses so far.
func (l *List) Monitor() adapt.Monitor { return l.monitor }

// Access looks id up, or enters it if it is not there, and returns the cost.
func (l *List) Access(id uint32) int {
	l.monitor.Accesses++
	isNew := !l.order.contains(id)
	if isNew {
		l.enterRecord(id)
	}
	position := l.order.findPosition(id)
	access := adapt.Access{Position: position, Monitor: l.monitor, Index: int(id)}
	switch {
	case isNew && !l.moveNew:
		l.rule.Entered(access, &l.state)
	case isNew || uint32(position) > l.rule.MaxSkippedPosition():
		move := l.rule.Decide(access, &l.state)
		if move.Below != 0 {
			move.To = l.runs.promoteRecord(move.Below)
		}
		l.order.moveID(id, position, move.To)
	}
	return position
}

func (l *List) enterRecord(id uint32) {
	l.monitor.Entries++
	l.order.appendID(id)
	if l.rule.Stateful() && int(id) == len(l.state.Records) {
		l.state.Records = append(l.state.Records, adapt.Record{})
	}
}

// CountMiss counts a lookup that fails and enters nothing, and returns its cost.
func (l *List) CountMiss() int {
	l.monitor.Accesses++
	return l.Len()
}

// Delete removes an id that is in the list. It is not an access.
func (l *List) Delete(id uint32) {
	l.order.removeID(id)
	if l.rule.Stateful() {
		l.runs.removeRecord(l.state.Records[id].Count)
		l.state.Records[id] = adapt.Record{}
	}
}

// countRuns answers [adapt.Move.Below] for count and rfc. They raise a count by one and
// keep the list sorted, so a record goes to the front of those it was tied with.
type countRuns struct {
	countedRecords int            // records whose count is above 0
	byCount        map[uint64]run // by count, for the counts above 0 that a record has
}

// A run is the records that have one count.
type run struct{ first, length int }

// promoteRecord updates the runs for a record that has reached count, and returns its new position.
func (t *countRuns) promoteRecord(count uint64) (position int) {
	if t.byCount == nil {
		t.byCount = make(map[uint64]run)
	}
	switch oldRun := t.byCount[count-1]; oldRun.length {
	case 0:
		t.countedRecords++
		position = t.countedRecords
	case 1:
		position = oldRun.first
		delete(t.byCount, count-1)
	default:
		position = oldRun.first
		t.byCount[count-1] = run{oldRun.first + 1, oldRun.length - 1}
	}
	newRunLength := t.byCount[count].length
	t.byCount[count] = run{position - newRunLength, newRunLength + 1}
	return position
}

// removeRecord updates the runs for the deletion of a record with this count. Under rules that keep no
// order by count there are no runs, and it does nothing.
func (t *countRuns) removeRecord(count uint64) {
	oldRun, ok := t.byCount[count]
	if !ok {
		return
	}
	t.countedRecords--
	if t.byCount[count] = (run{oldRun.first, oldRun.length - 1}); oldRun.length == 1 {
		delete(t.byCount, count)
	}
	for other, laterRun := range t.byCount {
		if other < count {
			t.byCount[other] = run{laterRun.first - 1, laterRun.length}
		}
	}
}
