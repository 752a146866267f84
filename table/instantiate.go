package table

// Generic code is compiled in the package that instantiates it. There the compiler can inline a
// function of bucket or keys only if this package has inlined it too. These instantiations
// ensure that; without them, Get takes twice as long.
var (
	_ Table[string, int]
	_ Table[uint64, int]
	_ Concurrent[string, int]
	_ Concurrent[uint64, int]
)
