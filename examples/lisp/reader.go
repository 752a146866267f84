package main

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/selforg-go/selforg/table/symtab"
)

// maxNesting bounds the reader's recursion, and with it the depth of scopes.
const maxNesting = 1000

// A sourcePosition counts lines and characters from 1.
type sourcePosition struct{ line, column int }

func (p sourcePosition) String() string { return fmt.Sprintf("%d:%d", p.line, p.column) }

// A sourceError is an error at a position in the source.
type sourceError struct {
	position sourcePosition
	reason   string
}

func (e *sourceError) Error() string {
	return fmt.Sprintf("%v: %s", e.position, e.reason)
}

func (p sourcePosition) errorf(format string, arguments ...any) error {
	return &sourceError{p, fmt.Sprintf(format, arguments...)}
}

var (
	whitespacePattern = regexp.MustCompile(`^(?:[\s\pZ]|;.*)*`)
	stringPattern     = regexp.MustCompile(`^"(?:[^"\\\n]|\\.)*"`)
	atomPattern       = regexp.MustCompile(`^[^\s\pZ()';"]+`)
	numberPattern     = regexp.MustCompile(`^[+-]?\d`)
)

type reader struct {
	source   string // the unread input
	position sourcePosition
	names    *symtab.Interner
}

// readProgram returns the expressions of a program.
func readProgram(source string, names *symtab.Interner) (*list, error) {
	source = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(source, "\ufeff"))
	r := reader{source, sourcePosition{1, 1}, names}
	program, err := r.readSequence(0)
	if err == nil && r.source != "" {
		return nil, r.position.errorf("unmatched )")
	}
	return program, err
}

// consumeBytes consumes and returns the next size bytes.
func (r *reader) consumeBytes(size int) string {
	consumed := r.source[:size]
	r.source = r.source[size:]
	for _, c := range consumed {
		r.position.column++
		if c == '\n' {
			r.position = sourcePosition{r.position.line + 1, 1}
		}
	}
	return consumed
}

func (r *reader) consumeMatch(pattern *regexp.Regexp) string {
	return r.consumeBytes(len(pattern.FindString(r.source)))
}

// hasExpression skips space and comments, and reports whether an expression follows.
func (r *reader) hasExpression() bool {
	r.consumeMatch(whitespacePattern)
	return r.source != "" && r.source[0] != ')'
}

// readSequence reads up to a closing parenthesis or the end of the source.
func (r *reader) readSequence(depth int) (*list, error) {
	var head *list
	for tail := &head; r.hasExpression(); tail = &(*tail).rest {
		cell, err := r.readExpression(depth)
		if err != nil {
			return nil, err
		}
		*tail = cell
	}
	return head, nil
}

// readExpression returns the next expression in a cell that has its position.
func (r *reader) readExpression(depth int) (cell *list, err error) {
	cell = &list{position: r.position}
	switch next := r.source[0]; {
	case depth > maxNesting:
		err = r.position.errorf("nesting depth exceeds %d", maxNesting)
	case next == '(':
		cell.first, err = r.readList(depth + 1)
	case next == '\'':
		cell.first, err = r.readQuoted(depth + 1)
	case next == '"':
		cell.first, err = r.readString()
	default:
		cell.first, err = r.readAtom()
	}
	return cell, err
}

func (r *reader) readList(depth int) (value, error) {
	start := r.position
	r.consumeBytes(1)
	elements, err := r.readSequence(depth)
	if err != nil {
		return nil, err
	}
	if r.source == "" {
		return nil, start.errorf("unclosed (")
	}
	r.consumeBytes(1)
	return elements, nil
}

func (r *reader) readQuoted(depth int) (value, error) {
	start := r.position
	r.consumeBytes(1)
	if !r.hasExpression() {
		return nil, start.errorf("expected an expression after '")
	}
	operand, err := r.readExpression(depth)
	return &list{first: keywordQuote, rest: operand, position: start}, err
}

func (r *reader) readString() (value, error) {
	start := r.position
	literal := r.consumeMatch(stringPattern)
	if literal == "" {
		return nil, start.errorf("unterminated string literal")
	}
	s, err := strconv.Unquote(literal)
	if err != nil {
		return nil, start.errorf(`invalid escape sequence in string literal; write \\ for a backslash`)
	}
	return text(s), nil
}

func (r *reader) readAtom() (value, error) {
	start := r.position
	token := r.consumeMatch(atomPattern)
	switch {
	case token == "#t" || token == "#f":
		return boolean(token == "#t"), nil
	case !utf8.ValidString(token) || strings.ContainsFunc(token, unicode.IsControl):
		return nil, start.errorf("%.20q is not a valid identifier; save the program as UTF-8 text", token)
	case token == ".":
		return nil, start.errorf("dotted pairs are not supported; use a list")
	case !numberPattern.MatchString(token):
		return symbol(r.names.Intern(token)), nil
	}
	n, err := strconv.ParseInt(token, 10, 64)
	if err != nil {
		return nil, start.errorf("%.30q is not a 64-bit integer: %v", token, errors.Unwrap(err))
	}
	return integer(n), nil
}
