//go:build (amd64 || arm64) && !purego

package table_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A hit takes up to three times as long if part of the head test exceeds the compiler's
// inlining budget, and no other test would show that.
func TestConcurrentLoadCallsOnlySlowPaths(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the compiler")
	}
	const source = `package caller
import "github.com/selforg-go/selforg/table"
func LoadString(c *table.Concurrent[string, *byte], key string) (*byte, bool) { return c.Load(key) }
func LoadInteger(c *table.Concurrent[uint32, int], key uint32) (int, bool) { return c.Load(key) }`
	path := filepath.Join(t.TempDir(), "caller.go")
	require.NoError(t, os.WriteFile(path, []byte(source), 0o600))
	listing, err := exec.Command("go", "build", "-gcflags=-S", path).CombinedOutput()
	require.NoError(t, err, "%s", listing)
	functions := regexp.MustCompile(`(?m)^\S+\.Load(String|Integer) STEXT.*\n(\t.*\n)+`).FindAllString(string(listing), -1)
	require.Len(t, functions, 2)
	for _, function := range functions {
		for _, call := range regexp.MustCompile(`\tCALL\t(.*)`).FindAllStringSubmatch(function, -1) {
			assert.Regexp(t, `^runtime\.(morestack|panic)|syncmap\..*([sS]earch|countHeadHit|checkHashable)`, call[1])
		}
	}
}
