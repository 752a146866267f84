package simon

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
)

// MaxKeys is the maximum number of keys in a [Zipf] distribution.
const MaxKeys = 1 << 25

// Zipf is the Zipf-Mandelbrot distribution (Kim's equation 2.3): the key of rank r,
// which is key r-1, has a probability in proportion to (r+Shift)^-Exponent.
type Zipf struct {
	Keys     int     // from 1 to MaxKeys
	Exponent float64 // 1 is Zipf's law, and 0 is uniform
	Shift    float64 // greater than -1; a larger value flattens the first ranks
}

// Probabilities returns the probability of each key.
func (z Zipf) Probabilities() ([]float64, error) {
	if err := z.validate(); err != nil {
		return nil, err
	}
	p, sum := make([]float64, z.Keys), 0.0
	for i := range p {
		// Weights are relative to the first, so they cannot overflow or all be 0.
		p[i] = math.Pow((float64(i+1)+z.Shift)/(1+z.Shift), -z.Exponent)
		sum += p[i]
	}
	for i := range p {
		p[i] /= sum
	}
	return p, nil
}

func (z Zipf) validate() error {
	switch {
	case !(z.Exponent >= 0 && z.Exponent <= math.MaxFloat64):
		return fmt.Errorf("exponent must be a finite number, 0 or more, not %v", z.Exponent)
	case !(z.Shift > -1 && z.Shift <= math.MaxFloat64):
		return fmt.Errorf("shift must be a finite number above -1, not %v", z.Shift)
	}
	return checkInteger("keys", z.Keys, 1, MaxKeys)
}

// An Urn is the multinomial urn model: a fixed set of keys, each drawn
// independently with a fixed probability. It stores 8 bytes per key.
type Urn struct {
	columns []aliasColumn
	random  randomSource
}

// An aliasColumn is one of the equally probable columns of Walker's alias table.
type aliasColumn struct {
	threshold uint32 // the probability of the column's own key, in units of 2⁻³²
	alias     uint32 // the key that is drawn otherwise
}

// NewUrn returns an urn that draws from z.
func NewUrn(z Zipf, seed uint64) (*Urn, error) {
	p, err := z.Probabilities()
	if err != nil {
		return nil, err
	}
	return &Urn{buildAliasTable(p), newRandomSource(seed, 0)}, nil
}

// buildAliasTable overwrites p, which must be in descending order. The first unprocessed key
// is the alias of the last unprocessed columns until its remaining probability is below
// the column width. The next key is then the alias of its column.
func buildAliasTable(p []float64) []aliasColumn {
	columns, width := make([]aliasColumn, len(p)), 1/float64(len(p))
	fillColumn := func(key, from int) {
		columns[key] = aliasColumn{uint32(min(max(p[key]/width*0x1p32, 0), math.MaxUint32)), uint32(from)}
		p[from] -= width - p[key]
	}
	first := 0
	for last := len(p) - 1; first < last; {
		if p[first] < width {
			fillColumn(first, first+1)
			first++
		} else {
			fillColumn(last, first)
			last--
		}
	}
	columns[first].alias = uint32(first)
	return columns
}

// Next returns the key of the next access.
func (u *Urn) Next() int { return u.drawKey(&u.random) }

func (u *Urn) drawKey(r *randomSource) int {
	key, fraction := bits.Mul64(r.Uint64(), uint64(len(u.columns)))
	column := u.columns[key]
	// A mask replaces a branch, whose misprediction would be detected only after the cache miss.
	keyMask := uint64(int64(fraction>>32-uint64(column.threshold)) >> 63)
	return int(key&keyMask | uint64(column.alias)&^keyMask)
}

// MarkovOptions configures a [Markov] chain.
type MarkovOptions struct {
	Zipf               // the urn that the keys and their successors come from
	Successors int     // successors per key, duplicates included; from 1 to MaxKeys
	Follow     float64 // the probability that the next key is a successor of the last
	Seed       uint64
}

// A Markov is a first-order Markov chain. Each key has a few successors, drawn
// once from an urn. The next key is one of them, or else an independent draw from the
// urn, so that the chain has no absorbing cycle unless Follow is 1.
type Markov struct {
	options MarkovOptions
	urn     *Urn
	last    int
}

// NewMarkov returns a chain, which starts from a key drawn from its urn.
func NewMarkov(options MarkovOptions) (*Markov, error) {
	err := cmp.Or(checkInteger("successors", options.Successors, 1, MaxKeys), checkProbability("follow", options.Follow))
	if err != nil {
		return nil, err
	}
	urn, err := NewUrn(options.Zipf, options.Seed)
	if err != nil {
		return nil, err
	}
	return &Markov{options, urn, urn.Next()}, nil
}

// Next returns the key of the next access.
func (m *Markov) Next() int {
	r := &m.urn.random
	if r.drawBernoulli(m.options.Follow) {
		// Successors are not stored: each is recomputed from its own random stream.
		edge := newRandomSource(m.options.Seed, uint64(m.last+1)*MaxKeys+uint64(r.drawIndex(m.options.Successors)))
		r = &edge
	}
	m.last = m.urn.drawKey(r)
	return m.last
}
