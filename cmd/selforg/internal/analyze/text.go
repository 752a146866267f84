package analyze

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/cmd/selforg/internal/cli"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine"
	"github.com/selforg-go/selforg/cmd/selforg/internal/engine/units"
	"github.com/selforg-go/selforg/cmd/selforg/internal/report"
)

const (
	maxTextSamples   = 8
	minLocalityRatio = 1.05 // a locality within this factor of 1 is reported as none
)

func (a *analysis) writeText(w io.Writer) error {
	heading := fmt.Sprintf("Format %s: accesses %d, distinct keys %d, α %.3f\n  %s\n", a.Format, a.Accesses, a.Distinct, a.Alpha, cli.FormatInputCounts(a.Counts))
	sections := []string{
		heading, a.formatEntryRate(), a.formatClasses(), report.BuildHotKeyTable(a.HottestKeys).FormatText(), a.formatLaw(),
		a.formatRareKeys(), a.formatLocality(), a.formatCosts(), report.FormatRecommendation(a.Recommendation),
	}
	_, err := io.WriteString(w, strings.Join(sections, "\n"))
	return err
}

// formatSection puts indented, right-aligned rows below a heading.
func formatSection(heading string, rows [][]string) string {
	var text strings.Builder
	text.WriteString(heading + "\n")
	for line := range strings.Lines(cli.FormatColumns("r", rows)) {
		text.WriteString("  " + line)
	}
	return text.String()
}

func formatDecimal(x float64, digits int) string { return strconv.FormatFloat(x, 'f', digits, 64) }

func (a *analysis) formatEntryRate() string {
	verdict := fmt.Sprintf("would never switch to transpose, which needs α ≤ %v at t ≥ %d", adapt.DefaultAlpha, adapt.DefaultAccesses)
	if a.SwitchAt != nil {
		verdict = fmt.Sprintf("would first switch to transpose at access %d", *a.SwitchAt)
	}
	times, rates := []string{"t"}, []string{"α"}
	sampleCount := min(maxTextSamples, len(a.EntryRate))
	for i := 1; i <= sampleCount; i++ {
		sample := a.EntryRate[i*len(a.EntryRate)/sampleCount-1]
		times, rates = append(times, fmt.Sprint(sample.T)), append(rates, formatDecimal(sample.Alpha, 3))
	}
	return formatSection("Entry rate: on one list the hybrid "+verdict+".", [][]string{times, rates})
}

func (a *analysis) formatClasses() string {
	rows := [][]string{{"class", "keys", "of keys", "of accesses"}}
	for _, class := range a.Classes {
		rows = append(rows, []string{
			class.Name, fmt.Sprint(class.Keys),
			units.FormatPercent(float64(class.Keys) / float64(a.Distinct)), units.FormatPercent(float64(class.Accesses) / float64(a.Accesses)),
		})
	}
	return formatSection("80/20: the hottest 20% of the keys take "+units.FormatPercent(a.TopShare)+" of the accesses.", rows)
}

func (a *analysis) formatLaw() string {
	switch {
	case a.Law != nil:
		return fmt.Sprintf("Zipf-Mandelbrot: %s\n", a.Law)
	case a.Distinct < engine.MinFitKeys:
		return fmt.Sprintf("Zipf-Mandelbrot: a fit needs at least %d distinct keys.\n", engine.MinFitKeys)
	}
	return "Zipf-Mandelbrot: no fit, since the counts do not fall as a power of the rank.\n"
}

func (a *analysis) formatRareKeys() string {
	rows := [][]string{{"accesses", "keys", "Booth", "Yule"}}
	for _, rare := range a.Rare {
		rows = append(rows, []string{fmt.Sprint(rare.Count), fmt.Sprint(rare.Keys), formatDecimal(rare.Booth, 1), formatDecimal(rare.Yule, 1)})
	}
	return formatSection("Rare keys, and how many each law expects:", rows)
}

func (a *analysis) formatLocality() string {
	verdict := "the order of the accesses hardly matters"
	switch {
	case a.Locality.Ratio > minLocalityRatio:
		verdict = "keys come in bursts"
	case a.Locality.Ratio < 1/minLocalityRatio:
		verdict = "keys return later than by chance, as in a scan"
	}
	return fmt.Sprintf("Locality: %.2f, so %s.\n  On one list mtf costs %.3f, and %.3f on the shuffled trace.\n",
		a.Locality.Ratio, verdict, a.Locality.Cost, a.Locality.Shuffled)
}

func (a *analysis) formatCosts() string {
	rows := [][]string{{"rule", "one list", fmt.Sprint("table at load ", tableLoad)}}
	for _, cost := range a.Costs {
		rows = append(rows, []string{cost.Rule, formatDecimal(cost.List, 3), formatDecimal(cost.Table, 3)})
	}
	rows = append(rows, []string{engine.Optimal, formatDecimal(a.OptimalCost, 3), "-"})
	convention := "a new key stays last"
	if a.MoveNew {
		convention = "a new key moves too"
	}
	return formatSection("Mean cost when replayed ("+convention+"):", rows)
}
