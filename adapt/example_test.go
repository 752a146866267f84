package adapt_test

import (
	"fmt"
	"slices"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bucket"
)

func ExampleParse() {
	rule, _ := adapt.Parse("move-ahead:2")
	fmt.Println(rule, "moves position 5 to", rule.Decide(adapt.Access{Position: 5}, nil).To)

	_, err := adapt.Parse("jump:2")
	fmt.Println(err)
	// Output:
	// move-ahead:2 moves position 5 to 3
	// rule "jump:2": P must be a number from 0 to 1; the syntax is jump:P
}

func ExampleCustom() {
	halfway := adapt.Custom("halfway", adapt.PolicyFunc(func(access adapt.Access, _ *adapt.State) adapt.Move {
		return adapt.Move{To: access.Position / 2}
	}))
	list := bucket.NewList[string, int](bucket.ListOptions{Rule: halfway})
	for _, key := range []string{"a", "b", "c", "d", "e", "f", "f"} {
		list.Access(key)
	}
	fmt.Println(slices.Collect(list.Keys()))
	// Output: [a b f c d e]
}
