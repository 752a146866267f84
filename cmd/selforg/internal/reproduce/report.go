package reproduce

import (
	"fmt"
	"slices"
	"strings"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
)

// formatDetails lists every check, with the reasons for mistakes as footnotes.
func formatDetails(results []result) string {
	var parts []string
	for _, r := range results {
		rows := [][]string{{"value", "printed", "ours", "spread", "verdict"}}
		var reasons []string
		for _, c := range r.Checks {
			verdict := string(c.Verdict)
			if c.Reason != "" {
				if !slices.Contains(reasons, c.Reason) {
					reasons = append(reasons, c.Reason)
				}
				verdict += fmt.Sprintf(" [%d]", slices.Index(reasons, c.Reason)+1)
			}
			rows = append(rows, []string{c.Label, c.Printed, c.Computed, c.Spread, verdict})
		}
		text := r.Name + ": " + r.Title + "\n" + cli.FormatColumns("l", rows)
		for i, reason := range reasons {
			text += fmt.Sprintf("[%d] %s\n", i+1, reason)
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "\n")
}

// formatSummary counts the verdicts of every section, in at most 24 lines of 80 columns.
func formatSummary(results []result) string {
	var chapters []string
	checks := map[string][]check{}
	for _, r := range results {
		chapters = append(chapters, getChapter(r.Name))
		checks[getChapter(r.Name)] = append(checks[getChapter(r.Name)], r.Checks...)
	}
	counts := [][]string{{"tables", "agree", "within spread", "in the tail", "paper's mistakes", "no input", "FAILED"}}
	for _, name := range slices.Compact(chapters) {
		if name != claimsName {
			counts = append(counts, countVerdicts(name, checks[name]))
		}
	}
	verdicts := [][]string{{"claim", "ours", "holds"}}
	for _, c := range checks[claimsName] {
		holds := map[verdict]string{verdictAgrees: "yes", verdictMistake: "no", verdictDiffers: "NO!", verdictFalseErratum: "YES!"}[c.Verdict]
		verdicts = append(verdicts, []string{c.Label, c.Computed, holds})
	}
	return cli.FormatColumns("l", counts) + "\n" + cli.FormatColumns("l", verdicts) + "For each value and reason: selforg reproduce all, or a table such as 5.2\n"
}

func countVerdicts(name string, checks []check) []string {
	if name != rfcName {
		name += ".*"
	}
	counts := map[verdict]int{}
	for _, c := range checks {
		counts[c.Verdict]++
	}
	cells := []string{name}
	for _, v := range []verdict{verdictAgrees, verdictWithinSpread, verdictInTail, verdictMistake, verdictNoInput} {
		cells = append(cells, fmt.Sprint(counts[v]))
	}
	return append(cells, fmt.Sprint(counts[verdictDiffers]+counts[verdictFalseErratum]))
}
