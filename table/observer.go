package table

// An Op is an operation on a table.
type Op uint8

// The operations. GetOrInsert, GetOrInsertPointer and Update report their lookup, and then
// OpSet if they stored a value. Peek, iteration and writes through a pointer report nothing.
const (
	OpHit    Op = iota // a lookup found the key
	OpMiss             // a lookup did not find the key
	OpSet              // a value was stored
	OpDelete           // the key was deleted, whether or not it was present
	OpClear            // the table was cleared; the key is the zero K
)

// An Observer is notified of each operation on a table, after the operation. It may keep the
// key, and must not use the table. Package trace has one that writes a file.
type Observer[K any] interface {
	Observe(op Op, key K)
}

func getLookupOp(found bool) Op {
	if found {
		return OpHit
	}
	return OpMiss
}

// reportOperation requires that s is observed.
func reportOperation[K, V any](s *store[K, V], op Op, key K) {
	s.index.GetObserver().(Observer[K]).Observe(op, key)
}
