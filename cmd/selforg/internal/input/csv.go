package input

import (
	"slices"
	"strconv"
	"strings"
)

// maxTitleRows is how many rows may precede the header that --key names.
const maxTitleRows = 100

// A columnReader extracts the keys from the rows of a CSV file.
type columnReader struct {
	*file
	out       *batcher
	firstRows []row // buffered until the layout is known
	hasLayout bool
	keyIndex  int
	width     int      // fields in each row, or 0 to take it from the next
	header    []string // nil if there is none
}

func readCSV(f *file, out *batcher) error {
	c := &columnReader{file: f, out: out}
	err := f.forEachRow(out, f.selectDelimiter(), func(r row) error {
		if c.hasLayout {
			return c.addRow(r)
		}
		r.fields = slices.Clone(r.fields)
		if c.firstRows = append(c.firstRows, r); len(c.firstRows) <= maxTitleRows+1 {
			return nil
		}
		return c.addFirstRows()
	})
	if err != nil || c.hasLayout || len(c.firstRows) == 0 {
		return err
	}
	return c.addFirstRows()
}

func (c *columnReader) addFirstRows() error {
	findLayout := c.findLayoutByNumber
	if c.options.getKeyName() != "" {
		findLayout = c.findLayoutByName
	}
	dataRows, err := findLayout(c.firstRows)
	for i := 0; err == nil && i < len(dataRows); i++ {
		err = c.addRow(dataRows[i])
	}
	c.hasLayout, c.firstRows = true, nil
	return err
}

func (c *columnReader) addRow(r row) error {
	if c.keyIndex >= len(r.fields) || r.fields[c.keyIndex] == "" {
		return c.addLineKey(c.out, "")
	}
	if c.width == 0 {
		c.width = len(r.fields)
	}
	switch {
	case len(c.header) > 1 && len(r.fields) >= len(c.header) && slices.Equal(r.fields[:len(c.header)], c.header):
		return nil // concatenated files repeat their header
	case len(r.fields) < c.width || slices.ContainsFunc(r.fields[c.width:], isNonEmpty):
		return c.errorAt(r.lineNumber, "the row has %d fields, but the first has %d; correct it, set --delimiter, or skip a title above the header with --key NAME",
			len(r.fields), c.width)
	}
	return c.addLineKey(c.out, r.fields[c.keyIndex])
}

// findLayoutByName finds the header that has the name that --key gives, counts the
// titles above it as skipped, and returns the rows below it.
func (c *columnReader) findLayoutByName(rows []row) (dataRows []row, _ error) {
	var widest row // the first of the rows so far that has the most values
	for i, r := range rows[:min(len(rows), maxTitleRows+1)] {
		matches := findColumns(r.fields, c.options.getKeyName())
		// Below a row with as many values, the name may be a value and that row the header.
		if width := countValues(widest); matches == nil || width > 1 && width >= countValues(r) && !followsTitle(rows, i) {
			if countValues(r) > width || width == countValues(r) && followsTitle(rows, i) {
				widest = r
			}
			continue
		}
		if len(matches) > 1 {
			return nil, c.errorAt(r.lineNumber, "columns %d and %d are both named %q; choose one with --key NUMBER --header", matches[0]+1, matches[1]+1, c.options.Key)
		}
		c.keyIndex = matches[0]
		c.setHeader(r)
		c.counts.LinesSkipped += int64(i)
		return rows[i+1:], nil
	}
	return nil, c.errorAt(widest.lineNumber, "no column %q (found %s); choose one with --key, or set --delimiter", c.options.Key, formatFields(widest))
}

// followsTitle reports whether rows[i] starts a table: no row up to it has a number,
// and either the next row has one or a blank line separates it only from the rows above.
func followsTitle(rows []row, i int) bool {
	if i == 0 || i+1 == len(rows) || hasNumber(rows[i]) {
		return false
	}
	return rows[i].followsBlank && !rows[i+1].followsBlank || hasNumber(rows[i+1]) && !slices.ContainsFunc(rows[:i], hasNumber)
}

// setHeader ignores the empty fields that a spreadsheet leaves after the last name.
func (c *columnReader) setHeader(r row) {
	c.header = r.fields
	for len(c.header) > c.keyIndex+1 && c.header[len(c.header)-1] == "" {
		c.header = c.header[:len(c.header)-1]
	}
	c.width = len(c.header)
}

// findColumns returns the indexes of the fields with a name, in another letter case
// only if none has it exactly. It ignores a "#" that makes the header a comment.
func findColumns(fields []string, name string) (indexes []int) {
	hasExactMatch := slices.Contains(fields, name)
	for i, field := range fields {
		if name != "" && (field == name || !hasExactMatch && strings.EqualFold(strings.TrimLeft(field, "# "), name)) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// findLayoutByNumber returns the data rows when --key gives a number or nothing.
func (c *columnReader) findLayoutByNumber(rows []row) (dataRows []row, _ error) {
	first := rows[0]
	number, hasKey := c.options.GetKeyNumber()
	c.keyIndex = max(number-1, 0)
	laterHeader := findLaterHeader(rows)
	switch {
	case !hasKey && slices.ContainsFunc(first.fields[1:], isNonEmpty):
		return nil, c.errorAt(first.lineNumber, "CSV with %d columns (%s); %s", len(first.fields), formatFields(first), suggestFlags(strings.Join(first.fields, ",")))
	case number > len(first.fields):
		return nil, c.errorAt(first.lineNumber, "no column %d in a row of %d (%s); choose another with --key, set --delimiter, or skip a title above the header with --key NAME",
			number, len(first.fields), formatFields(first))
	case c.options.Header && len(first.fields) > 1 && laterHeader != nil:
		return nil, c.errorAt(first.lineNumber, "the first row (%s) may be a title above the header (%s); name the column with --key NAME", formatFields(first), formatFields(*laterHeader))
	case c.options.Header:
		if c.setHeader(first); isComment(first) {
			c.width = 0 // the commas of a comment need not match the columns
		}
		return rows[1:], nil
	case !c.options.NoHeader && mayBeHeader(rows):
		return nil, c.errorAt(first.lineNumber, "the first row (%s) may be a header or a title; name the column with --key NAME, or say which it is with --header or --no-header", formatFields(first))
	}
	return rows, nil
}

// findLaterHeader returns a row after the first that looks like a header below titles, or nil.
func findLaterHeader(rows []row) *row {
	for i := 1; i+1 < len(rows); i++ {
		followsBreak := rows[i].followsBlank && !rows[i+1].followsBlank || isComment(rows[i-1])
		if i == 1 && followsTitle(rows, i) || followsBreak && !hasNumber(rows[i]) && hasNumber(rows[i+1]) {
			return &rows[i]
		}
	}
	return nil
}

// mayBeHeader is false only if the first row has a number, and either is the only
// row or has its numbers in the same columns as another.
func mayBeHeader(rows []row) bool {
	return !hasNumber(rows[0]) || len(rows) > 1 && !slices.ContainsFunc(rows[1:], func(other row) bool {
		return slices.EqualFunc(rows[0].fields, other.fields, func(a, b string) bool { return isNumber(a) == isNumber(b) })
	})
}

func isComment(r row) bool { return strings.HasPrefix(r.fields[0], "#") }

func hasNumber(r row) bool { return slices.ContainsFunc(r.fields, isNumber) }

func isNumber(field string) bool {
	_, err := strconv.ParseFloat(field, 64)
	return err == nil && strings.ContainsAny(field, "0123456789") // "inf" and "nan" may be names
}

// countValues counts the fields that are not empty.
func countValues(r row) int {
	return len(slices.DeleteFunc(slices.Clone(r.fields), func(field string) bool { return field == "" }))
}

func formatFields(r row) string { return truncateText(strings.Join(r.fields, ", "), 200) }
