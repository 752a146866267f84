package symtab

// These keep the functions of the internal packages inlinable in a program that uses Scope or
// Stack; see the file of the same name in package table.
var (
	_ Scope[string, int]
	_ Stack[Symbol, int]
)
