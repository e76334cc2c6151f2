package nn_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

// Give an AND gate a hidden layer of three nodes without changing what it computes.
func ExampleNetwork_Apply() {
	var and nn.Network
	if err := json.Unmarshal([]byte(`{"layers":[{"activation":"sigmoid","weights":[[5,5]],"biases":[-7.5]}]}`), &and); err != nil {
		log.Fatal(err)
	}
	grown, err := and.Apply(context.Background(), random.New(1),
		nn.Edit{Op: nn.AddLayer, Layer: new(0)},
		nn.Edit{Op: nn.AddNode, Layer: new(0), Node: new(1), Split: true},
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(grown.Structure().Hidden, grown.Experts[0][1].Weights)
	// Output: [3] [5 2.5 2.5]
}
