package cli

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// FormatColumns aligns a header row and its data rows, which all have the same
// number of cells. alignment has 'l' (left) or 'r' (right) for each column, and its
// last letter applies to the remaining columns. A column whose data cells are all
// empty is omitted. The result is empty if there is no data row.
func FormatColumns(alignment string, rows [][]string) string {
	if len(rows) < 2 {
		return ""
	}
	lines := make([]string, len(rows))
	for _, column := range ListUsedColumns(rows) {
		width := 0
		for _, cells := range rows {
			width = max(width, utf8.RuneCountInString(cells[column]))
		}
		if IsLeftAligned(alignment, column) {
			width = -width
		}
		for i, cells := range rows {
			lines[i] += fmt.Sprintf("%*s  ", width, cells[column])
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ") + "\n"
	}
	return strings.Join(lines, "")
}

// ListUsedColumns returns the indexes of the columns that [FormatColumns] prints.
func ListUsedColumns(rows [][]string) (columns []int) {
	for column := 0; len(rows) > 0 && column < len(rows[0]); column++ {
		if slices.ContainsFunc(rows[1:], func(cells []string) bool { return cells[column] != "" }) {
			columns = append(columns, column)
		}
	}
	return columns
}

// IsLeftAligned interprets the alignment of [FormatColumns] for one column.
func IsLeftAligned(alignment string, column int) bool {
	return alignment[min(column, len(alignment)-1)] == 'l'
}
