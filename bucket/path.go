package bucket

import (
	"math"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/internal/keys"
)

// A Path names the fast paths that an [Index] currently offers.
type Path uint8

// The paths. In each form there is one for strings, one for words and one for any other keys.
const (
	PathNone Path = iota
	PathSmallString
	PathSmallWord
	PathSmallHash
	PathString
	PathWord
	PathHash
)

func getSmallPath(kind keys.Kind) Path {
	switch kind {
	case keys.KindString:
		return PathSmallString
	case keys.KindWord:
		return PathSmallWord
	default:
		return PathSmallHash
	}
}

// selectPath derives the path, and the limits that the inlined tests read, from the state of x.
func (x *Index) selectPath() {
	c := x.chains
	hasInlineRule := x.config == &defaultConfig || !x.config.MoveNew && x.flags&(flagMTF|flagTranspose) != 0
	switch {
	case x.IsObserved(), c == nil && !hasInlineRule, c != nil && (c.usesMaphash || c.modulus != 0):
		x.path = PathNone
	case c == nil:
		x.path = getSmallPath(x.kind)
	default:
		x.path = getSmallPath(x.kind) - PathSmallString + PathString
	}
	if c != nil {
		c.setRuleLimits(&x.config.Rule)
	}
}

func (c *chains) setRuleLimits(rule *adapt.Rule) {
	if c.headLimit = c.counterLimit; rule.Stateful() {
		c.headLimit = 0
	}
	switch c.maxSkippedPosition, c.maxFrontPosition = rule.MaxSkippedPosition(), 0; {
	case rule.GetFixedMode() == adapt.ModeMTF:
		c.maxFrontPosition = math.MaxUint32
	case rule.Mode(adapt.Monitor{}) != adapt.ModeOther:
		c.maxFrontPosition = 2 // where move-to-front and transpose agree
	}
}

// Path returns the fast path that lookups may take.
func (x *Index) Path() Path { return x.path }

// HasWordPath reports whether the path is [PathSmallWord] or [PathWord].
func (x *Index) HasWordPath() bool { return x.path == PathSmallWord || x.path == PathWord }

// HasSmallPath reports whether the path is one of the small form.
func (x *Index) HasSmallPath() bool { return PathSmallString <= x.path && x.path <= PathSmallHash }
