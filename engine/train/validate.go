package train

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/internal/check"
)

// The limits on [Settings].
const (
	MaxEpochs    = 1_000_000_000
	MaxBatchSize = 1_000_000_000
	MaxRate      = 1e12 // also bounds the penalties and the noise
)

// Validate checks each hyperparameter's range, under its name in a spec. Every choice must be made.
func (s Settings) Validate() error {
	return cmp.Or(
		check.OneOf("training.optimizer", &s.Optimizer, SGD, Adam),
		check.Range("training.learning_rate", &s.LearningRate, 0, MaxRate),
		check.Fraction("training.momentum", &s.Momentum),
		check.Range("training.weight_decay", &s.WeightDecay, 0, MaxRate),
		check.OneOf("training.schedule", &s.Schedule, Constant, Cosine),
		check.Range("training.batch_size", &s.BatchSize, 1, MaxBatchSize),
		check.Range("training.epochs", &s.Epochs, 0, MaxEpochs),
		check.OneOf("training.loss", &s.Loss, lossNames()...),
		check.OneOf("training.rule", &s.Rule, Gradient, Literal),
		check.OneOf("training.precision", &s.Precision, Float32, BFloat16),
		check.Fraction("training.dropout", &s.Dropout),
		check.Range("training.input_l1", &s.InputL1, 0, MaxRate),
		check.Range("training.input_noise", &s.InputNoise, 0, MaxRate),
	)
}

// suit reports whether the settings go together, and can train n.
func (s *Settings) suit(n *nn.Network) error {
	switch {
	case s.Optimizer == Adam && !(s.Beta2 > 0 && s.Beta2 < 1):
		return fmt.Errorf("training with adam needs Beta2 between 0 and 1; got %g", s.Beta2)
	case (n.Gate != nil) != (s.Objective != nil):
		return errors.New("a modular network needs an objective, and a plain one takes none")
	case s.Loss == Poisson && len(s.Targets) != n.Outputs():
		return errors.New(`training.loss "poisson" needs the targets of a table`)
	case s.Loss == CrossEntropy && !givesProbabilities(n):
		return errors.New(`training.loss "cross_entropy" needs softmax or sigmoid outputs; change network.output, or use "squared"`)
	}
	return nil
}

func givesProbabilities(n *nn.Network) bool {
	for _, expert := range n.Experts {
		for _, f := range expert[len(expert)-1].Functions {
			if f.Custom != nil || f.Activation != nn.Softmax && f.Activation != nn.Sigmoid {
				return false
			}
		}
	}
	return true
}
