package breed

import (
	"math"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
)

// whitened is the standard encoding with the inputs then made uncorrelated, so
// that small differences between similar columns can be learnt. The mixing is
// only for training: a model has it folded into its first layer.
const whitened dataset.Encoding = "whitened"

// mostWhitened is the most inputs that are whitened, at a cost of their square.
const mostWhitened = 256

// whitener returns the linear layer L⁻¹(x − mean), where LLᵀ is the covariance
// of data's inputs with a little added to its diagonal (Cholesky whitening).
func whitener(data dataset.Patterns) *nn.Layer {
	n := data.Inputs
	mean, lower := covariance(data)
	cholesky(lower)

	layer := nn.NewLayer(nil, n, n, nn.Function{Activation: nn.Linear}, 0)
	column := make([]float64, n) // of L⁻¹, by forward substitution
	for j := range n {
		for i := j; i < n; i++ {
			column[i] = 0
			if i == j {
				column[i] = 1
			}
			for m := j; m < i; m++ {
				column[i] -= lower[i][m] * column[m]
			}
			column[i] /= lower[i][i]
			layer.Row(i)[j] = float32(column[i])
			layer.Biases[i] -= float32(column[i] * mean[j])
		}
	}
	return &layer
}

// cholesky factors the lower triangle of a covariance in place.
func cholesky(lower [][]float64) {
	const ridge = 1e-4
	for i, row := range lower {
		row[i] += ridge
		for j := range row {
			for m := range j {
				row[j] -= row[m] * lower[j][m]
			}
			if j < i {
				row[j] /= lower[j][j]
			}
		}
		row[i] = math.Sqrt(max(row[i], ridge))
	}
}

// covariance returns the mean of a sample of data's inputs, and the lower triangle of their covariance.
func covariance(data dataset.Patterns) (mean []float64, lower [][]float64) {
	rows := sampled(data)
	mean, lower = make([]float64, data.Inputs), make([][]float64, data.Inputs)
	for i := range lower {
		lower[i] = make([]float64, i+1)
		for _, row := range rows {
			mean[i] += float64(row[i]) / float64(len(rows))
		}
	}
	centred := make([]float64, data.Inputs)
	for _, row := range rows {
		for i, x := range row {
			centred[i] = float64(x) - mean[i]
			share := centred[i] / float64(len(rows))
			for j := range lower[i] {
				lower[i][j] += share * centred[j]
			}
		}
	}
	return mean, lower
}

// mixInputs passes data's inputs through mixer, in place.
func mixInputs(k *kernel.Set, mixer *nn.Layer, data dataset.Patterns) {
	predictor, chunk := nn.NewPredictor(k, nn.Plain(*mixer)), make([]float32, nn.MaxColumns*data.Inputs)
	for rest := data.X; len(rest) > 0; {
		n := copy(chunk, rest)
		predictor.Predict(chunk[:n], rest[:n], nil)
		rest = rest[n:]
	}
}

// unmixed returns the network that computes from plain inputs what n does from mixed ones.
func unmixed(n *nn.Network, mixer *nn.Layer) *nn.Network {
	n = n.Clone()
	fold := func(first *nn.Layer) {
		both := nn.Stack{*mixer, *first}
		both.RemoveLayer(0)
		*first = both[0]
	}
	for _, expert := range n.Experts {
		fold(&expert[0])
	}
	if n.Gate != nil {
		fold(n.Gate)
	}
	return n
}
