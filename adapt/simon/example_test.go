package simon_test

import (
	"fmt"
	"log"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/adapt/simon"
	"github.com/selforg-go/selforg/bucket"
)

func Example() {
	generator, err := simon.New(simon.Options{Alpha: 0.25, Locality: true, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	list := bucket.NewList[int, string](bucket.ListOptions{Rule: adapt.MustParse("mtf")})
	cost := 0
	for key := range simon.Take(generator, 500) {
		cost += list.Access(key)
	}
	fmt.Println(list.Len(), "keys, total cost", cost)
	// Output: 143 keys, total cost 16987
}

func ExampleYule() {
	fmt.Printf("%.3f of the keys occur once, %.3f twice\n", simon.Yule(1, 0.5), simon.Yule(2, 0.5))
	// Output: 0.667 of the keys occur once, 0.167 twice
}

func ExampleExactCost() {
	cost, err := simon.ExactCost(bucket.ListOptions{Rule: adapt.MustParse("mtf")}, 5)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cost)
	// Output: [15/1 47/1 635/12 313/12 5/1]
}
