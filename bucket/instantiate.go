package bucket

// This keeps the functions of the internal packages inlinable in a program that uses List;
// see the file of the same name in package table.
var _ List[string, int]
