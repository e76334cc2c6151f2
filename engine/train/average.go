package train

import "github.com/netbreed/netbreed/engine/kernel"

// averagingInterval is the steps between two updates of the averages, which would otherwise cost half as much as Adam.
const averagingInterval = 4

// parameters returns the vectors that training moves.
func (t *Trainer) parameters() [2][]float32 {
	return [2][]float32{t.pass.Parameters, t.stage.parameters}
}

// scratch returns room for the v-th vector of [Trainer.parameters]: its gradient, which is spent between steps.
func (t *Trainer) scratch(v int) []float32 {
	return [2][]float32{t.pass.Gradient, t.stage.gradient}[v]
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

// average moves the averages towards the weights, by a share that falls as the steps add up.
func (t *Trainer) average() {
	if t.optimizer.averages == nil || t.at.Steps%averagingInterval != 0 && t.at.Steps > averagingInterval {
		return
	}
	for v, average := range t.optimizer.averages {
		t.mix(average, v, float32(min(averagingInterval/(t.settings.Averaging*float64(t.at.Steps)), 1)))
	}
}

// mix moves a towards w, the v-th vector of [Trainer.parameters], by a share f:
//
//	a ← a + f·(w − a)
//
// That is a step of plain descent along −w with a decay of f.
func (t *Trainer) mix(a []float32, v int, f float32) {
	if len(a) > 0 {
		t.kernels.SGD(&kernel.Update{Weights: a, Gradient: t.parameters()[v], Mean: t.scratch(v), Scale: -1, Rate: f, Decay: f})
	}
}

// useAverage puts the averages, if there are any, in place of the weights until undo is called.
func (t *Trainer) useAverage() (undo func()) {
	swap := func() {
		for v, average := range t.optimizer.averages {
			weights, scratch := t.parameters()[v], t.scratch(v)
			copy(scratch, weights)
			copy(weights, average)
			copy(average, scratch)
		}
	}
	swap()
	return swap
}
