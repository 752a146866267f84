package adapt

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A ruleSpec describes one built-in rule.
type ruleSpec struct {
	syntax      string // the name, then a placeholder for each parameter
	isStateful  bool
	buildPolicy func(p *parameterParser) Policy
}

// listRuleSpecs returns the built-in rules. A package variable would be an initialization
// cycle, since a rule's BASE parameter is parsed recursively.
func listRuleSpecs() []ruleSpec {
	return []ruleSpec{
		{"hybrid[:ALPHA:T]", false, buildHybrid},
		{"static", false, func(*parameterParser) Policy { return static{} }},
		{"mtf", false, func(*parameterParser) Policy { return fixedMode(ModeMTF) }},
		{"transpose", false, func(*parameterParser) Policy { return fixedMode(ModeTranspose) }},
		{"count", true, func(*parameterParser) Policy { return count{} }},
		{"rfc", true, func(*parameterParser) Policy { return rfc{} }},
		{"move-ahead:K", false, func(p *parameterParser) Policy { return moveAhead(p.parseInteger("K", 1)) }},
		{"jump:P", false, func(p *parameterParser) Policy { return jump(math.Log1p(-p.parseFraction("P"))) }},
		{"pos:K", false, func(p *parameterParser) Policy { return pos(p.parseInteger("K", 1)) }},
		{"switch:K", false, func(p *parameterParser) Policy { return switchAt(p.parseInteger("K", 1)) }},
		{"bitner:N", false, func(p *parameterParser) Policy { return bitner(p.parseInteger("N", 0)) }},
		{"every:K[:BASE]", false, func(p *parameterParser) Policy { return every(p.parseWrapper("K")) }},
		{"in-a-row:K[:BASE]", true, func(p *parameterParser) Policy { return inARow(p.parseWrapper("K")) }},
		{"batched:K[:BASE]", true, func(p *parameterParser) Policy { return batched(p.parseWrapper("K")) }},
		{"wait:C[:BASE]", true, func(p *parameterParser) Policy { return wait(p.parseWrapper("C")) }},
		{"auto", true, func(*parameterParser) Policy { return new(auto) }},
	}
}

func buildHybrid(p *parameterParser) Policy {
	if len(p.fields) == 0 {
		return newHybrid(DefaultAlpha, DefaultAccesses)
	}
	return newHybrid(p.parseFraction("ALPHA"), p.parseInteger("T", 0))
}

// Spellings returns the syntax of each rule that [Parse] accepts, such as "pos:K".
func Spellings() []string {
	var syntaxes []string
	for _, spec := range listRuleSpecs() {
		syntaxes = append(syntaxes, spec.syntax)
	}
	return syntaxes
}

// ErrUnknownRule is wrapped by the error that [Parse] returns for an unknown rule name.
var ErrUnknownRule = errors.New("unknown rule")

// maxRuleLength limits the text of a rule in bytes, and therefore the nesting of BASE rules.
const maxRuleLength = 200

// Parse returns the rule that text denotes, such as "mtf", "hybrid:0.3:100" or
// "wait:3:transpose". [Spellings] lists the syntax.
func Parse(text string) (Rule, error) {
	switch {
	case text == "hybrid":
		return Rule{}, nil
	case len(text) > maxRuleLength:
		return Rule{}, fmt.Errorf("a rule must be at most %d bytes long, not %d", maxRuleLength, len(text))
	}
	return parseRule(text)
}

// MustParse is [Parse] for constant text. It panics on an error.
func MustParse(text string) Rule {
	rule, err := Parse(text)
	if err != nil {
		panic("adapt.MustParse: " + err.Error())
	}
	return rule
}

// parseRule is Parse, except that the result always has a non-nil policy.
func parseRule(text string) (Rule, error) {
	fields := strings.Split(text, ":")
	for _, spec := range listRuleSpecs() {
		if name, _, _ := strings.Cut(spec.syntax, ":"); strings.TrimSuffix(name, "[") != fields[0] {
			continue
		}
		parser := parameterParser{fields: fields[1:]}
		policy := spec.buildPolicy(&parser)
		if len(parser.fields) > 0 {
			parser.setError(errors.New("too many parameters"))
		}
		if parser.err != nil {
			return Rule{}, fmt.Errorf("rule %q: %w; the syntax is %s", text, parser.err, spec.syntax)
		}
		counter, _ := policy.(headCounter)
		return Rule{name: text, policy: policy, headCounter: counter, isStateful: spec.isStateful}, nil
	}
	return Rule{}, fmt.Errorf("%w %q; the rules are %s", ErrUnknownRule, text, strings.Join(Spellings(), ", "))
}

// A parameterParser consumes the fields after a rule's name.
type parameterParser struct {
	fields []string // not yet consumed
	err    error    // the first error
}

func (p *parameterParser) setError(err error) {
	if p.err == nil {
		p.err = err
	}
}

// popField consumes and returns the next field, or returns "" if there is none.
func (p *parameterParser) popField() string {
	if len(p.fields) == 0 {
		return ""
	}
	field := p.fields[0]
	p.fields = p.fields[1:]
	return field
}

func (p *parameterParser) parseInteger(name string, minimum uint64) uint64 {
	value, err := strconv.ParseUint(p.popField(), 10, 31)
	if err != nil || value < minimum {
		p.setError(fmt.Errorf("%s must be an integer from %d to %d", name, minimum, math.MaxInt32))
	}
	return value
}

func (p *parameterParser) parseFraction(name string) float64 {
	value, err := strconv.ParseFloat(p.popField(), 64)
	if err != nil || math.IsNaN(value) || value < 0 || value > 1 {
		p.setError(fmt.Errorf("%s must be a number from 0 to 1", name))
	}
	return value
}

// parseWrapper consumes the integer parameter name, then all remaining fields as BASE.
func (p *parameterParser) parseWrapper(name string) wrapper {
	k, baseText := p.parseInteger(name, 1), "mtf"
	if len(p.fields) > 0 {
		baseText, p.fields = strings.Join(p.fields, ":"), nil
	}
	base, err := parseRule(baseText)
	if err != nil {
		p.setError(err)
	} else if base.isStateful {
		p.setError(fmt.Errorf("BASE must be a stateless rule, such as mtf or transpose, not %s", base))
	}
	return wrapper{k, base.policy}
}
