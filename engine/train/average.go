package train

import "github.com/netbreed/netbreed/engine/kernel"

// averagingInterval is the steps between two updates of the averages, which would otherwise cost half as much as Adam.
const averagingInterval = 4

// parameters returns the vectors that training moves.
func (t *Trainer) parameters() [2][]float32 {
	return [2][]float32{t.pass.Parameters, t.stage.parameters}
}

func (t *Trainer) prepareAverages() {
	if t.settings.Averaging == 0 {
		return
	}
	for _, weights := range t.parameters() {
		average := t.arena.Floats(len(weights))
		copy(average, weights)
		t.optimizer.averages = append(t.optimizer.averages, average)
	}
}

// average moves the averages towards the weights w, by a share f that falls as the steps add up:
//
//	a ← a + f·(w − a)
//
// That is a step of plain descent along −w with a decay of f. The gradient is spent, and serves as scratch.
func (t *Trainer) average() {
	if t.optimizer.averages == nil || t.at.Steps%averagingInterval != 0 && t.at.Steps > averagingInterval {
		return
	}
	follow := float32(min(averagingInterval/(t.settings.Averaging*float64(t.at.Steps)), 1))
	scratch := [2][]float32{t.pass.Gradient, t.stage.gradient}
	for i, weights := range t.parameters() {
		if len(weights) > 0 {
			t.kernels.SGD(&kernel.Update{Weights: t.optimizer.averages[i], Gradient: weights, Mean: scratch[i], Scale: -1, Rate: follow, Decay: follow})
		}
	}
}

// useAverage puts the averages, if there are any, in place of the weights until undo is called.
func (t *Trainer) useAverage() (undo func()) {
	swap := func() {
		for i, average := range t.optimizer.averages {
			weights := t.parameters()[i]
			for j := range average {
				weights[j], average[j] = average[j], weights[j]
			}
		}
	}
	swap()
	return swap
}
