package table_test

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/table"
)

// getCollidingKey returns keys of 128 bytes that have one XXH64 hash under every seed.
func getCollidingKey(k int) string {
	key := make([]byte, 128)
	binary.LittleEndian.PutUint64(key, 1+uint64(k)*0x0BA79078168D4BAF)
	binary.LittleEndian.PutUint64(key[32:], 2+uint64(k)*0x9C90005B80000000)
	return string(key)
}

func getLongestChain(subject *stringTable) int { return len(subject.Stats().ChainLengths) - 1 }

func TestKeysThatCollideUnderXXH64SwitchTheHash(t *testing.T) {
	require.Equal(t, xxhash.Sum64String(getCollidingKey(0)), xxhash.Sum64String(getCollidingKey(7)))
	for _, options := range [][]table.Option{nil, {table.WithSeed(1)}, {table.WithBuckets(20_000)}} {
		subject := table.New[string, int](options...)
		subject.Set("short", -1)
		for k := range 50_000 {
			if subject.Set(getCollidingKey(k), k); k == 20 {
				assert.GreaterOrEqual(t, getLongestChain(subject), 21, "xxhash hashes long keys by default")
				assert.Equal(t, result{7, true}, newResult(subject.Get(getCollidingKey(7))))
				assert.Equal(t, result{}, newResult(subject.Get(getCollidingKey(21))))
			}
		}
		assert.Less(t, getLongestChain(subject), 20)
		assert.Equal(t, result{77, true}, newResult(subject.Get(getCollidingKey(77))))
		assert.Equal(t, result{-1, true}, newResult(subject.Get("short")))
		assert.NoError(t, subject.CheckInvariants())
	}
}

// A known seed reveals the secret, and a word that cancels it makes the product 0.
func TestShortKeysChosenToCollideSwitchTheHash(t *testing.T) {
	secret := keys.NewSecret(1, true)
	prefix := binary.LittleEndian.AppendUint64(nil, secret.Salt(keys.Words{}).Low)
	getKey := func(i int) string { return fmt.Sprintf("%s%08d", prefix, i) }
	subject := table.New[string, int](table.WithSeed(1))
	for i := range 20_000 {
		if subject.Set(getKey(i), i); i == 20 {
			assert.Equal(t, 21, getLongestChain(subject))
		}
	}
	assert.Less(t, getLongestChain(subject), 20)
	for key, value := range subject.All() {
		requireEqual(t, getKey(value), key)
		requireEqual(t, result{value, true}, newResult(subject.Get(key)))
	}
}

func TestSeedGivesTheSameChainsOnEveryPlatform(t *testing.T) {
	subject := table.New[string, int](table.WithSeed(42), table.WithBuckets(7))
	for n := range 100 {
		subject.Set(strings.Repeat("selforg", 20)[:n], n)
	}
	var lengths []int
	for i := range 7 {
		lengths = append(lengths, len(subject.Chain(i)))
	}
	assert.Equal(t, []int{19, 18, 11, 7, 15, 16, 14}, lengths)
}

func TestSeedDoesNotDetermineTheChainsOfACustom(t *testing.T) {
	const bucketMask = 1<<10 - 1
	secret := keys.NewSecret(1, true)
	subject := table.NewCustom[uint64, int](func(key uint64) uint64 { return key }, func(a, b uint64) bool { return a == b }, table.WithSeed(1))
	for key := uint64(0); subject.Len() < 100; key++ {
		if secret.HashWord(key)&bucketMask == 0 {
			subject.Set(key, 0)
		}
	}
	assert.Less(t, len(subject.Stats().ChainLengths), 20)
}
