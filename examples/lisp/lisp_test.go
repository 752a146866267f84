package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table/symtab"
	"github.com/selforg-go/selforg/table/trace"
)

const sampleOutput = "primes below 500: 95\nleast of 300 draws: 228\nways to place 6 queens: 4\n"

func TestPrograms(t *testing.T) {
	for source, expected := range map[string]string{
		"":                                      "()",
		"\ufeff; note\r\n(+ 1\u00a02)\r\n; end": "3",
		`'(a (1 "b\n") () #t 'c)`:               `(a (1 "b\n") () #t (quote c))`,
		"(list (+) (*) (- 5) (- 9 2 3) (* 2 -3) (* 7 0) (quotient -7 2) (remainder -7 2))": "(0 1 -5 4 -6 0 -3 -1)",
		"(list (if 0 1 2) (if '() 1 2) (if #f 1 2) (if #f 1))":                             "(1 1 2 ())",
		`(list (eq? 'a (string->symbol "a")) (eq? 'a 'A) (null? '()) (null? 0))`:           "(#t #f #t #f)",
		`(list (list? '()) (number? 1) (string? 'a) (symbol? 'a) (not 0) car)`:             "(#t #t #f #t #f #<procedure>)",
		`(string-length (string-append "é" (->string 12)))`:                                "3",
		"(define x 1) (let ((x 2) (y x)) (list x y))":                                      "(2 1)",
		"(define x 1) (define (f) x) (let ((x 2)) (f))":                                    "1",
		"(define x 1) (let () (define x 2) (set! x 3)) (begin (set! x (+ x 10)) x)":        "11",
		`(define (counter) (let ((n 0)) (lambda () (set! n (+ n 1)) n)))
		 (define a (counter)) (define b (counter)) (a) (a) (list (a) (b))`: "(3 1)",
		"(define (sum n) (if (= n 0) 0 (+ n (sum (- n 1))))) (sum 10000)": "50005000",
		`(define (even? n) (if (= n 0) #t (let ((m (- n 1))) (begin (odd? m)))))
		 (define (odd? n) (if (= n 0) #f (even? (- n 1)))) (even? 120001)`: "#f",
		`(define (nest n l) (if (= n 0) l (nest (- n 1) (list l))))
		 (string-length (->string (nest 60000 '())))`: "120002",
	} {
		in := newInterpreter(io.Discard)
		result, err := in.runProgram(source)
		require.NoError(t, err, source)
		assert.Equal(t, expected, in.formatValue(result), source)
	}
}

func TestErrorsIncludePosition(t *testing.T) {
	for source, expected := range map[string]string{
		"1\n  (car (list 1)":                 "2:3: unclosed (",
		"'é)":                                "1:3: unmatched )",
		"; note\r1\r\n)":                     "3:1: unmatched )",
		"(')":                                "1:2: expected an expression after '",
		"\"a\nb\"":                           "1:1: unterminated string literal",
		`"\q"`:                               "1:1: invalid escape sequence in string literal",
		"1.5":                                `1:1: "1.5" is not a 64-bit integer`,
		"'(a . b)":                           "1:5: dotted pairs are not supported",
		"\xff\xfe(\x00":                      `1:1: "\xff\xfe" is not a valid identifier; save the program as UTF-8`,
		strings.Repeat("(", 2000):            "1:1002: nesting depth exceeds 1000",
		"(+ 1\n   nope)":                     "2:4: nope is not defined",
		"(set! x 1)":                         "1:7: x is not defined",
		"(if nope 1)":                        "1:5: nope is not defined",
		"()":                                 "1:1: cannot evaluate ()",
		"(1 2)":                              "1:2: cannot call an integer",
		"(if 1)":                             "1:2: invalid syntax: expected (if TEST THEN [ELSE])",
		"(let (x) 1)":                        "1:7: invalid syntax: expected (let",
		"(let x 1)":                          "1:6: invalid syntax: expected (let",
		"(lambda x 1)":                       "1:9: invalid syntax: expected (lambda",
		"(define x 1 2)":                     "1:9: invalid syntax: expected (define",
		"(define () 1)":                      "1:9: expected a symbol, got a list",
		"(define (if) 1)":                    "1:10: if is a keyword",
		"(let ((x 1) (x 2)) x)":              "1:14: x is already bound in this scope",
		"(lambda (x x) x)":                   "1:12: x is already bound in this scope",
		"(define (f x) x) (f)":               "1:19: f: expected 1 argument(s), got 0",
		"(-)":                                "1:2: -: expected 1 or more arguments, got 0",
		`(+ 1 "2")`:                          "1:2: +: expected an integer, got a string",
		"(car '())":                          "1:2: car: the list is empty",
		"(cdr 1)":                            "1:2: cdr: expected a list, got an integer",
		"(remainder 1 0)":                    "1:2: remainder: division by zero",
		"(+ 9223372036854775807 1)":          "1:2: +: integer overflow",
		"(- -9223372036854775808)":           "1:2: -: integer overflow",
		"(* -9223372036854775808 -1)":        "1:2: *: integer overflow",
		"(* 4294967296 4294967296)":          "1:2: *: integer overflow",
		"(define (f) (+ 1 (f))) (f)":         "1:19: recursion depth exceeds 50000",
		"(define (f) (let ((x (f))) x)) (f)": "1:23: recursion depth exceeds 50000",
	} {
		_, err := newInterpreter(io.Discard).runProgram(source)
		assert.ErrorContains(t, err, expected, "%.40s", source)
	}
}

// Each program evaluates one syntax node repeatedly, while the binding that it refers to changes.
func TestStaleHintsFindInnermostBinding(t *testing.T) {
	for name, testCase := range map[string]struct{ source, expected string }{
		"shadowed later": {`(define x 1)
			(let () (define (get) x) (define before (get)) (define x 2) (list before (get)))`, "(1 2)"},
		"different slot per call": {`(define (f pad?) (if pad? (define pad 0)) (define x pad?) (define y 5) x)
			(list (f #t) (f #f) (f #t))`, "(#t #f #t)"},
		"assignment shadowed later": {`(define x 0)
			(define inner (let () (define (put v) (set! x v)) (put 1) (define x 0) (put 2) x))
			(list x inner)`, "(1 2)"},
	} {
		in := newInterpreter(io.Discard)
		result, err := in.runProgram(testCase.source)
		require.NoError(t, err, name)
		assert.Equal(t, testCase.expected, in.formatValue(result), name)
	}
}

func TestPositionsListEachLookup(t *testing.T) {
	directory := t.TempDir()
	programPath, positionsPath := filepath.Join(directory, "program.lisp"), filepath.Join(directory, "positions")
	require.NoError(t, os.WriteFile(programPath, []byte("(define x 1)\n(set! x (+ x 1))"), 0o600))
	status, _, _ := runLisp("--positions", positionsPath, programPath)
	require.Zero(t, status)
	positions, err := os.ReadFile(positionsPath)
	require.NoError(t, err)
	assert.Equal(t, "2:10\n2:12\n2:7\n", string(positions))

	status, _, stderr := runLisp("--record", positionsPath, "--positions", positionsPath, programPath)
	assert.Equal(t, 1, status)
	assert.Contains(t, stderr, "would overwrite")
}

func BenchmarkSample(b *testing.B) {
	for b.Loop() {
		require.NoError(b, runFile(newInterpreter(io.Discard), "sample.lisp", "", ""))
	}
}

func runLisp(args ...string) (status int, stdout, stderr string) {
	var output, errorOutput strings.Builder
	status = runCommand(args, &output, &errorOutput)
	return status, output.String(), errorOutput.String()
}

func TestOutputIsIndependentOfRule(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the sample once per rule")
	}
	for _, rule := range []string{"hybrid", "transpose", "count"} {
		status, stdout, _ := runLisp("--rule", rule, "sample.lisp")
		assert.Zero(t, status)
		assert.Equal(t, sampleOutput, stdout, rule)
	}
}

func TestRecordedUsesResolve(t *testing.T) {
	if testing.Short() {
		t.Skip("records the whole sample")
	}
	path := filepath.Join(t.TempDir(), "sample.ops")
	status, stdout, _ := runLisp("--record", path, "sample.lisp")
	require.Zero(t, status)
	assert.Equal(t, sampleOutput, stdout)
	traceText, err := os.ReadFile(path)
	require.NoError(t, err)

	scopes := map[uint64]*symtab.Scope[string, bool]{0: {}}
	useCounts := map[string]int{}
	reader := trace.NewReader(strings.NewReader(string(traceText)))
	event, err := reader.Read()
	for ; err == nil; event, err = reader.Read() {
		switch event.Op {
		case trace.Open:
			scopes[event.Scope] = scopes[event.Parent].Child()
		case trace.DefineIn:
			scopes[event.Scope].Set(event.Key, true)
		default:
			if _, found := scopes[event.Scope].Get(event.Key); !found || event.Op != trace.UseIn {
				require.Fail(t, "expected a use that resolves", "%+v", event)
			}
			useCounts[event.Key]++
		}
	}
	require.ErrorIs(t, err, io.EOF)
	assert.Equal(t, 3, useCounts["show"])
	assert.Equal(t, 300*3, useCounts["seed"], "each draw reads the seed twice and assigns it once")
}

func TestExitStatusOnFailure(t *testing.T) {
	program := filepath.Join(t.TempDir(), "bad.lisp")
	require.NoError(t, os.WriteFile(program, []byte("(display 1)\n(oops)"), 0o600))

	status, _, stderr := runLisp("--record", program, program)
	assert.Equal(t, 1, status)
	assert.Contains(t, stderr, "would overwrite "+program)

	status, stdout, stderr := runLisp(program)
	assert.Equal(t, 1, status)
	assert.Equal(t, "1", stdout)
	assert.Equal(t, "lisp: "+program+":2:2: oops is not defined\n", stderr)

	for _, args := range [][]string{{}, {"--rule", "pos:0", program}} {
		status, _, stderr = runLisp(args...)
		assert.Equal(t, 2, status)
		assert.Contains(t, stderr, "usage: lisp")
	}
}

func FuzzReadProgram(f *testing.F) {
	f.Add(`(define (f x) '(1 "a\n" #t)) ; note`)
	f.Fuzz(func(t *testing.T, source string) {
		in := newInterpreter(io.Discard)
		program, err := readProgram(source, in.names)
		if errors.As(err, new(*sourceError)) {
			return
		}
		formatted := in.formatValue(program)
		reparsed, err := readProgram(formatted[1:len(formatted)-1], in.names)
		require.NoError(t, err)
		assert.Equal(t, formatted, in.formatValue(reparsed))
	})
}
