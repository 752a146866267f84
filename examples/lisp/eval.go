package main

import (
	"fmt"
	"io"

	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/symtab"
)

// maxDepth bounds the evaluations in progress, well within Go's stack.
const maxDepth = 50_000

type interpreter struct {
	names   *symtab.Interner
	globals *environment
	output  io.Writer
	depth   int // evaluations in progress

	onUse func(sourcePosition) // called before each read or assignment of a variable; may be nil
}

func newInterpreter(output io.Writer, options ...table.Option) *interpreter {
	in := &interpreter{
		names:   symtab.NewInterner(options...),
		globals: symtab.NewScope[symtab.Symbol, value](options...),
		output:  output,
	}
	for _, keyword := range keywords {
		in.names.Intern(keyword.name)
	}
	for _, b := range in.listBuiltins() {
		in.globals.Set(in.names.Intern(b.name), b)
	}
	return in
}

// runProgram evaluates a program and returns the value of its last expression.
func (in *interpreter) runProgram(source string) (value, error) {
	program, err := readProgram(source, in.names)
	if err != nil || program == nil {
		return emptyList, err
	}
	return in.eval(&list{first: &list{first: keywordBegin, rest: program}}, in.globals)
}

// A step is a result or, if result is nil, an expression in tail position and its scope.
// eval is a trampoline over steps, so tail calls run in constant space.
type step struct {
	result value
	next   *list
	scope  *environment
}

// eval evaluates cell.first. It takes the cell, for its hint and its position.
func (in *interpreter) eval(cell *list, scope *environment) (value, error) {
	if in.depth == maxDepth {
		return nil, cell.position.errorf("recursion depth exceeds %d; a call in tail position has no limit", maxDepth)
	}
	in.depth++
	s, err := in.evalStep(cell, scope)
	for err == nil && s.result == nil {
		s, err = in.evalStep(s.next, s.scope)
	}
	in.depth--
	return s.result, err
}

func (in *interpreter) evalStep(cell *list, scope *environment) (step, error) {
	switch expression := cell.first.(type) {
	case symbol:
		in.reportUse(cell)
		v, found := scope.GetWithHint(symtab.Symbol(expression), &cell.hint)
		if !found {
			return step{}, in.newUndefinedError(cell)
		}
		return step{result: v}, nil
	case *list:
		if expression == nil {
			return step{}, cell.position.errorf("cannot evaluate (); the empty list is '()")
		}
		if head, ok := expression.first.(symbol); ok && head.isKeyword() {
			return in.evalSpecialForm(head, expression, scope)
		}
		return in.evalCall(expression, scope)
	}
	return step{result: cell.first}, nil
}

func (in *interpreter) reportUse(name *list) {
	if in.onUse != nil {
		in.onUse(name.position)
	}
}

func (in *interpreter) newUndefinedError(name *list) error {
	return name.position.errorf("%s is not defined", in.formatValue(name.first))
}

// evalBody evaluates all but the last expression of a body that is not empty.
func (in *interpreter) evalBody(body *list, scope *environment) (step, error) {
	for ; body.rest != nil; body = body.rest {
		if _, err := in.eval(body, scope); err != nil {
			return step{}, err
		}
	}
	return step{next: body, scope: scope}, nil
}

func (in *interpreter) evalCall(form *list, scope *environment) (step, error) {
	values := make([]value, 0, form.countElements())
	for cell := form; cell != nil; cell = cell.rest {
		v, err := in.eval(cell, scope)
		if err != nil {
			return step{}, err
		}
		values = append(values, v)
	}
	arguments := values[1:]
	switch callee := values[0].(type) {
	case *closure:
		return in.enterClosure(callee, arguments, form.position)
	case *builtin:
		result, err := callee.apply(arguments)
		if err != nil {
			return step{}, form.position.errorf("%s: %v", callee.name, err)
		}
		return step{result: result}, nil
	}
	return step{}, form.position.errorf("cannot call %s", values[0].getTypeName())
}

func (in *interpreter) enterClosure(callee *closure, arguments []value, position sourcePosition) (step, error) {
	if err := newFixedArity(len(callee.parameters)).checkCount(len(arguments)); err != nil {
		return step{}, position.errorf("%s: %v", callee.name, err)
	}
	frame := callee.scope.Child()
	for i, parameter := range callee.parameters {
		frame.Set(parameter, arguments[i])
	}
	return in.evalBody(callee.body, frame)
}

func (b *builtin) apply(arguments []value) (value, error) {
	if err := b.arity.checkCount(len(arguments)); err != nil {
		return nil, err
	}
	return b.call(arguments)
}

// An arity is the number of arguments that a procedure accepts.
type arity struct {
	minCount   int
	isVariadic bool
}

func newFixedArity(n int) arity    { return arity{n, false} }
func newVariadicArity(n int) arity { return arity{n, true} }

func (a arity) checkCount(argumentCount int) error {
	switch {
	case a.isVariadic && argumentCount < a.minCount:
		return fmt.Errorf("expected %d or more arguments, got %d", a.minCount, argumentCount)
	case !a.isVariadic && argumentCount != a.minCount:
		return fmt.Errorf("expected %d argument(s), got %d", a.minCount, argumentCount)
	}
	return nil
}
