package report

import (
	"fmt"
	"strings"

	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine/units"
)

const (
	maxInputNames = 3
	maxNameLength = 200 // characters shown of a file name
	maxKeyLength  = 60  // characters shown of a key or a table name
)

// A fact is one line of the summary that starts the text and the page.
type fact struct{ Label, Value string }

func listFacts(r *engine.Report) (facts []fact) {
	add := func(label, format string, args ...any) {
		facts = append(facts, fact{label, fmt.Sprintf(format, args...)})
	}
	add("format", "%s", r.Format)
	add("files", "%s", cli.FormatReadCounts(r.FilesRead, r.FilesSkipped))
	if r.LinesRead > 0 { // a binary format has no lines
		add("lines", "%s", cli.FormatReadCounts(r.LinesRead, r.LinesSkipped))
	}
	add("accesses", "%s", units.FormatCount(r.Accesses))
	add("distinct keys", "%s", units.FormatCount(r.Distinct))
	add("entry rate α", "%.4f", r.Alpha)
	if r.Buckets == 1 {
		add("buckets", "1 (a single list)")
	} else {
		add("buckets", "%s", units.FormatCount(r.Buckets))
	}
	if r.MoveNew {
		add("new keys", "moved by the rule")
	}
	ops := r.Ops
	if ops == nil {
		return facts
	}
	add("operations", "%s", units.FormatCount(ops.Operations))
	if ops.Tables > 0 {
		add("tables", "%s", units.FormatCount(ops.Tables))
		add("lookups", "%s, of which %s missed", units.FormatCount(ops.Lookups), units.FormatCount(ops.Misses))
	}
	if ops.Lookups > 0 {
		add("miss share", "%s of the lookups", units.FormatPercent(ops.MissShare))
		add("slot hint", "would hit %s of the lookups", units.FormatPercent(ops.HintHitShare))
	}
	if ops.Scopes > 0 || ops.Uses > 0 {
		add("scopes", "%s, of which %s stayed empty", units.FormatCount(ops.Scopes), units.FormatCount(ops.EmptyScopes))
		add("uses", "%s, of which %s did not resolve", units.FormatCount(ops.Uses), units.FormatCount(ops.Unresolved))
		add("hops outward", "%s", units.FormatCount(ops.Hops))
	}
	add("mismatches", "%s", units.FormatCount(ops.Mismatches))
	return facts
}

func listMismatches(ops *engine.OpsSummary) (lines []string) {
	if ops == nil {
		return nil
	}
	for _, m := range ops.FirstMismatches {
		lines = append(lines, fmt.Sprintf("%s: the recorded %s of %.*q in table %s was not reproduced",
			cli.Printable(m.Location), m.Recorded, maxKeyLength, m.Key, formatUserText(m.Table, maxKeyLength)))
	}
	if remaining := ops.Mismatches - int64(len(lines)); remaining > 0 {
		lines = append(lines, fmt.Sprintf("and %s more", units.FormatCount(remaining)))
	}
	return lines
}

func formatInputNames(paths []string) string {
	var names []string
	for _, path := range paths[:min(len(paths), maxInputNames)] {
		names = append(names, formatUserText(path, maxNameLength))
	}
	text := strings.Join(names, ", ")
	if len(paths) > len(names) {
		text += fmt.Sprintf(" and %d more", len(paths)-len(names))
	}
	return text
}

// formatUserText makes a key or a name visible, printable and at most maxLength characters long.
func formatUserText(text string, maxLength int) string {
	if text == "" {
		return `""`
	}
	start := fmt.Sprintf("%.*s", maxLength, text)
	if len(start) < len(text) {
		start += "…"
	}
	return cli.Printable(start)
}
