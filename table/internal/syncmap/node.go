package syncmap

import (
	"sync/atomic"
	"unsafe"

	"github.com/selforg-go/selforg/internal/keys"
)

// This file defines the layouts of a node, and holds the casts between them. The casts
// are sound because only NewNode and NewExtendedNode allocate nodes.

// A link points to the next node of a chain.
type link struct{ pointer unsafe.Pointer } // always a *Header

func (l *link) load() *Header   { return (*Header)(atomic.LoadPointer(&l.pointer)) }
func (l *link) store(n *Header) { atomic.StorePointer(&l.pointer, unsafe.Pointer(n)) }

// initialize sets a link that no other goroutine can reach yet.
func (l *link) initialize(n *Header) { l.pointer = unsafe.Pointer(n) }

// A Header is the first field of a [Node], and the part that does not depend on its types.
type Header struct {
	next link
	hash uint32

	// Tag belongs to the container, and fills what would be padding. Once the node is in
	// a Table, it must be accessed with sync/atomic.
	Tag uint32
}

// Hash returns the hash of the node's key.
func (n *Header) Hash() uint32 { return n.hash }

// A Node is one entry. In an exclusive Table its Key and Value are immutable. In a
// [Map], they are read with [Map.GetKey] and [Map.GetValue].
type Node[K comparable, V any] struct {
	_ [0]func() // the compiler then generates no equality function
	Header
	Key   K
	Value V
}

// A shortNode is the allocation of a node N whose key is a string of at most
// [keys.MaxShort] bytes. A search compares words and does not dereference the string.
type shortNode[N any] struct {
	words keys.Words
	node  N
}

// An extendedNode is a Node with extra fields of the container.
type extendedNode[K comparable, V, X any] struct {
	node      Node[K, V]
	extension X
}

// NewNode returns a node that is not yet in t. hash is the [Hash] of key.
func NewNode[K comparable, V any](t *Table, key K, hash uint32, value V) *Header {
	var n *Node[K, V]
	if keys.MaybeString[K]() && t.isShortString(keys.AsString(key)) {
		short := new(shortNode[Node[K, V]])
		short.words, n = getWords(keys.AsString(key)), &short.node
	} else {
		n = new(Node[K, V])
	}
	n.hash, n.Key, n.Value = hash, key, value
	return &n.Header
}

// NewExtendedNode is like [NewNode], and appends a zero X at [GetExtensionOffset].
func NewExtendedNode[X any, K comparable, V any](t *Table, key K, hash uint32, value V) *Header {
	var n *Node[K, V]
	if keys.MaybeString[K]() && t.isShortString(keys.AsString(key)) {
		short := new(shortNode[extendedNode[K, V, X]])
		short.words, n = getWords(keys.AsString(key)), &short.node.node
	} else {
		n = &new(extendedNode[K, V, X]).node
	}
	n.hash, n.Key, n.Value = hash, key, value
	return &n.Header
}

// GetExtensionOffset returns the distance in bytes from a node's Header to its extension.
func GetExtensionOffset[X any, K comparable, V any]() uintptr {
	var n *extendedNode[K, V, X]
	return unsafe.Offsetof(n.extension)
}

// GetExtension returns the extension of a node that [NewExtendedNode] made with an X, or
// with a struct whose first field is an X.
func GetExtension[X any](n *Header, offset uintptr) *X {
	return (*X)(unsafe.Add(unsafe.Pointer(n), offset))
}

// AsNode returns the Node whose Header is n.
func AsNode[K comparable, V any](n *Header) *Node[K, V] { return (*Node[K, V])(unsafe.Pointer(n)) }

// A keyedHeader is the start of every Node with keys of type K.
type keyedHeader[K any] struct {
	_ [0]func()
	Header
	key K
}

// getKeyPointer returns the address of a node's key.
func getKeyPointer[K any](n *Header) *K { return &(*keyedHeader[K])(unsafe.Pointer(n)).key }

// getWords returns the words of a node whose key is a short string.
func (n *Header) getWords() *keys.Words {
	return (*keys.Words)(unsafe.Add(unsafe.Pointer(n), -int(unsafe.Sizeof(keys.Words{}))))
}

// A stringKey is the layout of a node's string key. An overwrite replaces data with a
// pointer to equal bytes, so data is accessed atomically and length is constant.
type stringKey struct {
	data   unsafe.Pointer
	length int
}

func (n *Header) getStringKey() *stringKey { return &(*keyedHeader[stringKey])(unsafe.Pointer(n)).key }

func (k *stringKey) load() string {
	return unsafe.String((*byte)(atomic.LoadPointer(&k.data)), k.length)
}

// store replaces the key by an equal string.
func (k *stringKey) store(equal string) {
	if data := unsafe.Pointer(unsafe.StringData(equal)); data != atomic.LoadPointer(&k.data) {
		atomic.StorePointer(&k.data, data)
	}
}
