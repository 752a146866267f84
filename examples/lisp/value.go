package main

import (
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/symtab"
)

// A value is one of the types in this file. Only #f is false.
type value interface{ getTypeName() string }

type (
	integer int64
	text    string
	boolean bool
	symbol  symtab.Symbol
)

// A list is its first element and the rest. The empty list is a nil *list.
type list struct {
	first    value
	rest     *list
	position sourcePosition // of first in the source; zero for a cell created at run time
	hint     table.Hint     // if first is a variable, the slot in which it was last found
}

// A closure keeps the scope in which it was created, after that block has ended.
type closure struct {
	name       string
	parameters []symtab.Symbol
	body       *list // never empty
	scope      *environment
}

type builtin struct {
	name  string
	arity arity
	call  func(arguments []value) (value, error)
}

type environment = symtab.Scope[symtab.Symbol, value]

// emptyList is also the result of forms that have no value.
var emptyList *list

func (integer) getTypeName() string  { return "an integer" }
func (text) getTypeName() string     { return "a string" }
func (boolean) getTypeName() string  { return "a boolean" }
func (symbol) getTypeName() string   { return "a symbol" }
func (*list) getTypeName() string    { return "a list" }
func (*closure) getTypeName() string { return "a procedure" }
func (*builtin) getTypeName() string { return "a procedure" }

// assertType returns v if it is a T.
func assertType[T value](v value) (T, error) {
	typed, ok := v.(T)
	if !ok {
		return typed, fmt.Errorf("expected %s, got %s", typed.getTypeName(), v.getTypeName())
	}
	return typed, nil
}

// iterateCells yields l and each of its tails but the empty one.
func (l *list) iterateCells() iter.Seq[*list] {
	return func(yield func(*list) bool) {
		for cell := l; cell != nil && yield(cell); {
			cell = cell.rest
		}
	}
}

func (l *list) countElements() int {
	length := 0
	for range l.iterateCells() {
		length++
	}
	return length
}

// formatValue returns v as display prints it. It does not recurse, because a loop can
// nest lists deeper than any stack.
func (in *interpreter) formatValue(v value) string {
	if s, ok := v.(text); ok {
		return string(s)
	}
	var b strings.Builder
	var pendingTails []*list // the unprinted tail of each enclosing list
	for {
		if l, ok := v.(*list); ok && l != nil {
			b.WriteByte('(')
			v, pendingTails = l.first, append(pendingTails, l.rest)
			continue
		}
		b.WriteString(in.formatAtom(v))
		for len(pendingTails) > 0 && pendingTails[len(pendingTails)-1] == nil {
			b.WriteByte(')')
			pendingTails = pendingTails[:len(pendingTails)-1]
		}
		if len(pendingTails) == 0 {
			return b.String()
		}
		b.WriteByte(' ')
		next := pendingTails[len(pendingTails)-1]
		v, pendingTails[len(pendingTails)-1] = next.first, next.rest
	}
}

func (in *interpreter) formatAtom(v value) string {
	switch v := v.(type) {
	case integer:
		return strconv.FormatInt(int64(v), 10)
	case text:
		return strconv.Quote(string(v))
	case boolean:
		if v {
			return "#t"
		}
		return "#f"
	case symbol:
		return in.names.Name(symtab.Symbol(v))
	case *list:
		return "()"
	}
	return "#<procedure>"
}
