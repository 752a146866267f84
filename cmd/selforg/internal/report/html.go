package report

import (
	_ "embed" // for the template
	"errors"
	"html/template"
	"io"
	"slices"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine/units"
)

//go:embed page.html
var pageTemplate string

// A page is what the template shows.
type page struct {
	Title          string
	Facts          []fact
	Mismatches     []string
	Recommendation engine.Recommendation
	Tables         []pageTable
	Charts         []chart
	HottestKeys    []pageKey
}

type pageTable struct {
	Title, Caption string
	Notes          []string
	Rows           [][]pageCell // the header first
	SelectedRow    int          // 0 for none
	IsWide         bool
}

type pageCell struct {
	Text          string
	IsLeftAligned bool
}

type pageKey struct {
	Rank                           int
	Key, Accesses, Share, BarWidth string
}

// WriteHTML writes a report that was made with [engine.Config.Detail] as one page,
// which needs no network and no script, and whose size does not grow with the trace.
func WriteHTML(w io.Writer, r *engine.Report) error {
	if r.Detail == nil {
		return errors.New("report.WriteHTML: Report.Detail is nil")
	}
	layout, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	p := page{
		Title: formatInputNames(r.Inputs), Facts: listFacts(r), Mismatches: listMismatches(r.Ops),
		Recommendation: r.Recommendation, Tables: buildPageTables(r), Charts: buildCharts(r),
	}
	if p.Title == "-" {
		p.Title = "standard input"
	}
	for i, key := range r.HottestKeys {
		p.HottestKeys = append(p.HottestKeys, pageKey{
			i + 1, formatUserText(key.Key, 2*maxKeyLength), units.FormatCount(key.Accesses),
			units.FormatPercent(key.Share), units.FormatPercent(key.Share / r.HottestKeys[0].Share),
		})
	}
	return layout.Execute(w, p)
}

func buildPageTables(r *engine.Report) []pageTable {
	rules := newPageTable(buildRuleTable(r), "Rules", "An access costs the position at which it finds its key.")
	rules.SelectedRow = 1 + slices.IndexFunc(r.Results, func(result engine.Result) bool { return result.Rule == r.Recommendation.Rule })
	if r.Ops == nil {
		rules.Caption += " Optimal is the best fixed order in hindsight, which a moving one can beat."
	}
	hottest := newPageTable(buildHotTableTable(r), "Hottest tables", "The first keys are the oldest that each holds at the end.")
	hottest.IsWide = true
	tables := []pageTable{
		rules,
		newPageTable(buildLoadTable(r), "Loads", "Mean probes and memory under WithMaxLoad."),
		newPageTable(buildCacheTable(r.Cache), "Caches", "Hit ratios from a cold start."),
		newPageTable(buildSizeTable(r.Ops), "Table sizes", "The most entries that each table held."),
		hottest,
	}
	return slices.DeleteFunc(tables, func(t pageTable) bool { return len(t.Rows) < 2 })
}

func newPageTable(t Table, title, caption string) pageTable {
	const maxNarrowColumns = 7
	columns := cli.ListUsedColumns(t.rows)
	result := pageTable{Title: title, Caption: caption, Notes: t.Notes, IsWide: len(columns) > maxNarrowColumns}
	for _, row := range t.rows {
		var cells []pageCell
		for _, column := range columns {
			cells = append(cells, pageCell{row[column], cli.IsLeftAligned(t.alignment, column)})
		}
		result.Rows = append(result.Rows, cells)
	}
	return result
}
