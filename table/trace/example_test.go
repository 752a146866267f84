package trace_test

import (
	"fmt"
	"os"

	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/trace"
)

func Example() {
	recorder := trace.NewRecorder(os.Stdout)
	var globals table.Table[string, int]
	recorder.Table(&globals)

	globals.Set("x", 1)
	globals.Get("x")
	globals.Get("y")

	if err := recorder.Close(); err != nil {
		fmt.Println(err)
	}
	// Output:
	// #selforg-trace 1
	// set	1	x
	// hit	1	x
	// miss	1	y
}
