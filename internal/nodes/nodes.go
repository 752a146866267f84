// Package nodes defines the array in which a container keeps its entries. The container knows the
// types of the keys and values. Its key index is compiled once for all types, so it knows only the
// address of the first [Header] and the distance to the next, which is the stride.
//
// Nothing here checks a bound: each slot that is passed must be below the array's capacity.
package nodes

import (
	"math/bits"
	"unsafe"

	"github.com/selforg-go/selforg/internal/keys"
)

// A Header is the part of a node that belongs to the key index.
type Header struct {
	Link uint32 // the next slot in the chain
	Tag  uint32 // the length of a string key, or the hash of any other
}

// Keyed keeps the key directly behind the header, whatever its alignment.
type Keyed[K any] struct {
	Header
	Key K
}

// A Node is one entry. In the chained form, a string key is replaced by its [keys.Words]. The
// array is then one of Node[keys.Words, V], and only Value may be used through a *Node[K, V].
type Node[K, V any] struct {
	_     [0]func() // spares the compiler from generating an equality function
	Value V         // first, so that an empty V needs no padding
	Keyed[K]
}

// An Array refers to a node and to those that follow it.
type Array struct{ firstHeader unsafe.Pointer }

// NewArray returns the Array that starts at first.
func NewArray[K, V any](first *Node[K, V]) Array { return Array{unsafe.Pointer(&first.Header)} }

// ViewHeaders returns headers as an Array whose nodes have no key and no value.
func ViewHeaders(headers []Header) (array Array, stride uint32) {
	return Array{unsafe.Pointer(&headers[0])}, uint32(unsafe.Sizeof(headers[0]))
}

// GetStride returns the size of a Node[K, V].
func GetStride[K, V any]() uint32 { return uint32(unsafe.Sizeof(*(*Node[K, V])(nil))) }

// IsNil reports whether a is the zero Array.
func (a Array) IsNil() bool { return a.firstHeader == nil }

// StartAt returns the Array whose first node is that of slot.
func (a Array) StartAt(slot, stride uint32) Array {
	return Array{unsafe.Add(a.firstHeader, uintptr(slot)*uintptr(stride))}
}

// GetHeader returns the header of slot.
func (a Array) GetHeader(slot, stride uint32) *Header {
	return (*Header)(unsafe.Add(a.firstHeader, uintptr(slot)*uintptr(stride)))
}

// getSize returns the stride of an array as a constant, unless a string is smaller than its Words.
func getSize[K, V any](stride uint32) uintptr {
	if bits.UintSize < 64 {
		return uintptr(stride)
	}
	return unsafe.Sizeof(*(*Node[K, V])(nil))
}

// Get returns the node of slot. stride is that of the array.
func Get[K, V any](a Array, slot int, stride uint32) (node *Node[K, V]) {
	return (*Node[K, V])(unsafe.Add(a.firstHeader, uintptr(slot)*getSize[K, V](stride)-unsafe.Offsetof(node.Keyed)))
}

// FromHeader returns the node of header.
func FromHeader[K, V any](header *Header) (node *Node[K, V]) {
	return (*Node[K, V])(unsafe.Add(unsafe.Pointer(header), -int(unsafe.Offsetof(node.Keyed))))
}

// GetWords returns the key of a node that holds the Words of a string.
func GetWords(header *Header) *keys.Words { return &(*Keyed[keys.Words])(unsafe.Pointer(header)).Key }

// GetString returns the key of a node that holds a string itself.
func GetString(header *Header) *string { return &(*Keyed[string])(unsafe.Pointer(header)).Key }

// GetWord returns [keys.AsWord] of the key of a node, which has size bytes.
func GetWord(header *Header, size uint8) uint64 {
	return keys.ReadWord(unsafe.Add(unsafe.Pointer(header), unsafe.Sizeof(*header)), size)
}

func viewNodes[K, V any](a Array, count int) []Node[K, V] {
	return unsafe.Slice(FromHeader[K, V]((*Header)(a.firstHeader)), count)
}

// GetSlot returns the slot of the node of a whose Value is at value.
func GetSlot[K, V any](a Array, value *V, stride uint32) int {
	first := unsafe.Pointer(FromHeader[K, V]((*Header)(a.firstHeader)))
	return int((uintptr(unsafe.Pointer(value)) - uintptr(first)) / getSize[K, V](stride))
}
