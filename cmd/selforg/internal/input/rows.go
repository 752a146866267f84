package input

import (
	"errors"
	"slices"
	"strings"
)

// commonDelimiters are in order of precedence: fields often hold commas, seldom
// semicolons and hardly ever tabs.
const commonDelimiters = "\t;,"

// selectDelimiter returns the delimiter of --delimiter, of Excel's first line "sep=;",
// or that sets apart the name that --key gives. Otherwise it is the tab for a .tsv
// file, and for any other the one that splits the most rows into equally many fields.
func (f *file) selectDelimiter() string {
	if f.options.Delimiter != "" {
		return f.options.Delimiter
	}
	lines := f.getSampleLines()
	if len(lines) > 0 && len(lines[0]) == len("sep=;") && strings.HasPrefix(lines[0], "sep=") {
		return lines[0][len("sep="):]
	}
	selected, maxRowCount := ",", 0
	for delimiter := range strings.SplitSeq(commonDelimiters, "") {
		splitter, rowCountByWidth := rowSplitter{delimiter: delimiter}, make(map[int]int)
		for i, line := range lines {
			if splitter.addLine(line) != nil || splitter.isInQuotes || len(splitter.fields) < 2 {
				continue
			}
			if i <= maxTitleRows && findColumns(splitter.fields, f.options.getKeyName()) != nil {
				return delimiter
			}
			width := len(splitter.fields)
			if rowCountByWidth[width]++; rowCountByWidth[width] > maxRowCount {
				selected, maxRowCount = delimiter, rowCountByWidth[width]
			}
		}
	}
	if hasExtension(f.path, ".tsv") {
		return "\t"
	}
	return selected
}

// A rowSplitter splits lines into fields by RFC 4180, and trims each field. Unlike
// encoding/csv it does not allocate per row, and takes a quote inside an unquoted
// field literally without also accepting a malformed quoted field.
type rowSplitter struct {
	delimiter  string
	fields     []string // reused by the next row
	isInQuotes bool     // the row continues on the next line
	quotedText []byte   // of the field that is open
}

var errTextAfterQuote = errors.New(`text follows a closing quote; write "" for a quote inside a quoted field`)

// addLine starts a row with line, or continues one that has an open quote.
func (s *rowSplitter) addLine(line string) error {
	if !s.isInQuotes {
		if strings.IndexByte(line, '"') < 0 {
			s.splitLiterally(line)
			return nil
		}
		s.fields = s.fields[:0]
	}
	for hasMore := true; hasMore; {
		var field string
		if s.isInQuotes || s.startsWithQuote(line) {
			quoted, rest, isClosed := s.cutQuotedField(line)
			if !isClosed {
				return nil
			}
			if field, line, hasMore = strings.Cut(rest, s.delimiter); trimSpace(field) != "" {
				return errTextAfterQuote
			}
			field = quoted
		} else {
			field, line, hasMore = strings.Cut(line, s.delimiter)
		}
		s.fields = append(s.fields, trimSpace(field))
	}
	return nil
}

func (s *rowSplitter) startsWithQuote(text string) bool {
	for text != "" && text[0] == ' ' && s.delimiter != " " {
		text = text[1:]
	}
	return text != "" && text[0] == '"'
}

// cutQuotedField returns the content of a quoted field and the text after it, or
// saves the content so far if text does not close the field.
func (s *rowSplitter) cutQuotedField(text string) (content, rest string, isClosed bool) {
	if !s.isInQuotes {
		text, s.quotedText = text[strings.IndexByte(text, '"')+1:], s.quotedText[:0]
	}
	for {
		content, rest, isClosed = strings.Cut(text, `"`)
		switch s.isInQuotes = !isClosed; {
		case !isClosed:
			s.quotedText = append(append(s.quotedText, content...), '\n')
			return "", "", false
		case strings.HasPrefix(rest, `"`):
			s.quotedText, text = append(append(s.quotedText, content...), '"'), rest[1:]
		case len(s.quotedText) > 0:
			return string(append(s.quotedText, content...)), rest, true
		default:
			return content, rest, true
		}
	}
}

// splitLiterally makes line a row in which quotes have no meaning.
func (s *rowSplitter) splitLiterally(line string) {
	s.fields, s.isInQuotes = s.fields[:0], false
	for end := strings.Index(line, s.delimiter); end >= 0; end = strings.Index(line, s.delimiter) {
		s.fields, line = append(s.fields, trimSpace(line[:end])), line[end+len(s.delimiter):]
	}
	s.fields = append(s.fields, trimSpace(line))
}

// A row is the fields of one CSV record.
type row struct {
	fields       []string
	lineNumber   int64 // of its first line
	followsBlank bool
}

// A rowReader assembles the rows of a file from its lines.
type rowReader struct {
	*file
	splitter      rowSplitter
	visit         func(row) error
	current       row
	firstLine     string // of the current row
	length        int    // bytes in the current row
	previousWidth int    // fields in the previous row
}

// forEachRow passes every row that is not blank to visit, which must not keep the slice of fields.
func (f *file) forEachRow(out *batcher, delimiter string, visit func(row) error) error {
	r := &rowReader{file: f, splitter: rowSplitter{delimiter: delimiter}, visit: visit}
	if err := f.forEachLine(out, r.addLine); err != nil || !r.splitter.isInQuotes {
		return err
	}
	if r.hasLiteralQuote(r.firstLine) {
		r.splitter.splitLiterally(r.firstLine)
		return r.finishRow()
	}
	return r.newOpenQuoteError()
}

func (r *rowReader) addLine(line string) error {
	if r.splitter.isInQuotes && r.hasLiteralQuote(line) {
		r.splitter.splitLiterally(r.firstLine)
		if err := r.finishRow(); err != nil {
			return err
		}
	}
	if !r.splitter.isInQuotes {
		r.current.lineNumber, r.firstLine, r.length = r.lineNumber, line, 0
	}
	r.length += len(line) + len("\n")
	switch err := r.splitter.addLine(line); {
	case err != nil && r.splitter.delimiter == "\t" && r.lineNumber == r.current.lineNumber:
		r.splitter.splitLiterally(line)
	case err != nil:
		return r.errorAt(r.lineNumber, "%v", err)
	case r.splitter.isInQuotes && r.length > maxKeyLength:
		return r.newOpenQuoteError()
	case r.splitter.isInQuotes, r.lineNumber == 1 && line == "sep="+r.splitter.delimiter:
		return nil
	}
	return r.finishRow()
}

// hasLiteralQuote reports whether the quote that the previous line left open is
// data. Most writers of tab-separated files do not quote, and then both that line and
// nextLine have as many fields as the row before them.
func (r *rowReader) hasLiteralQuote(nextLine string) bool {
	return r.splitter.delimiter == "\t" && r.length == len(r.firstLine)+len("\n") &&
		strings.Count(r.firstLine, "\t")+1 == r.previousWidth && strings.Count(nextLine, "\t")+1 == r.previousWidth
}

func (r *rowReader) finishRow() error {
	if r.current.fields = r.splitter.fields; !slices.ContainsFunc(r.current.fields, isNonEmpty) {
		r.current.followsBlank = true
		return nil
	}
	err := r.visit(r.current)
	r.current.followsBlank, r.previousWidth = false, len(r.current.fields)
	return err
}

func isNonEmpty(field string) bool { return field != "" }

func (r *rowReader) newOpenQuoteError() error {
	return r.errorAt(r.current.lineNumber, `a quote is not closed within the file or the limit of %d MiB; close it, and write "" for a quote inside a quoted field`, maxKeyLength>>20)
}
