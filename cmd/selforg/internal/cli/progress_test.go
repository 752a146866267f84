package cli

import (
	"bytes"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestABarNeedsATerminal(t *testing.T) {
	d := NewProgress(new(bytes.Buffer))
	d.StartReading(-1)
	assert.Nil(t, d.bar)
}

func TestABarShowsOnlyAfterItsDelay(t *testing.T) {
	for name, runHalfway := range map[string]func(t *testing.T, d *Progress, wait time.Duration){
		"reading": func(t *testing.T, d *Progress, wait time.Duration) {
			d.StartReading(200)
			time.Sleep(wait)
			_, err := d.Write(make([]byte, 100))
			require.NoError(t, err)
			d.Clear()
		},
		"caches": func(_ *testing.T, d *Progress, wait time.Duration) {
			d.ShowStage("caches", 0, 2)
			time.Sleep(wait)
			d.ShowStage("caches", 1, 2)
			d.ShowStage("caches", 2, 2)
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			var early, late bytes.Buffer
			runHalfway(t, newVisibleProgress(&early), progressDelay/2)
			assert.Empty(t, early.String())
			runHalfway(t, newVisibleProgress(&late), 2*progressDelay)
			assert.Regexp(t, name+` +50%.*\r +\r$`, late.String(), "drawn, then erased")
		})
	}
}
