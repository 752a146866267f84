package engine

import (
	"context"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine/ranked"
)

// A listRun is one rule on the papers' single list.
type listRun struct {
	costMeter
	rule adapt.Rule
	// list looks an ID up, or enters it, and returns the cost. That takes O(log n),
	// except under auto, which traverses a real list.
	list     interface{ Access(id uint32) int }
	notifier *slowRunNotifier // nil for a list that is not traversed
}

func newListRun(rule adapt.Rule, moveNew bool, notifier *slowRunNotifier) *listRun {
	if ranked.Supports(rule) {
		return &listRun{rule: rule, list: ranked.New(rule, moveNew)}
	}
	return &listRun{rule: rule, list: bucket.NewList[uint32, struct{}](bucket.ListOptions{Rule: rule, MoveNew: moveNew}), notifier: notifier}
}

func (r *listRun) consumeBatch(ctx context.Context, b *keyBatch) error {
	for _, id := range b.ids {
		if err := ctx.Err(); err != nil {
			return err
		}
		found := int64(id) < r.entries
		r.countAccess(r.list.Access(id), found)
		r.notifier.checkCost(r.rule, &r.costMeter)
	}
	return nil
}

func (r *listRun) computeResult(withTimeline bool) (Result, int) {
	monitor := adapt.Monitor{Entries: uint64(r.entries), Accesses: uint64(r.accesses)}
	return r.getRuleResult(r.rule, countTransposing(r.rule, monitor), withTimeline), 1
}

// countTransposing returns 1 if a single list is in transpose mode, and otherwise 0.
func countTransposing(rule adapt.Rule, monitor adapt.Monitor) int {
	if rule.Mode(monitor) == adapt.ModeTranspose {
		return 1
	}
	return 0
}
