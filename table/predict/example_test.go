package predict_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/selforg-go/selforg/table/predict"
)

func ExampleModel() {
	var model predict.Model
	if err := model.Train(strings.Fields("git add git commit git push git commit")); err != nil {
		log.Fatal(err)
	}
	history := []string{"git"}
	fmt.Println(model.Next(history, 2))

	if err := model.Learn(history, "pull"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Complete(history, "pul", 1))
	// Output:
	// [{commit 0.5 1} {add 0.25 1}]
	// [{pull 0.2 1}]
}

func ExampleUpdateExact() {
	updated, _ := predict.UpdateExact([]float64{0.5, 0.25, 0.25}, []int{1, 6, 0})
	fmt.Println(updated)
	// Output: [0.25 0.75 0]
}
