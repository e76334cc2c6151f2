package mixture_test

import (
	"context"
	"fmt"
	"log"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/train"
)

// Two linear experts learn |x|, and take one side each.
func Example() {
	data := dataset.Patterns{Inputs: 1, Outputs: 1, X: []float32{-1, -0.5, 0.5, 1}, Y: []float32{1, 0.5, 0.5, 1}}
	var options mixture.Options
	if err := options.Resolve(problem.FromPatterns(data)); err != nil {
		log.Fatal(err)
	}
	rng := random.New(1)
	network := &nn.Network{Gate: options.Gate(rng, 2, nil, data)}
	for range 2 {
		network.Experts = append(network.Experts, nn.Stack{nn.NewLayer(rng, 1, 1, nn.Function{Activation: nn.Linear}, 0.5)})
	}

	settings := train.Settings{BatchSize: 1, LearningRate: 0.1, GateRate: 2, Objective: options.Objective(false, data.Len())}
	trainer, err := train.New(kernel.Best(), network, data, settings, 1)
	if err == nil {
		err = trainer.Run(context.Background(), 1000)
	}
	if err != nil {
		log.Fatal(err)
	}
	shares, _, _ := mixture.Shares(context.Background(), kernel.Best(), trainer.Network(), data)
	fmt.Printf("%+v, loss %.2f\n", shares, trainer.Loss())
	// Output: [{Share:0.5 Idle:false} {Share:0.5 Idle:false}], loss 0.00
}
