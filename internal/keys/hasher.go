package keys

// A Hasher computes the 31-bit hashes of the concurrent containers, which have no
// fallback against flooding.
type Hasher struct {
	secret   Secret
	kind     Kind
	isSeeded bool // strings have the same hashes in every process
}

// NewHasher returns a Hasher for K. seed and isSeeded are as for [NewSecret].
func NewHasher[K comparable](seed uint64, isSeeded bool) Hasher {
	return Hasher{NewSecret(seed, isSeeded), KindOf[K](), isSeeded}
}

// Kind returns the Kind of the key type.
func (h *Hasher) Kind() Kind { return h.kind }

// Word hashes a key of [KindWord].
func (h *Hasher) Word(word uint64) uint32 { return h.secret.HashWord(word) >> 1 }

// Short hashes 16 bytes.
func (h *Hasher) Short(w Words) uint32 { return HashSalted(h.secret.Salt(w), 0) >> 1 }

// Hash hashes any key. h must have been created for K.
func Hash[K comparable](h *Hasher, key K) uint32 {
	if MaybeString[K]() && h.kind == KindString {
		return h.hashString(AsString(key))
	}
	return h.Word(Hash64(h.kind, key))
}

func (h *Hasher) hashString(text string) uint32 {
	if h.isSeeded && len(text) > maxMedium {
		return h.Word(h.secret.HashLong(text))
	}
	return uint32(h.secret.hashString(text) * finalizer >> 33)
}
