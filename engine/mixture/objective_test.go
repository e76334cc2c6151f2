package mixture_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/train"
)

const experts, outputs, rows = 3, 4, 37

// A pattern is the net inputs of the experts' outputs, then of the gate, and the target.
type pattern struct {
	nets   [experts + 1][]float64
	target []float64
}

func softmax(nets []float64) []float64 {
	var sum float64
	y := make([]float64, len(nets))
	for i, net := range nets {
		y[i] = math.Exp(net)
		sum += y[i]
	}
	for i := range y {
		y[i] /= sum
	}
	return y
}

func (p *pattern) output(expert int, classes bool) []float64 {
	if classes {
		return softmax(p.nets[expert])
	}
	return p.nets[expert]
}

// loss is what blend and competitive claim to descend, in float64.
func (p *pattern) loss(trainer mixture.Trainer, classes bool) float64 {
	own := func(y []float64) (loss float64) {
		for unit, d := range p.target {
			if classes {
				loss -= d * math.Log(y[unit])
			} else {
				loss += (y[unit] - d) * (y[unit] - d) / 2
			}
		}
		return loss
	}
	var likelihood float64
	mixed := make([]float64, outputs)
	for i, g := range softmax(p.nets[experts]) {
		likelihood += g * math.Exp(-own(p.output(i, classes)))
		for unit, y := range p.output(i, classes) {
			mixed[unit] += g * y
		}
	}
	if trainer == mixture.Competitive {
		return -math.Log(likelihood)
	}
	return own(mixed)
}

// randomBatch returns patterns whose experts' net inputs have the given spread, and their batch.
func randomBatch(classes bool, spread float64) ([]pattern, *train.Batch) {
	rng := random.New(1)
	b := &train.Batch{Targets: kernel.NewMatrix(outputs, rows), Gates: kernel.NewMatrix(experts, rows), GateGradients: kernel.NewMatrix(experts, rows)}
	for range experts {
		b.Outputs = append(b.Outputs, kernel.NewMatrix(outputs, rows))
		b.OutputGradients = append(b.OutputGradients, kernel.NewMatrix(outputs, rows))
	}
	patterns := make([]pattern, rows)
	for j := range patterns {
		p := &patterns[j]
		setColumn := func(m kernel.Matrix, values []float64) {
			for unit, v := range values {
				m.Row(unit)[j] = float32(v)
			}
		}
		for i := range experts {
			for range outputs {
				p.nets[i] = append(p.nets[i], spread*rng.NormFloat64())
			}
			p.nets[experts] = append(p.nets[experts], rng.NormFloat64())
			setColumn(b.Outputs[i], p.output(i, classes))
		}
		p.target = make([]float64, outputs)
		p.target[rng.IntN(outputs)] = 1
		setColumn(b.Targets, p.target)
		setColumn(b.Gates, softmax(p.nets[experts]))
		b.Rows = append(b.Rows, int32(j))
	}
	return patterns, b
}

func objective(trainer mixture.Trainer, classes bool) train.Objective {
	options := mixture.Options{Trainer: &trainer, Alpha: new(0.02), Gamma: new(0.99), NeutralFactor: new(0.1)}
	return options.Objective(classes, rows)
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, k := range kernel.Available() {
		for _, trainer := range []mixture.Trainer{mixture.Blend, mixture.Competitive} {
			// At a spread of 8, exp(−J) underflows in float32 for every expert.
			for spread, classes := range map[float64]bool{1: false, 2: true, 8: false} {
				t.Run(fmt.Sprint(k.Name, "/", trainer, "/", spread), func(t *testing.T) { checkGradients(t, k, trainer, classes, spread) })
			}
		}
	}
}

func checkGradients(t *testing.T, k *kernel.Set, trainer mixture.Trainer, classes bool, spread float64) {
	const h = 1e-6
	patterns, b := randomBatch(classes, spread)
	loss, wantLoss := objective(trainer, classes).Gradients(k, b), 0.0
	for j, p := range patterns {
		wantLoss += p.loss(trainer, classes)
		for i, gradients := range append(b.OutputGradients, b.GateGradients) {
			for unit, net := range p.nets[i] {
				p.nets[i][unit] = net + h
				above := p.loss(trainer, classes)
				p.nets[i][unit] = net - h
				want := (above - p.loss(trainer, classes)) / (2 * h)
				p.nets[i][unit] = net
				if got := float64(gradients.Row(unit)[j]); !(math.Abs(got-want) <= 1e-5*spread*spread) {
					t.Fatalf("pattern %d, part %d, unit %d: gradient %g, want %g", j, i, unit, got, want)
				}
			}
		}
	}
	if !(math.Abs(loss-wantLoss) <= 1e-5*wantLoss) {
		t.Errorf("loss = %g, want %g", loss, wantLoss)
	}
}

func TestWTAPullsTowardsEqualSharesOnAFirstPresentation(t *testing.T) {
	patterns, b := randomBatch(false, 1)
	objective(mixture.WTA, false).Gradients(kernel.Best(), b)
	for j, p := range patterns {
		gates, squares := softmax(p.nets[experts]), 0.0
		for _, g := range gates {
			squares += g * g
		}
		for i, g := range gates {
			if got, want := float64(b.GateGradients.Row(i)[j]), 0.1*g*(g-squares); !(math.Abs(got-want) <= 1e-6) {
				t.Fatalf("pattern %d, gate %d: gradient %g, want %g", j, i, got, want)
			}
		}
	}
}

func TestObjectivesDoNotAllocate(t *testing.T) {
	k := kernel.Best()
	for _, trainer := range []mixture.Trainer{mixture.WTA, mixture.Blend, mixture.Competitive} {
		for _, classes := range []bool{false, true} {
			_, b := randomBatch(classes, 1)
			o := objective(trainer, classes)
			if allocations := testing.AllocsPerRun(5, func() { o.Gradients(k, b) }); allocations > 0 {
				t.Errorf("%s, classes %t: %g allocations a batch", trainer, classes, allocations)
			}
		}
	}
}
