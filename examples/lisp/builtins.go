package main

import (
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	errOverflow       = errors.New("integer overflow: the result exceeds 64 bits")
	errDivisionByZero = errors.New("division by zero")
	errEmptyList      = errors.New("the list is empty")
)

func (in *interpreter) listBuiltins() []*builtin {
	return []*builtin{
		{"+", newVariadicArity(0), newArithmeticFold(0, addIntegers)},
		{"-", newVariadicArity(1), newArithmeticFold(0, subtractIntegers)},
		{"*", newVariadicArity(0), newArithmeticFold(1, multiplyIntegers)},
		{"quotient", newFixedArity(2), wrapBinary(computeQuotient)},
		{"remainder", newFixedArity(2), wrapBinary(computeRemainder)},
		{"=", newFixedArity(2), wrapBinary(func(a, b integer) (boolean, error) { return a == b, nil })},
		{"<", newFixedArity(2), wrapBinary(func(a, b integer) (boolean, error) { return a < b, nil })},
		{">", newFixedArity(2), wrapBinary(func(a, b integer) (boolean, error) { return a > b, nil })},
		{"eq?", newFixedArity(2), wrapBinary(func(a, b value) (boolean, error) { return a == b, nil })},
		{"not", newFixedArity(1), wrapUnary(func(v value) (boolean, error) { return v == boolean(false), nil })},
		{"null?", newFixedArity(1), wrapUnary(func(v value) (boolean, error) { return v == emptyList, nil })},
		{"list?", newFixedArity(1), wrapUnary(hasType[*list])},
		{"number?", newFixedArity(1), wrapUnary(hasType[integer])},
		{"string?", newFixedArity(1), wrapUnary(hasType[text])},
		{"symbol?", newFixedArity(1), wrapUnary(hasType[symbol])},
		{"cons", newFixedArity(2), wrapBinary(func(v value, l *list) (*list, error) { return &list{first: v, rest: l}, nil })},
		{"car", newFixedArity(1), wrapUnary(car)},
		{"cdr", newFixedArity(1), wrapUnary(cdr)},
		{"list", newVariadicArity(0), makeList},
		{"length", newFixedArity(1), wrapUnary(func(l *list) (integer, error) { return integer(l.countElements()), nil })},
		{"string-append", newVariadicArity(0), appendStrings},
		{"string-length", newFixedArity(1), wrapUnary(func(s text) (integer, error) { return integer(utf8.RuneCountInString(string(s))), nil })},
		{"string->symbol", newFixedArity(1), wrapUnary(func(s text) (symbol, error) { return symbol(in.names.Intern(string(s))), nil })},
		{"->string", newFixedArity(1), wrapUnary(func(v value) (text, error) { return text(in.formatValue(v)), nil })},
		{"display", newFixedArity(1), wrapUnary(in.displayValue)},
		{"newline", newFixedArity(0), func([]value) (value, error) { return in.displayValue(text("\n")) }},
	}
}

func wrapUnary[A, R value](f func(A) (R, error)) func([]value) (value, error) {
	return func(arguments []value) (value, error) {
		a, err := assertType[A](arguments[0])
		if err != nil {
			return nil, err
		}
		return f(a)
	}
}

func wrapBinary[A, B, R value](f func(A, B) (R, error)) func([]value) (value, error) {
	return func(arguments []value) (value, error) {
		a, err := assertType[A](arguments[0])
		if err != nil {
			return nil, err
		}
		b, err := assertType[B](arguments[1])
		if err != nil {
			return nil, err
		}
		return f(a, b)
	}
}

// newArithmeticFold folds from the left. Fewer than two operands start from the
// identity, so that (- 5) is -5.
func newArithmeticFold(identity integer, operation func(a, b integer) (integer, error)) func([]value) (value, error) {
	apply := wrapBinary(operation)
	return func(arguments []value) (total value, err error) {
		total = identity
		if len(arguments) > 1 {
			total, arguments = arguments[0], arguments[1:]
		}
		for _, operand := range arguments {
			if total, err = apply([]value{total, operand}); err != nil {
				return nil, err
			}
		}
		return total, nil
	}
}

func addIntegers(a, b integer) (integer, error) {
	if (a+b > a) != (b > 0) {
		return 0, errOverflow
	}
	return a + b, nil
}

func subtractIntegers(a, b integer) (integer, error) {
	if (a-b < a) != (b > 0) {
		return 0, errOverflow
	}
	return a - b, nil
}

func multiplyIntegers(a, b integer) (integer, error) {
	if recovered, err := computeQuotient(a*b, b); b != 0 && (err != nil || recovered != a) {
		return 0, errOverflow
	}
	return a * b, nil
}

func computeQuotient(a, b integer) (integer, error) {
	switch {
	case b == 0:
		return 0, errDivisionByZero
	case a == math.MinInt64 && b == -1:
		return 0, errOverflow
	}
	return a / b, nil
}

func computeRemainder(a, b integer) (integer, error) {
	if b == 0 {
		return 0, errDivisionByZero
	}
	return a % b, nil
}

func hasType[T value](v value) (boolean, error) {
	_, ok := v.(T)
	return boolean(ok), nil
}

func car(l *list) (value, error) {
	if l == nil {
		return nil, errEmptyList
	}
	return l.first, nil
}

func cdr(l *list) (*list, error) {
	if l == nil {
		return nil, errEmptyList
	}
	return l.rest, nil
}

func makeList(arguments []value) (value, error) {
	var l *list
	for _, v := range slices.Backward(arguments) {
		l = &list{first: v, rest: l}
	}
	return l, nil
}

func appendStrings(arguments []value) (value, error) {
	var b strings.Builder
	for _, v := range arguments {
		s, err := assertType[text](v)
		if err != nil {
			return nil, err
		}
		b.WriteString(string(s))
	}
	return text(b.String()), nil
}

func (in *interpreter) displayValue(v value) (*list, error) {
	_, err := io.WriteString(in.output, in.formatValue(v))
	return emptyList, err
}
