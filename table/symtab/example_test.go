package symtab_test

import (
	"fmt"

	"github.com/selforg-go/selforg/table/symtab"
)

func ExampleInterner() {
	const (
		If symtab.Symbol = iota
		Else
	)
	var names symtab.Interner
	names.Intern("if")
	names.Intern("else")

	symbol := names.InternBytes([]byte("else"))
	fmt.Println(symbol == Else, names.Name(If))
	// Output: true if
}

func ExampleScope() {
	var globals symtab.Scope[string, int]
	globals.Define("x", 1)
	inner := globals.Child().Child()
	inner.Assign("x", 2)

	binding, _ := inner.Lookup("x")
	fmt.Println(binding.Value, binding.Distance, binding.Owner == &globals)
	// Output: 2 2 true
}

func ExampleStack() {
	var stack symtab.Stack[string, string]
	stack.Define("x", "outer")
	stack.Enter()
	stack.Define("x", "inner")
	fmt.Println(stack.Lookup("x"))
	stack.Leave()
	fmt.Println(stack.Lookup("x"))
	// Output:
	// inner 0 true
	// outer 0 true
}
