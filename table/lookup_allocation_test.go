package table_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/selforg-go/selforg/table"
)

// With this many keys, hits behind the head and misses that pass the filter occur under any secret.
func TestLookupsBehindTheHeadAllocateNothing(t *testing.T) {
	const keyCount = 500
	names, numbers, custom := new(stringTable), new(table.Table[int, int]), newWeakCustom()
	keys := make([]string, 2*keyCount)
	for i := range keys {
		if keys[i] = fmt.Sprint(strings.Repeat("long", i%3*10), i); i < keyCount {
			names.Set(keys[i], i)
			numbers.Set(i*i*i, i)
			custom.Set(keys[i], i)
		}
	}
	assert.Zero(t, testing.AllocsPerRun(3, func() {
		for i, key := range keys {
			names.Get(key)
			names.Peek(key)
			numbers.Get(i * i * i)
			numbers.Peek(i * i * i)
			custom.Get(key)
		}
	}))
}
