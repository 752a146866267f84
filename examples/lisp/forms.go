package main

import (
	"math"
	"slices"

	"github.com/selforg-go/selforg/table/symtab"
)

// The keywords are interned first and in this order, so their symbols are constants.
const (
	keywordQuote symbol = iota
	keywordIf
	keywordDefine
	keywordSet
	keywordLambda
	keywordLet
	keywordBegin
)

var keywords = [...]struct {
	name               string
	minCount, maxCount int // operands
	syntax             string
}{
	keywordQuote:  {"quote", 1, 1, "(quote DATUM)"},
	keywordIf:     {"if", 2, 3, "(if TEST THEN [ELSE])"},
	keywordDefine: {"define", 2, math.MaxInt, "(define NAME VALUE) or (define (NAME PARAMETER...) BODY...)"},
	keywordSet:    {"set!", 2, 2, "(set! NAME VALUE)"},
	keywordLambda: {"lambda", 2, math.MaxInt, "(lambda (PARAMETER...) BODY...)"},
	keywordLet:    {"let", 2, math.MaxInt, "(let ((NAME VALUE)...) BODY...)"},
	keywordBegin:  {"begin", 1, math.MaxInt, "(begin BODY...)"},
}

func (s symbol) isKeyword() bool { return s < symbol(len(keywords)) }

func newSyntaxError(keyword symbol, position sourcePosition) error {
	return position.errorf("invalid syntax: expected %s", keywords[keyword].syntax)
}

func (in *interpreter) evalSpecialForm(keyword symbol, form *list, scope *environment) (step, error) {
	operands := form.rest
	if n := operands.countElements(); n < keywords[keyword].minCount || n > keywords[keyword].maxCount {
		return step{}, newSyntaxError(keyword, form.position)
	}
	switch keyword {
	case keywordQuote:
		return step{result: operands.first}, nil
	case keywordIf:
		return in.evalIf(operands, scope)
	case keywordDefine:
		return step{result: emptyList}, in.evalDefine(operands, scope)
	case keywordSet:
		return step{result: emptyList}, in.evalSet(operands, scope)
	case keywordLambda:
		parameters, ok := operands.first.(*list)
		if !ok {
			return step{}, newSyntaxError(keyword, operands.position)
		}
		procedure, err := in.newClosure("lambda", parameters, operands.rest, scope)
		return step{result: procedure}, err
	case keywordLet:
		return in.evalLet(operands, scope)
	}
	return in.evalBody(operands, scope)
}

// parseVariableName returns the name in cell, which is about to be bound or assigned.
func (in *interpreter) parseVariableName(cell *list) (symtab.Symbol, error) {
	name, err := assertType[symbol](cell.first)
	if err != nil {
		return 0, cell.position.errorf("%v", err)
	}
	if name.isKeyword() {
		return 0, cell.position.errorf("%s is a keyword; choose another name", in.formatValue(name))
	}
	return symtab.Symbol(name), nil
}

// evalBinding returns the name and the value of NAME VALUE.
func (in *interpreter) evalBinding(pair *list, scope *environment) (symtab.Symbol, value, error) {
	name, err := in.parseVariableName(pair)
	if err != nil {
		return 0, nil, err
	}
	v, err := in.eval(pair.rest, scope)
	return name, v, err
}

func (in *interpreter) newDuplicateNameError(name *list) error {
	return name.position.errorf("%s is already bound in this scope", in.formatValue(name.first))
}

func (in *interpreter) evalIf(operands *list, scope *environment) (step, error) {
	test, err := in.eval(operands, scope)
	branchCell := operands.rest
	if test == boolean(false) {
		branchCell = branchCell.rest
	}
	if branchCell == nil {
		return step{result: emptyList}, err
	}
	return step{next: branchCell, scope: scope}, err
}

func (in *interpreter) evalDefine(operands *list, scope *environment) error {
	if header, ok := operands.first.(*list); ok && header != nil {
		return in.defineProcedure(header, operands.rest, scope)
	}
	if operands.countElements() != 2 {
		return newSyntaxError(keywordDefine, operands.position)
	}
	name, v, err := in.evalBinding(operands, scope)
	if err == nil {
		scope.Set(name, v)
	}
	return err
}

func (in *interpreter) defineProcedure(header, body *list, scope *environment) error {
	name, err := in.parseVariableName(header)
	if err != nil {
		return err
	}
	procedure, err := in.newClosure(in.names.Name(name), header.rest, body, scope)
	if err == nil {
		scope.Set(name, procedure)
	}
	return err
}

func (in *interpreter) evalSet(operands *list, scope *environment) error {
	name, v, err := in.evalBinding(operands, scope)
	if err != nil {
		return err
	}
	in.reportUse(operands)
	if !scope.AssignWithHint(name, v, &operands.hint) {
		return in.newUndefinedError(operands)
	}
	return nil
}

func (in *interpreter) newClosure(name string, parameters, body *list, scope *environment) (*closure, error) {
	procedure := &closure{name: name, body: body, scope: scope}
	for cell := range parameters.iterateCells() {
		parameter, err := in.parseVariableName(cell)
		if err != nil {
			return nil, err
		}
		if slices.Contains(procedure.parameters, parameter) {
			return nil, in.newDuplicateNameError(cell)
		}
		procedure.parameters = append(procedure.parameters, parameter)
	}
	return procedure, nil
}

func (in *interpreter) evalLet(operands *list, scope *environment) (step, error) {
	bindings, ok := operands.first.(*list)
	if !ok {
		return step{}, newSyntaxError(keywordLet, operands.position)
	}
	block := scope.Child()
	for cell := range bindings.iterateCells() {
		pair, _ := cell.first.(*list)
		if pair.countElements() != 2 {
			return step{}, newSyntaxError(keywordLet, cell.position)
		}
		name, v, err := in.evalBinding(pair, scope)
		if err != nil {
			return step{}, err
		}
		if _, clash := block.Define(name, v); clash {
			return step{}, in.newDuplicateNameError(pair)
		}
	}
	return in.evalBody(operands.rest, block)
}
