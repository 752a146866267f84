// Package units formats the quantities in reports and recommendations.
package units

import (
	"fmt"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// FormatCount returns n with thousands separators.
func FormatCount[N int | int64](n N) string { return message.NewPrinter(language.English).Sprint(n) }

// FormatPercent returns a fraction as a percentage with one decimal.
func FormatPercent(fraction float64) string { return fmt.Sprintf("%.1f%%", 100*fraction) }

// FormatTime returns a time with its spread, which is a fraction of it.
func FormatTime(nanoseconds, spread float64) string {
	return fmt.Sprintf("%.1f ns ±%.0f%%", nanoseconds, 100*spread)
}

// FormatBytes returns n in decimal units, to three significant digits.
func FormatBytes(n int64) string {
	value, prefixes := float64(n), []string{"", "k", "M", "G", "T"}
	for value >= 999.5 && len(prefixes) > 1 {
		value, prefixes = value/1000, prefixes[1:]
	}
	return fmt.Sprintf("%.3g %sB", value, prefixes[0])
}
