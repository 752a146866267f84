package predict

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/cmd/selforg/internal/input"
	"github.com/selforg-go/selforg/table/predict"
)

func TestWordLimitStopsReadingAndNamesFileAndRemedy(t *testing.T) {
	cmd := Command()
	cmd.SetContext(t.Context())
	cmd.SetIn(strings.NewReader("one two three"))
	visitCount := 0
	_, err := readTexts(cmd, []string{"-"}, input.Options{IsText: true}, func([]string, string) error {
		visitCount++
		return predict.ErrTooManyWords
	})
	require.ErrorContains(t, err, "-: the vocabulary would exceed the limit of 4000000 distinct words; use less text")
	assert.Equal(t, 1, visitCount)
}
