package ranked_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine/ranked"
)

var rules = []string{
	"hybrid", "hybrid:0.2:50", "static", "mtf", "transpose", "count", "rfc", "move-ahead:40", "jump:0.02",
	"pos:50", "switch:100", "bitner:3000", "every:3", "in-a-row:2", "batched:2:transpose", "wait:3:move-ahead:7",
}

func Example() {
	list, total := ranked.New(adapt.MustParse("mtf"), false), 0
	for _, id := range []uint32{0, 1, 2, 3, 0, 1, 2, 3} {
		total += list.Access(id)
	}
	fmt.Println(total)
	// Output: 20
}

func TestEveryRuleIsCovered(t *testing.T) {
	for _, spelling := range adapt.Spellings() {
		name := spelling[:strings.IndexAny(spelling+":", ":[")]
		if name != "auto" {
			assert.Contains(t, strings.Join(rules, " "), name)
		}
	}
	assert.False(t, ranked.Supports(adapt.MustParse("auto")))
}

func TestCostsEqualThoseOfTheRealList(t *testing.T) {
	scale := 1000
	if testing.Short() {
		scale = 200
	}
	for _, spelling := range rules {
		for _, moveNew := range []bool{false, true} {
			t.Run(fmt.Sprint(spelling, " move-new ", moveNew), func(t *testing.T) {
				t.Parallel()
				// At full scale the first is long enough for three levels and for rebuilds; the second churns.
				compareWithRealList(t, adapt.MustParse(spelling), moveNew, 8*scale, 0)
				compareWithRealList(t, adapt.MustParse(spelling), moveNew, 3*scale, 15)
			})
		}
	}
}

func compareWithRealList(t *testing.T, rule adapt.Rule, moveNew bool, steps, deletePercent int) {
	t.Helper()
	require.True(t, ranked.Supports(rule))
	var (
		random      = rand.New(rand.NewPCG(1, 2))
		expected    = bucket.NewList[uint32, bool](bucket.ListOptions{Rule: rule, MoveNew: moveNew})
		actual      = ranked.New(rule, moveNew)
		id, idCount uint32
	)
	for step := range steps {
		switch draw := random.IntN(100); {
		case step == 0 || draw < 15:
			id, idCount = idCount, idCount+1
		case draw < 15+deletePercent:
			if id = random.Uint32N(idCount); expected.Delete(id) {
				actual.Delete(id)
			} else {
				expected.Find(id)
				require.Equal(t, expected.Cost(), actual.CountMiss())
			}
			continue
		case draw < 50:
			id = random.Uint32N(idCount)
		case draw < 80:
			id = random.Uint32N(1 + random.Uint32N(min(idCount, 60)))
		}
		if cost, rankedCost := expected.Access(id), actual.Access(id); cost != rankedCost {
			require.Equal(t, cost, rankedCost, "step %d", step)
		}
	}
	assert.Equal(t, expected.Len(), actual.Len())
	assert.Equal(t, expected.Monitor(), actual.Monitor())
}

func TestLoopUnderMoveToFrontStaysExactAndSmall(t *testing.T) {
	const length = 30_000
	list := ranked.New(adapt.MustParse("mtf"), true)
	loop := func() {
		for id := range uint32(length) {
			if cost := list.Access(id); cost != list.Len() {
				require.Equal(t, list.Len(), cost)
			}
		}
	}
	loop()
	loop()
	loop()
	assert.Less(t, testing.AllocsPerRun(3, loop), 4.0, "only rebuilds allocate")
}
