package nodes

import "github.com/selforg-go/selforg/internal/keys"

// SmallCapacity is the greatest capacity of the small form.
const SmallCapacity = 8

// An Allocator does for a key index what needs the type of the nodes. If holdsWords is true,
// that type is Node[keys.Words, V].
type Allocator interface {
	// Allocate returns a zeroed array. capacity is positive.
	Allocate(capacity int, holdsWords bool) (array Array, stride uint32)
	// Copy copies count nodes. The arrays may overlap.
	Copy(target, source Array, count int, holdsWords bool)
	// Clear zeroes count nodes.
	Clear(array Array, count int, holdsWords bool)
	// MoveSmall moves count nodes out of an array of the small form, and zeroes them there. If
	// holdsWords is true, which describes target, it moves only the values.
	MoveSmall(target, source Array, count int, holdsWords bool)
}

type allocator[K, V any] struct{}

// GetAllocator returns the Allocator for Node[K, V].
func GetAllocator[K, V any]() Allocator { return (*allocator[K, V])(nil) }

func (*allocator[K, V]) Allocate(capacity int, holdsWords bool) (array Array, stride uint32) {
	if keys.MaybeString[K]() && holdsWords {
		return NewArray(&make([]Node[keys.Words, V], capacity)[0]), GetStride[keys.Words, V]()
	} else if capacity == SmallCapacity { // a constant size has a faster allocator
		return NewArray(&new([SmallCapacity]Node[K, V])[0]), GetStride[K, V]()
	}
	return NewArray(&make([]Node[K, V], capacity)[0]), GetStride[K, V]()
}

func (*allocator[K, V]) Copy(target, source Array, count int, holdsWords bool) {
	if keys.MaybeString[K]() && holdsWords {
		copy(viewNodes[keys.Words, V](target, count), viewNodes[keys.Words, V](source, count))
	} else {
		copy(viewNodes[K, V](target, count), viewNodes[K, V](source, count))
	}
}

func (*allocator[K, V]) Clear(array Array, count int, holdsWords bool) {
	if keys.MaybeString[K]() && holdsWords {
		clear(viewNodes[keys.Words, V](array, count))
	} else {
		clear(viewNodes[K, V](array, count))
	}
}

func (*allocator[K, V]) MoveSmall(target, source Array, count int, holdsWords bool) {
	for slot := range count {
		node := Get[K, V](source, slot, GetStride[K, V]())
		if keys.MaybeString[K]() && holdsWords {
			Get[K, V](target, slot, GetStride[keys.Words, V]()).Value = node.Value
		} else {
			*Get[K, V](target, slot, GetStride[K, V]()) = *node
		}
		*node = Node[K, V]{}
	}
}
