//go:build amd64 && !purego && !race

package relaxed

// The Go memory model guarantees that a racing read of one machine word observes a value that was
// written to it. sync/atomic would add a full fence to every store. The race detector needs it.

// Load reads a word that another goroutine may be storing.
func Load(word *uint32) uint32 { return *word }

// Store writes a word that another goroutine may be loading.
func Store(word *uint32, value uint32) { *word = value }

// Load64 is [Load] for 64 bits, which must be aligned.
func Load64(word *uint64) uint64 { return *word }

// Store64 is [Store] for 64 bits, which must be aligned.
func Store64(word *uint64, value uint64) { *word = value }
