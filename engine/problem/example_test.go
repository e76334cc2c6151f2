package problem_test

import (
	"fmt"
	"log"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/problem"
)

func Example() {
	options := problem.Options{Target: problem.Names{"species"}}
	p, err := problem.FromTable(dataset.Penguins(), &options, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(options.Task, p.Outputs[0].Classes)
	fmt.Println(len(p.Train), len(p.Validation), len(p.Test))

	patterns := p.Patterns(p.Fit(dataset.Robust, p.Train), p.Train)
	fmt.Println(patterns.Len(), "rows of", patterns.Outputs, "targets")
	// Output:
	// classification [Adelie Chinstrap Gentoo]
	// 240 52 52
	// 240 rows of 3 targets
}
