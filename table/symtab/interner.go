// Package symtab holds the symbol tables of an interpreter or a compiler: an [Interner] for
// names, a [Scope] for environments that outlive their block, and a [Stack] for one-pass
// resolvers. All are self-organizing hash tables, and take the options of package table.
package symtab

import (
	"fmt"
	"iter"
	"strings"

	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/internal/inline"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nodes"
	"github.com/selforg-go/selforg/internal/nojson"
	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/internal/config"
)

// A Symbol identifies a name. An interner numbers its names 0, 1, 2 and so on, in order of
// first occurrence, so keywords that are interned first can be constants.
type Symbol uint32

// An Interner maps names to Symbols and back. It copies each new name, so it keeps no source
// text alive, and allocates nothing for a known name. The zero Interner is ready to use. Once it
// has been written, a copy refers to the same names.
//
// Intern and Lookup write, as [table.Table.Get] does. Goroutines may share a frozen Interner,
// or use a [ConcurrentInterner].
type Interner struct {
	nojson.Unsupported
	store *internerStore // nil until the first write
}

// internerStore has no values: a Symbol is a slot, and no slot is ever deleted.
type internerStore struct {
	index bucket.Index
	// arena is the current chunk of the names. It only grows, and earlier chunks are kept alive
	// by the index.
	arena []byte
}

var nameAllocator = nodes.GetAllocator[string, struct{}]()

// initialNames is the initial capacity of an Interner, which never has the small form.
const initialNames = 64

// Chunks of the arena double between these sizes.
const (
	minChunkSize = 256
	maxChunkSize = 16 << 10
)

// NewInterner returns an empty Interner with the given options.
func NewInterner(options ...table.Option) *Interner {
	s, applied := new(internerStore), config.Apply(options)
	s.index.InitWithAllocator(keys.KindString, applied.Config, nameAllocator)
	s.index.Grow(max(applied.Capacity, initialNames), nameAllocator)
	return &Interner{store: s}
}

func (in *Interner) ensureStore() *internerStore {
	if in.store == nil {
		in.store = NewInterner().store
	}
	return in.store
}

// Intern returns the Symbol of name, which it adds if it is new.
func (in *Interner) Intern(name string) (symbol Symbol) {
	inline.Do(func() {
		if s := in.store; s != nil && s.index.Path() == bucket.PathString {
			s.index.TestHead(name, nodes.GetStride[keys.Words, struct{}](),
				func(slot int, _ *nodes.Header) { symbol = Symbol(slot) },
				func(packed keys.Words) {
					slot := s.index.AccessBehindHead(packed, len(name), false)
					if symbol = Symbol(slot); slot == bucket.NoSlot {
						symbol = s.addName(name)
					}
				},
				func() { symbol = in.internSlow(name) })
		} else {
			symbol = in.internSlow(name)
		}
	})
	return symbol
}

func (in *Interner) internSlow(name string) Symbol {
	s := in.ensureStore()
	if slot := s.index.AccessString(name, false); slot != bucket.NoSlot {
		return Symbol(slot)
	}
	return s.addName(name)
}

// InternBytes is [Interner.Intern] for bytes, which the caller may change afterwards.
func (in *Interner) InternBytes(name []byte) Symbol { return in.Intern(keys.View(name)) }

func (s *internerStore) addName(name string) Symbol {
	if s.index.IsFrozen() {
		panic(fmt.Sprintf("symtab: Intern(%.64q): cannot insert into a frozen Interner", strings.Clone(name)))
	}
	slot, _ := s.index.PutString(s.copyName(name), false, nameAllocator)
	s.index.EndWrite()
	return Symbol(slot)
}

func (s *internerStore) copyName(name string) string {
	if len(name) > maxChunkSize/4 {
		return strings.Clone(name)
	}
	if len(name) > cap(s.arena)-len(s.arena) {
		s.arena = make([]byte, 0, max(min(2*cap(s.arena), maxChunkSize), minChunkSize, len(name)))
	}
	s.arena = append(s.arena, name...)
	return keys.View(s.arena[len(s.arena)-len(name):])
}

// Lookup returns the Symbol of name, or false if name has not been interned.
func (in *Interner) Lookup(name string) (Symbol, bool) {
	if in.store == nil {
		return 0, false
	}
	slot := in.store.index.AccessString(name, true)
	return Symbol(max(slot, 0)), slot != bucket.NoSlot
}

// Name returns the name of a Symbol, without allocating. The string stays valid permanently.
// Name panics if symbol is not below Len.
func (in *Interner) Name(symbol Symbol) string {
	if uint(symbol) >= uint(in.Len()) {
		panicUnknownSymbol(symbol, in.Len())
	}
	return in.store.index.GetString(int(symbol))
}

func panicUnknownSymbol(symbol Symbol, nameCount int) {
	panic(fmt.Sprintf("symtab: no Symbol %d in an interner of %d names", symbol, nameCount))
}

func (in *Interner) getIndex() *bucket.Index {
	if in.store == nil {
		return nil
	}
	return &in.store.index
}

// Len returns the number of names.
func (in *Interner) Len() int { return in.getIndex().Len() }

// All yields each Symbol and its name, in order.
func (in *Interner) All() iter.Seq2[Symbol, string] {
	return func(yield func(Symbol, string) bool) {
		for symbol := Symbol(0); int(symbol) < in.Len() && yield(symbol, in.Name(symbol)); {
			symbol++
		}
	}
}

// Freeze makes the Interner permanently read-only, so that goroutines may share it. Interning
// a known name still works; a new name panics.
func (in *Interner) Freeze() { in.ensureStore().index.Freeze() }

// Stats describes the buckets.
func (in *Interner) Stats() table.Stats { return in.getIndex().Stats() }
