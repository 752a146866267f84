package table

import (
	"hash/maphash"
	"iter"
	"reflect"
	"sync"

	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
)

// A Custom is a [Table] with the caller's own hash and equality, for keys that are not
// comparable or that fold case. Create one with [NewCustom] or [NewCustomWithHasher], or call
// Init on one that is embedded by value. Its methods are those of [CustomOf].
type Custom[K, V any] = CustomOf[K, V, maphash.Hasher[K]]

// A CustomOf is a [Custom] whose zero value is ready to use: it hashes and compares keys with
// the zero H. That requires that H is not an interface, pointer or function type.
//
// An entry keeps the key with which it was inserted. The hash is mixed with a secret, so it
// need not be well distributed. But keys with the same hash share a chain: if an adversary
// chooses the keys, the hash must be keyed, as those of hash/maphash are.
//
// Equal keys must have equal hashes. The hash and the equality must not use the table; if one
// panics, the table is unchanged. For those that return errors, see [CustomOf.GetWithHash].
type CustomOf[K, V any, H maphash.Hasher[K]] struct {
	store *store[K, V] // nil until the first write
	hash  func(K) uint64
	equal func(a, b K) bool // nil if hash is
}

// NewCustom returns an empty table with the given functions and options.
func NewCustom[K, V any](hash func(K) uint64, equal func(a, b K) bool, options ...Option) *Custom[K, V] {
	a := new(struct {
		storeAllocation[K, V]
		table Custom[K, V]
	})
	a.table.store = initStore(&a.storeAllocation, keys.KindCustom)
	a.table.Init(hash, equal, options...)
	return &a.table
}

// NewCustomWithHasher returns an empty table that uses hasher with a secret seed.
func NewCustomWithHasher[K, V any](hasher maphash.Hasher[K], options ...Option) *Custom[K, V] {
	if hasher == nil {
		panic("table.NewCustomWithHasher: hasher must be non-nil")
	}
	return NewCustom[K, V](func(key K) uint64 { return hashWith(hasher, key) }, hasher.Equal, options...)
}

// Init sets the functions and options of an empty table that has no functions yet, such as one that
// is embedded by value.
func (t *CustomOf[K, V, H]) Init(hash func(K) uint64, equal func(a, b K) bool, options ...Option) {
	if hash == nil || equal == nil {
		panic("table.Custom: hash and equal must be non-nil")
	}
	if t.hash != nil {
		panic("table.Custom: Init on a table that already has a hash and equality") // a copy would keep the old ones
	}
	if s := ensureCustomStore(t); len(options) > 0 {
		configureIndex(&s.index, nodes.GetAllocator[K, V](), options)
	} else {
		s.index.CheckEmpty()
	}
	t.hash, t.equal = hash, equal
}

var (
	hasherSeed = maphash.MakeSeed()
	// A maphash.Hash escapes through the Hasher interface, so a pool saves an allocation per hash.
	hashStates = sync.Pool{New: func() any { return new(maphash.Hash) }}
)

func hashWith[K any](hasher maphash.Hasher[K], key K) uint64 {
	state := hashStates.Get().(*maphash.Hash)
	state.SetSeed(hasherSeed)
	hasher.Hash(state, key)
	hash := state.Sum64()
	hashStates.Put(state)
	return hash
}

const uninitializedMessage = "table: this Custom has no hash and equality; call NewCustom, NewCustomWithHasher or Init"

func hasUsableZero(hasherType reflect.Type) bool {
	kind := hasherType.Kind()
	return kind != reflect.Interface && kind != reflect.Pointer && kind != reflect.Func
}

func checkUsableZero(hasherType reflect.Type) {
	if !hasUsableZero(hasherType) {
		panic(uninitializedMessage)
	}
}

func hashWithZero[K any, H maphash.Hasher[K]](key K) uint64 {
	checkUsableZero(reflect.TypeFor[H]())
	return hashWith[K](*new(H), key)
}

func compareWithZero[K any, H maphash.Hasher[K]](a, b K) bool {
	checkUsableZero(reflect.TypeFor[H]())
	return (*new(H)).Equal(a, b)
}

func getCustomStore[K, V any, H maphash.Hasher[K]](t *CustomOf[K, V, H]) *store[K, V] {
	if t == nil {
		return nil
	}
	return t.store
}

func ensureCustomStore[K, V any, H maphash.Hasher[K]](t *CustomOf[K, V, H]) *store[K, V] {
	if t.store == nil {
		createStore(&t.store, keys.KindCustom)
	}
	return t.store
}

func getCustomReference[K, V any, H maphash.Hasher[K]](t *CustomOf[K, V, H]) **store[K, V] {
	if t == nil {
		return nil
	}
	return &t.store
}

// The methods below take no key.

// Configure is as [Table.Configure].
func (t *CustomOf[K, V, H]) Configure(options ...Option) {
	s := ensureCustomStore(t)
	configureIndex(&s.index, nodes.GetAllocator[K, V](), options)
}

// Len is as [Table.Len].
func (t *CustomOf[K, V, H]) Len() int { return getIndex(getCustomStore(t)).Len() }

// DeleteFunc is as [Table.DeleteFunc].
func (t *CustomOf[K, V, H]) DeleteFunc(shouldDelete func(K, V) bool) {
	deleteMatching(getCustomStore(t), shouldDelete, nil)
}

// Clear is as [Table.Clear].
func (t *CustomOf[K, V, H]) Clear() { clearStore(getCustomStore(t)) }

// Grow is as [Table.Grow].
func (t *CustomOf[K, V, H]) Grow(count int) {
	s := ensureCustomStore(t)
	growIndex(&s.index, nodes.GetAllocator[K, V](), count)
}

// Shrink is as [Table.Shrink].
func (t *CustomOf[K, V, H]) Shrink() {
	if s := getCustomStore(t); s != nil {
		s.index.Shrink(nodes.GetAllocator[K, V]())
	}
}

// Freeze is as [Table.Freeze].
func (t *CustomOf[K, V, H]) Freeze() { ensureCustomStore(t).index.Freeze() }

// Frozen is as [Table.Frozen].
func (t *CustomOf[K, V, H]) Frozen() bool {
	s := getCustomStore(t)
	return s != nil && s.index.IsFrozen()
}

// Clone is as [Table.Clone]. The clone of a nil table is nil.
func (t *CustomOf[K, V, H]) Clone() *CustomOf[K, V, H] {
	if t == nil {
		return nil
	}
	return &CustomOf[K, V, H]{cloneStore(t.store), t.hash, t.equal}
}

// SetObserver is as [Table.SetObserver].
func (t *CustomOf[K, V, H]) SetObserver(observer Observer[K]) {
	ensureCustomStore(t).index.SetObserver(observer)
}

// All is as [Table.All].
func (t *CustomOf[K, V, H]) All() iter.Seq2[K, V] {
	return iterateForward(getCustomReference(t), false)
}

// IterateExisting is as [Table.IterateExisting].
func (t *CustomOf[K, V, H]) IterateExisting() iter.Seq2[K, V] {
	return iterateExisting(getCustomReference(t))
}

// Backward is as [Table.Backward].
func (t *CustomOf[K, V, H]) Backward() iter.Seq2[K, V] { return iterateBackward(getCustomReference(t)) }

// Keys is as [Table.Keys].
func (t *CustomOf[K, V, H]) Keys() iter.Seq[K] { return iterateKeys(getCustomReference(t)) }

// Values is as [Table.Values].
func (t *CustomOf[K, V, H]) Values() iter.Seq[V] { return iterateValues(getCustomReference(t)) }

// Cursor is as [Table.Cursor].
func (t *CustomOf[K, V, H]) Cursor() Cursor[K, V] {
	return Cursor[K, V]{reference: getCustomReference(t)}
}

// First is as [Table.First].
func (t *CustomOf[K, V, H]) First() (key K, value V, ok bool) {
	return findFirstEntry(getCustomStore(t))
}

// Stats is as [Table.Stats].
func (t *CustomOf[K, V, H]) Stats() Stats { return getIndex(getCustomStore(t)).Stats() }

// Buckets is as [Table.Buckets].
func (t *CustomOf[K, V, H]) Buckets() int { return getIndex(getCustomStore(t)).BucketCount() }

// Chain is as [Table.Chain].
func (t *CustomOf[K, V, H]) Chain(bucketIndex int) []K {
	return getChain(getCustomStore(t), bucketIndex)
}

// Homes is as [Table.Homes].
func (t *CustomOf[K, V, H]) Homes() iter.Seq[int] {
	return getIndex(getCustomStore(t)).IterateBucketIndexes
}
