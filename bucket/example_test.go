package bucket_test

import (
	"fmt"
	"slices"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/bucket"
)

func ExampleList() {
	var ports bucket.List[string, int]
	ports.Insert("ftp", 21)
	ports.Insert("ssh", 22)
	ports.Insert("http", 80)

	port, _ := ports.Find("http")
	fmt.Println(port, "after", ports.Cost(), "probes")
	fmt.Println(slices.Collect(ports.Keys()), ports.Alpha(), ports.Mode())
	// Output:
	// 80 after 3 probes
	// [http ftp ssh] 0.75 mtf
}

// Kim's Table 3.2 starts from the list ABCD.
func ExampleList_Preload() {
	list := bucket.NewList[rune, int](bucket.ListOptions{Rule: adapt.MustParse("transpose")})
	for _, key := range "ABCD" {
		list.Preload(key, 0)
	}
	cost := 0
	for _, key := range "ABCDABCD" {
		cost += list.Access(key)
	}
	fmt.Println(cost, string(slices.Collect(list.Keys())))
	// Output: 21 CBDA
}
