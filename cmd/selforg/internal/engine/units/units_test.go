package units

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFormatBytes(t *testing.T) {
	for n, expected := range map[int64]string{0: "0 B", 999: "999 B", 1250: "1.25 kB", 999_700: "1 MB", 12_300_000_000: "12.3 GB"} {
		assert.Equal(t, expected, FormatBytes(n))
	}
}
