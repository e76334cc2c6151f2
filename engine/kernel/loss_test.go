package kernel

import (
	"cmp"
	"math"
	"testing"
)

func TestSoftmaxAndItsGradient(t *testing.T) {
	onEverySet(t, func(c *trial) {
		rows, n := c.size(30), c.size(70)
		stride := c.stride(n)
		y := c.matrix(rows, n, stride, []float32{1, 10, 1000}[c.IntN(3)])
		logits, outputs, nets := y.clone(), c.matrix(rows, n, stride, 1), c.matrix(rows, n, stride, 1)
		c.k.Softmax(y, n)
		c.k.SoftmaxGradient(nets, outputs, y, n)
		for j := range n {
			for i := range rows {
				var sum, gradient float64
				for k := range rows {
					sum += math.Exp(logits.at(k, j) - logits.at(i, j))
					gradient -= outputs.at(k, j) * y.at(k, j) * y.at(i, j)
				}
				c.near("probability", y.Row(i)[j], 1/sum, 1e-6)
				c.near("gradient", nets.Row(i)[j], gradient+outputs.at(i, j)*y.at(i, j), 1e-6)
			}
		}
	})
}

func TestLosses(t *testing.T) {
	onEverySet(t, func(c *trial) {
		rows, n := c.size(30), c.size(70)
		stride := c.stride(n)
		y, targets, errors := c.matrix(rows, n, stride, 8), c.matrix(rows, n, stride, 8), c.matrix(rows, n, stride, 1)
		c.k.Activate(Sigmoid, 1, y.Data, nil)
		c.k.Activate(Sigmoid, 1, targets.Data, nil)
		var squares, surprise, opposite float64
		for i := range rows {
			for j := range n {
				p, t := y.at(i, j), targets.at(i, j)
				squares += (p - t) * (p - t)
				surprise -= t * math.Log(p)
				opposite -= (1 - t) * math.Log(1-p)
			}
		}
		switch c.IntN(3) {
		case 0:
			c.near("squared error", c.k.SquaredError(errors, y, targets, n), squares, 1e-6)
		case 1:
			c.near("log loss", c.k.LogLoss(errors, y, targets, n, false), surprise, 1e-6)
		case 2:
			c.near("binary log loss", c.k.LogLoss(errors, y, targets, n, true), surprise+opposite, 1e-6)
		}
		for i := range rows {
			for j := range n {
				c.near("error", errors.Row(i)[j], y.at(i, j)-targets.at(i, j), 1e-7)
			}
		}
	})
}

func TestAbsoluteError(t *testing.T) {
	onEverySet(t, func(c *trial) {
		rows, n := c.size(10), c.size(70)
		stride := c.stride(n)
		y, targets, errors := c.matrix(rows, n, stride, 8), c.matrix(rows, n, stride, 8), c.matrix(rows, n, stride, 1)
		y.Data[0] = targets.Data[0]
		got, want := c.k.AbsoluteError(errors, y, targets, n), 0.0
		for i := range rows {
			for j := range n {
				want += math.Abs(y.at(i, j) - targets.at(i, j))
				c.near("sign", errors.Row(i)[j], float64(cmp.Compare(y.at(i, j), targets.at(i, j))), 0)
			}
		}
		c.near("absolute error", got, want, 1e-6)
	})
}

// A small deviation puts predictions close to their targets, and a wide spread takes them past the clipping.
func TestPoissonLoss(t *testing.T) {
	onEverySet(t, func(c *trial) {
		n, l := c.size(70), NewLink(12*c.Float64()-2, []float64{1e-4, 0.1, 1, 3}[c.IntN(4)])
		stride := c.stride(n)
		y, targets, errors := c.matrix(1, n, stride, 6), c.matrix(1, n, stride, 2), c.matrix(1, n, stride, 1)
		got, want := c.k.PoissonLoss(errors, y, targets, n, l), 0.0
		for j := range n {
			loss, gradient, curvature := l.At(y.Data[j], targets.Data[j])
			want += loss
			c.near("gradient", errors.Data[j], gradient, 1e-5*max(1, curvature))
		}
		c.near("loss", got, want, 1e-4)
	})
}

// Training finds that it has diverged by a loss that is not finite.
func TestLossesAtOutputsOutOfRange(t *testing.T) {
	l, inf := NewLink(1.5, 1.2), float32(math.Inf(1))
	for _, k := range Available() {
		c := &trial{T: t}
		for _, output := range []float32{1e30, -1e30, inf, -inf, float32(math.NaN())} {
			y, targets, errors := NewMatrix(1, 1), NewMatrix(1, 1), NewMatrix(1, 1)
			y.Data[0] = output
			absolute, poisson := k.AbsoluteError(errors, y, targets, 1), k.PoissonLoss(errors, y, targets, 1, l)
			if cmp.Compare(float64(absolute), math.Abs(float64(output))) != 0 {
				t.Errorf("%s: the absolute error of %g is %g", k.Name, output, absolute)
			}
			if loss, gradient, _ := l.At(output, 0); !math.IsNaN(float64(output)) {
				c.near(k.Name+": clipped Poisson loss", poisson, loss, 1e-5)
				c.near(k.Name+": clipped Poisson gradient", errors.Data[0], gradient, 1e-5)
			} else if !math.IsNaN(float64(poisson)) {
				t.Errorf("%s: the Poisson loss hides NaN as %g", k.Name, poisson)
			}
		}
	}
}

func TestThePoissonGradientIsClippedForTargetsOfAnySpread(t *testing.T) {
	for _, deviation := range []float64{1, 5, 14} {
		if _, gradient, _ := NewLink(2, deviation).At(1e6, 0); !(gradient > 0 && gradient*deviation < 21) {
			t.Errorf("a gradient of %g at a deviation of %g", gradient, deviation)
		}
	}
}
