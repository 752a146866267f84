package bucket

import (
	"runtime"
	"sync/atomic"

	"github.com/selforg-go/selforg/internal/relaxed"
)

// The version word of an Index increases by versionStep with each change to its slots, and each
// relink of the chained form. Its low bits tell whether a write or a relink is in progress.
const (
	relinkBit   = 1
	writeBit    = 2
	versionStep = 4
)

// ConcurrentWritesMessage is the panic value for a detected race with a writer.
const ConcurrentWritesMessage = "table: concurrent writes, or a write concurrent with Get"

// Version returns a number that changes whenever a slot changes or is deleted.
func (x *Index) Version() uint32 { return relaxed.Load(&x.version) }

// loadVersion starts a search. It clears relinkBit, so that a version that was loaded during a
// relink matches no later state.
func (x *Index) loadVersion() uint32 {
	version := atomic.LoadUint32(&x.version)
	if version&writeBit != 0 {
		panic(ConcurrentWritesMessage)
	}
	return version &^ relinkBit
}

func (x *Index) isUnchanged(version uint32) bool { return atomic.LoadUint32(&x.version) == version }

// tryLockRelinks succeeds only if nothing has changed since version was loaded.
func (x *Index) tryLockRelinks(version uint32) bool {
	return atomic.CompareAndSwapUint32(&x.version, version, version|relinkBit)
}

// unlockRelinks needs only that earlier stores are not reordered after it. [relaxed.Store] is a plain
// store only on processors that keep stores in order.
func (x *Index) unlockRelinks(version uint32) { relaxed.Store(&x.version, version) }

// withRelinkLock calls read while no relink can start, and returns the current version.
func (x *Index) withRelinkLock(read func()) uint32 {
	version := x.loadVersion()
	for ; !x.tryLockRelinks(version); version = x.loadVersion() {
		runtime.Gosched()
	}
	defer x.unlockRelinks(version) // no link has changed
	read()
	return version
}

// readConsistent calls read, and again under the lock if a relink overlapped it.
func (x *Index) readConsistent(read func()) {
	version := x.loadVersion()
	if read(); !x.isUnchanged(version) {
		x.withRelinkLock(read)
	}
}

// beginWrite starts a change to the slots, which [Index.EndWrite] ends. version is from before
// the search. The two detect racing writers with plain loads and stores, as Go's map does.
func (x *Index) beginWrite(version uint32) {
	if x.version != version {
		panic(ConcurrentWritesMessage)
	}
	x.version = version + versionStep + writeBit
}

// BeginOverwrite starts a change to the value or key of a live slot, which [Index.EndWrite] ends.
// It panics if x is frozen.
func (x *Index) BeginOverwrite() {
	if x.CheckMutable(); x.version&writeBit != 0 {
		panic(ConcurrentWritesMessage)
	}
	x.version |= writeBit
}

// EndWrite panics if another write has overlapped the one that it ends.
func (x *Index) EndWrite() {
	if x.version&writeBit == 0 {
		panic(ConcurrentWritesMessage)
	}
	x.version &^= writeBit
}

// beginResize is beginWrite for a change that replaces arrays. Two of those must never
// overlap, so it is atomic, and it sets a flag that a racing plain write cannot erase. A length
// out of range is the trace of an earlier race that went undetected.
func (x *Index) beginResize(version uint32) {
	x.CheckResizable()
	if !atomic.CompareAndSwapUint32(&x.version, version, version+versionStep+writeBit) || uint(x.Len()) > uint(x.Capacity()) {
		panic(ConcurrentWritesMessage)
	}
	x.flags |= flagResizing
}

func (x *Index) endResize() {
	x.EndWrite()
	x.flags &^= flagResizing
}
