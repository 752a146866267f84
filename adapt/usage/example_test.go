package usage_test

import (
	"fmt"
	"strings"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/adapt/usage"
	"github.com/selforg-go/selforg/bucket"
)

func Example() {
	var stream usage.Stream[string]
	list := bucket.NewList[string, struct{}](bucket.ListOptions{Rule: adapt.MustParse("mtf")})
	cost := 0
	for key := range strings.FieldsSeq("i i i i i i err err err err n n n ok x") {
		stream.Add(key)
		cost += list.Access(key)
	}
	profile := stream.Profile()
	fmt.Printf("entry rate %.2f\n", stream.EntryRate().Monitor().Alpha())
	fmt.Printf("the top 20%% of the keys get %.0f%% of the accesses\n", 100*profile.Share(0.2))
	fmt.Printf("locality %.2f\n", profile.Locality(uint64(cost), false))
	// Output:
	// entry rate 0.33
	// the top 20% of the keys get 40% of the accesses
	// locality 1.27
}
