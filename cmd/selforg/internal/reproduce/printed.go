package reproduce

import (
	_ "embed"
	"math"
	"strconv"
	"strings"
)

// printedText holds the figures of chapters 4 to 6 as Kim printed them, one table
// per paragraph. Its first line is the table's number and the names of the
// columns. Every other line starts with its subject: an entry rate, a file or a word.
//
//go:embed printed.txt
var printedText string

// A row is one line of a printed table.
type row struct {
	subject string
	columns []string // in the printed order
	cells   map[string]string
}

// parsePrintedRows returns the rows of the numbered table.
func parsePrintedRows(name string) (rows []row) {
	for paragraph := range strings.SplitSeq(strings.TrimSpace(strings.ReplaceAll(printedText, "\r", "")), "\n\n") {
		lines := strings.Split(paragraph, "\n")
		header := strings.Fields(lines[0])
		if header[0] != name {
			continue
		}
		for _, line := range lines[1:] {
			fields := strings.Fields(line)
			r := row{fields[0], header[1:], map[string]string{}}
			for i, column := range r.columns {
				r.cells[column] = fields[i+1]
			}
			rows = append(rows, r)
		}
	}
	return rows
}

func (r row) getValue(column string) float64 { return parseNumber(r.cells[column]) }
func (r row) getAccessCount() int            { return int(r.getValue("t")) }

// formatLabel and formatCellLabel identify a row and a cell of a table with a column t.
func (r row) formatLabel() string                  { return r.subject + " t=" + r.cells["t"] }
func (r row) formatCellLabel(column string) string { return r.formatLabel() + " " + column }

func parseNumber(printed string) float64 { return must(strconv.ParseFloat(printed, 64)) }

// countDecimals returns the number of digits after the point.
func countDecimals(printed string) int {
	_, fraction, _ := strings.Cut(printed, ".")
	return len(fraction)
}

// formatToPrintedPrecision formats x with as many decimals as printed has. A nonzero x below
// 1e-9 is formatted with an exponent.
func formatToPrintedPrecision(printed string, x float64) string {
	switch {
	case math.IsInf(x, 0):
		return "undefined"
	case x != 0 && math.Abs(x) < 1e-9:
		return strconv.FormatFloat(x, 'e', 0, 64)
	}
	return strconv.FormatFloat(x, 'f', countDecimals(printed), 64)
}

// must panics if err is not nil. It is for calls whose arguments are constants of this package.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
