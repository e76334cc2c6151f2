package mixture

import (
	"math"

	"github.com/netbreed/netbreed/engine/nn"
)

// Rates returns rates of plain gradient descent at which experts with the given
// output function and their gate divide a task. Power is the mean of 1+|x|² over
// the inputs, which is how strongly one step moves a node's net input.
func Rates(output nn.Activation, power float64, batch int) (experts, gate float64) {
	switch output {
	case nn.Sigmoid:
		experts = 1.6
	case nn.Softmax:
		experts = 0.4
	default:
		experts = 0.1
	}
	return experts * float64(min(batch, 8)) / power, 4 * math.Sqrt(float64(batch)) / power
}
