// Package report writes a replay's report as aligned text, JSON, CSV or an HTML page.
package report

import (
	"io"
	"slices"
	"strings"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine"
)

// WriteText writes the report for a terminal. It ends in the recommendation.
func WriteText(w io.Writer, r *engine.Report) error {
	sections := []string{formatSummary(r), formatMismatches(r.Ops)}
	for _, t := range []Table{
		buildSizeTable(r.Ops), buildHotTableTable(r), BuildHotKeyTable(r.HottestKeys),
		buildRuleTable(r), buildLoadTable(r), buildCacheTable(r.Cache),
	} {
		sections = append(sections, t.FormatText())
	}
	sections = append(sections, FormatRecommendation(r.Recommendation))
	sections = slices.DeleteFunc(sections, func(section string) bool { return section == "" })
	_, err := io.WriteString(w, strings.Join(sections, "\n"))
	return err
}

// WriteJSON writes the report as one object.
func WriteJSON(w io.Writer, r *engine.Report) error { return cli.WriteJSON(w, r, cli.PrintableStrings) }

func formatSummary(r *engine.Report) string {
	rows := [][]string{{"input", formatInputNames(r.Inputs)}}
	for _, f := range listFacts(r) {
		rows = append(rows, []string{f.Label, f.Value})
	}
	return cli.FormatColumns("l", rows)
}

func formatMismatches(ops *engine.OpsSummary) string {
	var text strings.Builder
	for _, line := range listMismatches(ops) {
		text.WriteString(line + "\n")
	}
	return text.String()
}

// FormatText returns the table in aligned columns, or "" if it has no data row.
func (t Table) FormatText() string {
	var text strings.Builder
	text.WriteString(cli.FormatColumns(t.alignment, t.rows))
	for _, note := range t.Notes {
		text.WriteString(note + "\n")
	}
	return text.String()
}

// FormatRecommendation returns the reasons and the lines of Go, or "" if there are none.
func FormatRecommendation(r engine.Recommendation) string {
	if len(r.Reasons) == 0 {
		return ""
	}
	text := "Recommendation\n  " + strings.Join(r.Reasons, "\n  ") + "\n"
	if len(r.Go) > 0 {
		text += "\n  " + strings.Join(r.Go, "\n  ") + "\n"
	}
	return text
}
