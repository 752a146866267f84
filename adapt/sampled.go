package adapt

// Samplable reports whether r is valid in a container that applies it to a sample of the
// hits and counts in a [PackedCounters]. It is true for mtf, transpose, static, and a
// hybrid whose T is at most [MaxSampledAccesses].
func (r Rule) Samplable() bool {
	switch policy := r.policy.(type) {
	case nil, fixedMode, static:
		return true
	case hybrid:
		return policy.minAccesses <= MaxSampledAccesses
	}
	return false
}

// MaxSampledAccesses is a lower bound on the access count of a [PackedCounters] that was
// halved because it was full.
const MaxSampledAccesses = 30_000
