//go:build (amd64 || arm64) && !purego && !race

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

// collectCalls compiles declarations that import only one package, and returns the calls in
// the functions whose names match functionPattern.
func collectCalls(t *testing.T, packagePath, declarations, functionPattern string) (calls []string) {
	if testing.Short() {
		t.Skip("runs the compiler")
	}
	path := filepath.Join(t.TempDir(), "caller.go")
	source := "package caller\nimport \"github.com/selforg-go/selforg/" + packagePath + "\"\n" + declarations
	require.NoError(t, os.WriteFile(path, []byte(source), 0o600))
	listing, err := exec.Command("go", "build", "-gcflags=-S", path).CombinedOutput()
	require.NoError(t, err, "%s", listing)
	for _, function := range regexp.MustCompile(`(?m)^`+functionPattern+` STEXT.*\n(\t.*\n)+`).FindAllString(string(listing), -1) {
		for _, call := range regexp.MustCompile(`\tCALL\t(.*)`).FindAllStringSubmatch(function, -1) {
			calls = append(calls, call[1])
		}
	}
	require.NotEmpty(t, calls)
	return calls
}

// A hit at the head takes twice as long if the compiler stops inlining any part of it, and no
// other test would show that.
func TestGetCallsOnlyItsSlowPaths(t *testing.T) {
	for _, call := range collectCalls(t, "table", `
		func ByName(t *table.Table[string, *byte], key string) (*byte, bool) { return t.Get(key) }
		func ByHint(t *table.Table[string, *byte], key string, h *table.Hint) **byte { return t.GetWithHint(key, h) }
		func ByNumber(t *table.Table[uint32, bool], key uint32) (bool, bool) { return t.Get(key) }`, `\S+\.By(Name|Hint|Number)`) {
		assert.Regexp(t, `^runtime\.(morestack|panic|gopanic)|\.lookUp(Key|Hinted)\[|\.accessHashed\[|\.recordHeadHit|\.Access(BehindHead|LongString|SmallString|Word)`, call)
	}
}

func TestHelpersStayInlinedWhicheverPackageIsImported(t *testing.T) {
	helper := regexp.MustCompile(`^[A-Z0-9]+$|internal/(inline|relaxed)\.|keys\.(Load|SampleString|IsSameString)|\)\.AccessSmall\(|TestHead|TestFilter`)
	for packagePath, declaration := range map[string]string{
		"table":        "var _ table.Concurrent[string, byte]; var _ table.Table[string, byte]",
		"table/symtab": "var _ symtab.Stack[string, byte]",
		"table/cache":  "var _ cache.Cache[string, byte]",
	} {
		for _, call := range collectCalls(t, packagePath, declaration, `(.*go\.shape.*\.(Get|Load)|\S+\.(lookUpKey|putKey)\[go\.shape.*)`) {
			assert.NotRegexp(t, helper, call, packagePath)
		}
	}
}
