package modelplot_test

import (
	"context"
	"fmt"
	"log"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/plot"
	"github.com/netbreed/netbreed/engine/plot/modelplot"
	"github.com/netbreed/netbreed/engine/problem"
)

func Example() {
	var network nn.Network
	if err := network.UnmarshalJSON([]byte(`{"layers":[{"activation":"sigmoid","weights":[[5,5]],"biases":[-7.5]}]}`)); err != nil {
		log.Fatal(err)
	}
	and, _ := dataset.Gate("and")
	pt, err := modelplot.New(kernel.Best(), problem.FromPatterns(and), &model.Model{Network: &network}, modelplot.Options{})
	if err != nil {
		log.Fatal(err)
	}
	figure, err := pt.Boundary(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	boundary := figure.(plot.Regions) // ready for plot.Render
	fmt.Println(boundary.Names, "across", boundary.X.Label, "and", boundary.Y.Label)
	// Output: [0 1] across x1 and x2
}
