package syncmap

import (
	"sync/atomic"
	"unsafe"
)

// A tablePointer is an atomic.Pointer[Table] that may be copied once it is set, which the
// methods of a Concurrent that have value receivers require.
type tablePointer struct{ table unsafe.Pointer } // always a *Table

func (p *tablePointer) Load() *Table { return (*Table)(atomic.LoadPointer(&p.table)) }

func (p *tablePointer) CompareAndSwap(old, table *Table) bool {
	return atomic.CompareAndSwapPointer(&p.table, unsafe.Pointer(old), unsafe.Pointer(table))
}
