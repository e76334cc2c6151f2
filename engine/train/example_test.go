package train_test

import (
	"context"
	"fmt"
	"log"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/train"
)

func Example() {
	xor, _ := dataset.Gate("xor")
	rng, sigmoid := random.New(1), nn.Function{Activation: nn.Sigmoid}
	network := nn.Plain(nn.NewLayer(rng, 2, 4, sigmoid, 1), nn.NewLayer(rng, 4, 1, sigmoid, 1))

	trainer, err := train.New(kernel.Best(), network, xor, train.Settings{BatchSize: 1, LearningRate: 0.5}, 1)
	if err != nil {
		log.Fatal(err)
	}
	if err := trainer.Run(context.Background(), 5000); err != nil {
		log.Fatal(err)
	}

	outputs := make([]float32, 4)
	nn.NewPredictor(kernel.Best(), trainer.Network()).Predict(xor.X, outputs, nil)
	fmt.Printf("%.0f\n", outputs)
	// Output: [0 1 1 0]
}
