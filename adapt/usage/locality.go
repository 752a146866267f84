package usage

// ShuffledCost returns the total cost of move-to-front on one list that starts
// empty, averaged over every permutation of the stream's accesses. It is exact, and
// needs no shuffle and no list. With moveNew, a new key moves to the front too;
// otherwise it stays last.
//
// A stream has locality to the extent that its own order costs less than this.
func (p Profile) ShuffledCost(moveNew bool) float64 {
	// An access costs 1, and 1 more for each preceding key. Under move-to-front, the
	// relative order of two keys depends only on the accesses to those two.
	total := float64(p.accesses)
	for i, g := range p.groups {
		keys := float64(g.Keys)
		// The conversions forbid fused multiply-add, whose results vary by machine.
		costPerKey := float64((keys - 1) / 2 * computePairCost(g.Count, g.Count, moveNew))
		for _, lessFrequent := range p.groups[i+1:] {
			costPerKey += float64(float64(lessFrequent.Keys) * computePairCost(g.Count, lessFrequent.Count, moveNew))
		}
		total += float64(keys * costPerKey)
	}
	return total
}

// computePairCost returns the expected number of accesses to two keys, with the access
// counts first and second, that find the other key earlier in the list.
func computePairCost(first, second uint64, moveNew bool) float64 {
	a, b := float64(first), float64(second)
	alternations := 2 * a * b / (a + b)
	if moveNew {
		return alternations
	}
	// Leaving the later key last changes only the next access to either: it
	// costs 1 more if it repeats that key, and 1 less if it returns to the other.
	repeats := float64(a * b * float64(min(first-1, 1)+min(second-1, 1)))
	returns := float64(a*(a-1)) + float64(b*(b-1))
	return alternations + (repeats-returns)/((a+b)*(a+b-1))
}

// Locality returns [Profile.ShuffledCost] divided by cost, the total cost of move-to-front
// on the stream in its actual order. It is near 1 for independent accesses, above 1 for
// bursts, and below 1 for cyclic scans. It is 1 for the empty stream.
func (p Profile) Locality(cost uint64, moveNew bool) float64 {
	if cost == 0 {
		return 1
	}
	return p.ShuffledCost(moveNew) / float64(cost)
}
