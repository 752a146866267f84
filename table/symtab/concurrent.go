package symtab

import (
	"fmt"
	"math/bits"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/internal/nojson"
	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/internal/config"
	"github.com/selforg-go/selforg/table/internal/syncmap"
)

// A ConcurrentInterner is an [Interner] that goroutines may share. A name gets one
// Symbol, any goroutine that has a Symbol can resolve it, and a known name takes no lock.
// The zero ConcurrentInterner is ready to use. It must not be copied.
type ConcurrentInterner struct {
	nojson.Unsupported
	symbols syncmap.Map[string, Symbol]

	// names[i] has a capacity of 2^i names and is never reallocated. A name is written before
	// nameCount includes it, and its Symbol is published after that.
	names      [32][]string
	nameCount  atomic.Uint32
	appendLock sync.Mutex
}

// NewConcurrentInterner returns an empty interner. It takes the options that
// [table.NewConcurrent] does.
func NewConcurrentInterner(options ...table.Option) (*ConcurrentInterner, error) {
	in := new(ConcurrentInterner)
	if err := in.symbols.Configure(config.Apply(options)); err != nil {
		return nil, fmt.Errorf("symtab: %w", err)
	}
	return in, nil
}

// Intern returns the Symbol of name, which it copies if it is new.
func (in *ConcurrentInterner) Intern(name string) Symbol {
	if symbol, ok := in.Lookup(name); ok {
		return symbol
	}
	return in.insertName(strings.Clone(name))
}

// InternBytes is [ConcurrentInterner.Intern] for bytes, which the caller may change afterwards.
func (in *ConcurrentInterner) InternBytes(name []byte) Symbol { return in.Intern(keys.View(name)) }

func (in *ConcurrentInterner) insertName(name string) Symbol {
	var slot syncmap.Slot
	symbol, ok := in.symbols.Lock(&slot, name)
	defer slot.Unlock()
	if !ok {
		symbol = in.appendName(name)
		in.symbols.Set(&slot, name, symbol)
	}
	return symbol
}

func (in *ConcurrentInterner) appendName(name string) Symbol {
	in.appendLock.Lock()
	defer in.appendLock.Unlock()
	symbol := Symbol(in.nameCount.Load())
	if symbol == bucket.MaxLen {
		panic(bucket.MaxLenMessage)
	}
	chunk, offset := locateConcurrentName(symbol)
	if offset == 0 {
		in.names[chunk] = make([]string, 1<<chunk)
	}
	in.names[chunk][offset] = name
	in.nameCount.Add(1)
	return symbol
}

// locateConcurrentName returns the indexes of symbol's name in ConcurrentInterner.names.
func locateConcurrentName(symbol Symbol) (chunk, offset int) {
	chunk = bits.Len32(uint32(symbol)+1) - 1
	return chunk, int(symbol) + 1 - 1<<chunk
}

// Lookup returns the Symbol of name, or false if name has not been interned.
func (in *ConcurrentInterner) Lookup(name string) (Symbol, bool) { return in.symbols.Load(name) }

// Name is as [Interner.Name].
func (in *ConcurrentInterner) Name(symbol Symbol) string {
	if nameCount := in.Len(); uint(symbol) >= uint(nameCount) {
		panicUnknownSymbol(symbol, nameCount)
	}
	chunk, offset := locateConcurrentName(symbol)
	return in.names[chunk][offset]
}

// Len returns the number of names.
func (in *ConcurrentInterner) Len() int { return int(in.nameCount.Load()) }
