package trace

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// A Reader reads the events of a trace. It accepts a UTF-8 byte order mark, CRLF,
// blank lines and spaces around a field. A [Recorder] ends every line, so a last
// line that has fields but no newline is reported as truncated.
type Reader struct {
	// MaxLine, if set before the first Read, is the most bytes that a line may have.
	MaxLine int

	scanner       *bufio.Scanner
	lineNumber    int
	isTerminated  bool // the current line ends in a newline
	hasReadHeader bool
	err           error // every Read after the first error returns it
}

// A SyntaxError is a line that is not in the format.
type SyntaxError struct {
	Line   int
	Reason string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// NewReader returns a Reader of the trace in r.
func NewReader(r io.Reader) *Reader { return &Reader{scanner: bufio.NewScanner(r)} }

// Read returns the next event. The error is [io.EOF] at the end of the trace, a
// [*SyntaxError], or that of the underlying reader.
func (r *Reader) Read() (e Event, err error) {
	if r.err == nil {
		e, r.err = r.readEvent()
	}
	return e, r.err
}

func (r *Reader) readEvent() (Event, error) {
	if !r.hasReadHeader {
		if err := r.readHeader(); err != nil {
			return Event{}, err
		}
	}
	text, err := r.readLine()
	if err != nil {
		return Event{}, err
	}
	e, err := parseEvent(text)
	if !r.isTerminated && (err != nil || layouts[e.Op].fields != "") {
		return Event{}, r.newSyntaxError(fmt.Sprintf(
			"the trace is truncated: its last line, %.60q, has no newline; delete that line, or add the newline if it is complete", text))
	}
	if err != nil {
		return Event{}, r.newSyntaxError(err.Error())
	}
	e.Line = r.lineNumber
	return e, nil
}

func (r *Reader) readHeader() error {
	r.hasReadHeader = true
	limit := math.MaxInt
	if r.MaxLine > 0 {
		limit = min(r.MaxLine, limit-len("\r\n")) + len("\r\n")
	}
	r.scanner.Buffer(make([]byte, min(limit, 64<<10)), limit)
	r.scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, line, err := bufio.ScanLines(data, atEOF)
		r.isTerminated = advance > len(line) // a CR shows that the line is complete too
		return advance, line, err
	})
	text, err := r.readLine()
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	switch version, hasName := strings.CutPrefix(text, headerName); {
	case text == Header:
		return nil
	case hasName && strings.Contains(text, "\r"):
		return r.newSyntaxError("lines end in CR alone; save the trace with LF or CRLF")
	case hasName:
		return r.newSyntaxError(fmt.Sprintf("trace version %.20q is unknown; this release reads %q", strings.TrimSpace(version), Header))
	}
	return r.newSyntaxError(fmt.Sprintf("a trace starts with the line %q", Header))
}

// readLine returns the next line that is not blank, without the space around it.
func (r *Reader) readLine() (string, error) {
	for r.scanner.Scan() {
		text := r.scanner.Text()
		if r.lineNumber++; r.lineNumber == 1 {
			text = strings.TrimPrefix(text, "\ufeff")
		}
		if text = strings.Trim(text, " \t\r"); text != "" {
			// A failed read leaves part of a line, which is no event.
			return text, r.scanner.Err()
		}
	}
	switch err := r.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return "", &SyntaxError{r.lineNumber + 1, fmt.Sprintf("the line is longer than the limit of %d bytes", r.MaxLine)}
	case err != nil:
		return "", err
	}
	return "", io.EOF
}

func (r *Reader) newSyntaxError(reason string) error {
	return &SyntaxError{max(r.lineNumber, 1), reason}
}

func parseEvent(text string) (e Event, err error) {
	name, rest, _ := strings.Cut(text, "\t")
	if e.Op, err = findOp(strings.TrimRight(name, " "), strings.Count(text, "\t")); err != nil {
		return e, err
	}
	for _, kind := range layouts[e.Op].fields {
		var field string
		field, rest, _ = strings.Cut(rest, "\t")
		if field = strings.Trim(field, " "); field == "" {
			return e, errors.New(`a field is empty; an empty key is written ""`)
		}
		switch kind {
		case 'T':
			e.Table = field
		case 'K':
			e.Key, err = parseKey(field)
		case 'S':
			e.Scope, err = parseScope(field)
		case 'P':
			e.Parent, err = parseScope(field)
		}
		if err != nil {
			return e, err
		}
	}
	return e, nil
}

func findOp(name string, fieldCount int) (Op, error) {
	for op := range layouts {
		if len(layouts[op].fields) == fieldCount && layouts[op].name == name {
			return Op(op), nil
		}
	}
	var forms []string
	for _, l := range layouts {
		if l.name == name {
			forms = append(forms, name+strings.NewReplacer("T", " TABLE", "K", " KEY", "S", " ID", "P", " PARENT").Replace(l.fields))
		}
	}
	if forms == nil {
		return 0, fmt.Errorf("unknown operation %.40q; fields are separated by tabs", name)
	}
	return 0, fmt.Errorf("wrong number of fields; the form is %s, with tabs between", strings.Join(forms, " or "))
}

func parseKey(field string) (string, error) {
	if field[0] != '"' {
		return field, nil
	}
	key, err := strconv.Unquote(field)
	if err != nil {
		return "", fmt.Errorf("the key %.40q starts with a quote but is not a Go string literal", field)
	}
	return key, nil
}

func parseScope(field string) (uint64, error) {
	id, err := strconv.ParseUint(field, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("the scope %.40q is not an unsigned integer", field)
	}
	return id, nil
}
