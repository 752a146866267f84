// This program stands for one that embeds the library.
package main

import (
	"fmt"
	"log"

	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/cache"
	"github.com/selforg-go/selforg/table/symtab"
)

func main() {
	var names symtab.Interner
	var values table.Table[symtab.Symbol, int]
	x := names.Intern("x")
	values.Set(x, 42)

	recent, err := cache.New(cache.Options[symtab.Symbol, int]{Capacity: 10})
	if err != nil {
		log.Fatal(err)
	}
	value, _ := values.Get(x)
	recent.Set(x, value)
	value, found := recent.Get(x)
	fmt.Println(names.Name(x), value, found)
}
