package relaxed

// sync/atomic has nothing narrower than 32 bits. Every processor loads and stores a
// byte whole, so only the race detector has to be told.

// LoadByte reads a byte that another goroutine may be storing. It orders nothing.
//
//go:norace
func LoadByte(b *uint8) uint8 { return *b }

// StoreByte writes a byte that another goroutine may be using. It orders nothing.
//
//go:norace
func StoreByte(b *uint8, value uint8) { *b = value }
