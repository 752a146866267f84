package adapt_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bucket"
)

// generateSkewedKeys returns a fixed stream over 30 keys, in which low keys are more frequent.
func generateSkewedKeys() []string {
	random := rand.New(rand.NewPCG(1, 2))
	return generateKeys(1000, func(int) int { return random.IntN(1 + random.IntN(30)) })
}

func measureRuleCosts(rule adapt.Rule) []int {
	return measureListCosts(bucket.ListOptions{Rule: rule}, generateSkewedKeys())
}

func TestEquivalentRulesHaveEqualCosts(t *testing.T) {
	for rule, aliases := range map[string]string{
		"mtf":       "pos:1 jump:0 switch:99 move-ahead:99 bitner:1000 hybrid:0:0 every:1 in-a-row:1 batched:1 wait:1",
		"transpose": "jump:1 move-ahead:1 pos:99 switch:1 switch:2 bitner:0 hybrid:1:0 every:1:transpose wait:1:every:1:jump:1",
		"static":    "every:3:static wait:1001 in-a-row:1001",
		"hybrid":    "hybrid:0.4:180 every:1:hybrid",
	} {
		for _, moveNew := range []bool{false, true} {
			expected := measureListCosts(bucket.ListOptions{Rule: adapt.MustParse(rule), MoveNew: moveNew}, generateSkewedKeys())
			for alias := range strings.FieldsSeq(aliases) {
				actual := measureListCosts(bucket.ListOptions{Rule: adapt.MustParse(alias), MoveNew: moveNew}, generateSkewedKeys())
				assert.Equal(t, expected, actual, "%s is equivalent to %s", alias, rule)
			}
		}
	}
}

// measureRegret returns a rule's mean cost on BAAB repeated, minus the cost of either fixed
// order of the list AB.
func measureRegret(rule string, accesses, runCount int) float64 {
	cost := 0
	for seed := range runCount {
		list := newPreloadedList(bucket.ListOptions{Rule: adapt.MustParse(rule).WithSeed(uint64(seed))}, "AB")
		for i := range accesses {
			cost += list.Access(rune("BAAB"[i%4]))
		}
	}
	return float64(cost)/float64(runCount) - 1.5*float64(accesses)
}

func TestRFCRegretGrowsAsSquareRootOfAccessCount(t *testing.T) {
	for accesses, expected := range map[int]float64{100: 2.58, 1000: 7.77, 10_000: 24.14} {
		// 200 runs leave a standard error of about 6%.
		assert.InEpsilon(t, expected, measureRegret("rfc", accesses, 200), 0.2, "T = %d", accesses)
		assert.Equal(t, float64(accesses)/2, measureRegret("count", accesses, 1))
	}
}

func TestJumpDistanceIsGeometric(t *testing.T) {
	const p, position, sampleCount = 0.3, 6, 40_000
	rule := adapt.MustParse("jump:0.3")
	state := rule.NewState()
	var frequencies [position]float64
	for range sampleCount {
		frequencies[rule.Decide(adapt.Access{Position: position}, &state).To] += 1.0 / sampleCount
	}
	assert.InDelta(t, math.Pow(1-p, position-2), frequencies[1], 0.01)
	for to := 2; to < position; to++ {
		assert.InDelta(t, p*math.Pow(1-p, float64(position-1-to)), frequencies[to], 0.01, "to %d", to)
	}
}

func TestSeedDeterminesRandomChoices(t *testing.T) {
	for _, name := range []string{"rfc", "jump:0.5", "wait:2:jump:0.5"} {
		rule := adapt.MustParse(name)
		assert.Equal(t, measureRuleCosts(rule), measureRuleCosts(rule.WithSeed(0)), name)
		seededCosts := measureRuleCosts(rule.WithSeed(7))
		assert.Equal(t, seededCosts, measureRuleCosts(rule.WithSeed(7)), name)
		assert.NotEqual(t, seededCosts, measureRuleCosts(rule.WithSeed(8)), name)
	}
}

func TestEveryRuleRoundTripsThroughText(t *testing.T) {
	placeholders := strings.NewReplacer("[", "", "]", "", "ALPHA", "0.25", "BASE", "pos:2", "P", "0.5", "K", "3", "C", "3", "N", "9", "T", "50")
	for _, syntax := range adapt.Spellings() {
		requiredPart, _, _ := strings.Cut(syntax, "[")
		for _, text := range []string{placeholders.Replace(syntax), placeholders.Replace(requiredPart)} {
			rule, err := adapt.Parse(text)
			require.NoError(t, err)
			assert.Equal(t, text, rule.String())

			encoded, err := json.Marshal(rule)
			require.NoError(t, err)
			var decoded adapt.Rule
			require.NoError(t, json.Unmarshal(encoded, &decoded))
			assert.Equal(t, rule, decoded)

			tableCosts, _ := measureTableCosts(bucket.ListOptions{Rule: rule}, 1, generateSkewedKeys())
			assert.Equal(t, measureRuleCosts(rule), tableCosts, "%s on a table of one bucket", rule)
		}
	}
}

func TestParseErrorsStateValidValues(t *testing.T) {
	for text, expected := range map[string]string{
		"":                             "the rules are hybrid[:ALPHA:T], static, mtf",
		"lru":                          `unknown rule "lru"`,
		"pos":                          "the syntax is pos:K",
		"pos:0":                        "K must be an integer from 1 to 2147483647",
		"move-ahead:-1":                "K must be an integer from 1",
		"switch:2147483648":            "K must be an integer from 1",
		"bitner:1.5":                   "N must be an integer from 0",
		"jump:2":                       "P must be a number from 0 to 1",
		"jump:NaN":                     "P must be a number from 0 to 1",
		"hybrid:-0.1:180":              "ALPHA must be a number from 0 to 1",
		"hybrid:0.4":                   "T must be an integer",
		"mtf:1":                        "too many parameters",
		"wait:0":                       "C must be an integer from 1",
		"wait:2:count":                 "BASE must be a stateless rule",
		"every:2:pos:0":                "K must be an integer from 1",
		strings.Repeat("every:2:", 99): "at most 200 bytes",
	} {
		rule := adapt.MustParse("mtf")
		require.ErrorContains(t, rule.UnmarshalText([]byte(text)), expected)
		assert.Equal(t, "mtf", rule.String(), "an error leaves the rule unchanged")
		assert.Panics(t, func() { adapt.MustParse(text) })
	}
}

func newCustomRule(decide func(adapt.Access, *adapt.State) adapt.Move) adapt.Rule {
	return adapt.Custom("custom", adapt.PolicyFunc(decide))
}

func TestCustomRuleStoresRecords(t *testing.T) {
	rule := newCustomRule(func(access adapt.Access, state *adapt.State) adapt.Move {
		state.Record(access).Count++
		return adapt.Move{Below: state.Record(access).Count}
	})
	expected := measureRuleCosts(adapt.MustParse("count"))
	tableCosts, _ := measureTableCosts(bucket.ListOptions{Rule: rule}, 1, generateSkewedKeys())
	assert.Equal(t, expected, measureRuleCosts(rule))
	assert.Equal(t, expected, tableCosts)
	assert.Equal(t, "custom", rule.String())
}

func TestCustomTargetsAreClamped(t *testing.T) {
	for to, equivalent := range map[int]string{math.MinInt: "mtf", 0: "mtf", math.MaxInt: "static"} {
		rule := newCustomRule(func(adapt.Access, *adapt.State) adapt.Move { return adapt.Move{To: to} })
		assert.Equal(t, measureRuleCosts(adapt.MustParse(equivalent)), measureRuleCosts(rule))
	}
	assert.Panics(t, func() { adapt.Custom("custom", nil) })
}

func TestPanickingRuleLeavesTheListUsable(t *testing.T) {
	list := newPreloadedList(bucket.ListOptions{Rule: newCustomRule(func(access adapt.Access, _ *adapt.State) adapt.Move {
		if access.Position == 3 {
			panic("stop")
		}
		return adapt.Move{To: 1}
	})}, "ABC")
	assert.Panics(t, func() { list.Access('C') })
	list.Access('B')
	assert.Equal(t, "BAC", getOrder(list))
}
