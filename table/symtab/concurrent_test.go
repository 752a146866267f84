package symtab_test

import (
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/symtab"
)

func TestConcurrentInternerAssignsOneResolvableSymbol(t *testing.T) {
	interner, err := symtab.NewConcurrentInterner(table.WithRule(adapt.MustParse("mtf")))
	require.NoError(t, err)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for i := range 5000 {
				if name := strconv.Itoa(i); interner.Name(interner.Intern(name)) != name {
					t.Errorf("the symbol of %q resolves to another name", name)
				}
			}
		})
	}
	group.Wait()
	assert.Equal(t, 5000, interner.Len())
}

func TestConcurrentInternerRejectsUnsamplableRule(t *testing.T) {
	_, err := symtab.NewConcurrentInterner(table.WithRule(adapt.MustParse("count")))
	require.ErrorContains(t, err, `rule "count"`)
}
