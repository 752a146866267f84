//go:build linux || darwin

package table_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/symtab"
)

// A read past a key that ends just before a page that may not be read would crash.
func TestKeysBesideAGuardPage(t *testing.T) {
	page := os.Getpagesize()
	memory, err := syscall.Mmap(-1, 0, 2*page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	require.NoError(t, err)
	defer func() { require.NoError(t, syscall.Munmap(memory)) }()
	require.NoError(t, syscall.Mprotect(memory[page:], syscall.PROT_NONE))
	copy(memory[page-64:], strings.Repeat("abcdefgh", 8))

	for gap := range 20 {
		for n := range 40 {
			edge := keys.View(memory[page-gap-n : page-gap])
			for _, pair := range [][2]string{{edge, strings.Clone(edge)}, {strings.Clone(edge), edge}} {
				var (
					plain      table.Table[string, int]
					concurrent table.Concurrent[string, int]
					interner   symtab.Interner
				)
				plain.Set(pair[0], 1)
				concurrent.Store(pair[0], 1)
				assert.Equal(t, result{1, true}, newResult(plain.Get(pair[1])))
				assert.Equal(t, result{1, true}, newResult(plain.Peek(pair[1])))
				plain.Grow(100)
				assert.Equal(t, 2, plain.Update(pair[1], func(n int, _ bool) int { return n + 1 }))
				assert.Equal(t, result{2, true}, newResult(plain.Get(pair[1])))
				assert.Equal(t, result{2, true}, newResult(plain.Peek(pair[1])))
				assert.Equal(t, result{2, true}, loadResult(plain.GetWithHint(pair[1], new(table.Hint))))
				assert.Equal(t, result{1, true}, newResult(concurrent.Load(pair[1])))
				assert.Equal(t, interner.Intern(pair[0]), interner.Intern(pair[1]))
			}
		}
	}
}
