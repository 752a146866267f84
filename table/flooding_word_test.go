package table_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/internal/keys"
	"github.com/selforg-go/selforg/table"
)

func TestIntegersChosenToCollideSwitchTheHash(t *testing.T) {
	const entryCount, bucketCount = 100, 256
	secret := keys.NewSecret(1, true)
	subject := table.New[uint64, int](table.WithSeed(1), table.WithBuckets(bucketCount))
	for key := uint64(0); subject.Len() < entryCount; key++ {
		if secret.HashWord(key)%bucketCount != 0 {
			continue
		}
		if subject.Set(key, subject.Len()); subject.Len() == 20 {
			require.Len(t, subject.Chain(0), 20)
		}
	}
	assert.Less(t, len(subject.Stats().ChainLengths), 20)
	for key, value := range subject.All() {
		requireEqual(t, result{value, true}, newResult(subject.Get(key)))
	}
	assert.NoError(t, subject.CheckInvariants())
}
