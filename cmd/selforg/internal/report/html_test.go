package report_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine"
	"github.com/selforg-go/selforg/cmd/selforg/internal/input"
	"github.com/selforg-go/selforg/cmd/selforg/internal/report"
)

func runReplay(t *testing.T, lines ...string) *engine.Report {
	t.Helper()
	in, err := input.Open(t.Context(), []string{"-"}, input.Options{Stdin: strings.NewReader(strings.Join(lines, "\n") + "\n")})
	require.NoError(t, err)
	config := engine.Config{Rules: []adapt.Rule{{}, adapt.MustParse("mtf")}, Loads: []float64{1, 4, 16}, Detail: true}
	if in.Format() != engine.OpsFormat {
		config.Optimal, config.CacheSizes = true, []engine.CacheSize{{Entries: 2}}
	}
	result, err := engine.Run(t.Context(), in, config)
	require.NoError(t, err)
	in.Close()
	return result
}

func renderPage(t *testing.T, result *engine.Report) string {
	t.Helper()
	var html strings.Builder
	require.NoError(t, report.WriteHTML(&html, result))
	for _, forbidden := range []string{"NaN", "Inf", "ZgotmplZ", "<script", "<?xml", "src=", "href="} {
		assert.NotContains(t, html.String(), forbidden)
	}
	return html.String()
}

// generateSkewedTrace returns a trace in which key k is about 1/k² as frequent as key 1.
func generateSkewedTrace(length int) (trace []string) {
	for i := range length {
		trace = append(trace, fmt.Sprint("k", length/(1+i*7919%length)))
	}
	return trace
}

func TestEveryChartIsPresentAndThePageIsSmall(t *testing.T) {
	result := runReplay(t, generateSkewedTrace(50_000)...)
	result.Recommendation = engine.Recommendation{Rule: "mtf", Reasons: []string{"It is cheapest."}, Go: []string{"table.New()"}}
	html := renderPage(t, result)
	assert.Equal(t, 6, strings.Count(html, "<svg"))
	for _, expected := range []string{
		"hybrid switches at 180", "α = 0.4", "Zipf-Mandelbrot fit", "Recommendation: mtf", "table.New()",
		`<tr class="selected"><td class="name">mtf`, "<code>k1</code><td>25,000<td>50.0%",
	} {
		assert.Contains(t, html, expected)
	}
	assert.Equal(t, 20, strings.Count(html, "<code>"))
	assert.Less(t, len(html), 150_000)
	assert.Equal(t, html, renderPage(t, result))
}

func TestAnEarlySwitchDoesNotOverlapTheAxis(t *testing.T) {
	html := renderPage(t, runReplay(t, generateSkewedTrace(50_000)...))
	verticalLine := regexp.MustCompile(`d="M([\d.]+),[\d.]+L([\d.]+),[\d.]+" style="[^"]*dasharray`)
	markCount := 0
	for _, line := range verticalLine.FindAllStringSubmatch(html, -1) {
		if line[1] == line[2] {
			x, err := strconv.ParseFloat(line[1], 64)
			require.NoError(t, err)
			assert.InDelta(t, 200, x, 30, "180 is about halfway to 50,000 by ratio, in a chart 400 wide")
			markCount++
		}
	}
	assert.Equal(t, 2, markCount)
}

func TestDegenerateTraces(t *testing.T) {
	for _, trace := range []string{"a", "a a a", "a b a", "a b c d e f g", strings.Repeat("a ", 500)} {
		assert.Equal(t, 6, strings.Count(renderPage(t, runReplay(t, strings.Fields(trace)...)), "<svg"), trace)
	}
}

func TestKeysAndFileNamesStayText(t *testing.T) {
	result := runReplay(t, "a", "b", "c")
	for i, key := range []string{"</code><script>alert(1)</script>", "\x1b[2J\xff\u202e", strings.Repeat("long", 1<<18)} {
		result.HottestKeys[i].Key = key
	}
	result.Inputs = []string{"</title><b>.txt", "-", "c", "d", "e"}
	html := renderPage(t, result)
	assert.Contains(t, html, "&lt;/code&gt;&lt;script&gt;alert(1)")
	assert.Contains(t, html, `\x1b[2J\xff\u202e`)
	assert.Contains(t, html, "&lt;/title&gt;&lt;b&gt;.txt, -, c and 2 more")
	assert.Less(t, len(html), 100_000)
}

func TestARecordedRunShowsItsMismatches(t *testing.T) {
	html := renderPage(t, runReplay(t, "#selforg-trace 1", "set\t1\tx", "hit\t1\t<i>"))
	assert.Contains(t, html, "the recorded hit of &#34;&lt;i&gt;&#34; in table 1 was not reproduced")
	assert.Contains(t, html, "Hottest tables")
	assert.NotContains(t, html, "Hit ratio")
}

func TestARecordedRunThatEntersNothing(t *testing.T) {
	for _, line := range []string{"miss\t1\tx", "del\t1\tx", "use\tx"} {
		assert.Contains(t, renderPage(t, runReplay(t, "#selforg-trace 1", line)), "<dt>operations", line)
	}
}

func TestAReportWithoutDetailIsAnError(t *testing.T) {
	assert.ErrorContains(t, report.WriteHTML(new(strings.Builder), new(engine.Report)), "Detail is nil")
}
