package kernel

import (
	"math"
	"slices"
	"testing"
)

func TestOptimizers(t *testing.T) {
	onEverySet(t, func(c *trial) {
		n, adam := Pad(c.size(100)), c.IntN(2) == 0
		u := Update{
			Weights: c.floats(n, 1), Gradient: c.floats(n, 4), Mean: c.floats(n, 1), Square: c.floats(n, 1),
			Scale: 0.25, Pull: 0.125 * float32(c.IntN(2)), Rate: 0.01, Decay: 0.001, Momentum: 0.9, Beta2: 0.99,
		}
		u.Weights[0] = 0
		c.k.Activate(Sigmoid, 1, u.Square, nil)
		if c.IntN(2) == 0 {
			u.Live = c.floats(n, 1)
			c.k.Activate(Step, 1, u.Live, nil)
		}
		weights, means, squares := slices.Clone(u.Weights), slices.Clone(u.Mean), slices.Clone(u.Square)
		if adam {
			c.k.Adam(&u)
		} else {
			c.k.SGD(&u)
		}
		for i := range n {
			w, g := float64(weights[i]), 0.25*float64(u.Gradient[i])
			if w != 0 {
				g += math.Copysign(float64(u.Pull), w)
			}
			mean := 0.9*float64(means[i]) + g
			direction := mean
			if adam {
				square := 0.99*float64(squares[i]) + 0.01*g*g
				c.near("square", u.Square[i], square, 1e-6)
				mean -= 0.9 * g
				direction = mean / math.Sqrt(square)
			}
			c.near("mean", u.Mean[i], mean, 1e-6)
			if u.Live != nil && u.Live[i] == 0 {
				c.near("frozen weight", u.Weights[i], w, 0)
			} else {
				c.near("weight", u.Weights[i], w-0.01*direction-0.001*w, 2e-6)
			}
		}
	})
}

func TestDecayNeverTurnsDenormal(t *testing.T) {
	for _, k := range Available() {
		for _, step := range []func(*Update){k.SGD, k.Adam} {
			ones := func() []float32 { return slices.Repeat([]float32{1}, Lanes) }
			u := Update{Weights: ones(), Gradient: ones(), Mean: ones(), Square: ones(), Decay: 0.1, Momentum: 0.9, Beta2: 0.9}
			for range 2000 {
				step(&u)
				for _, x := range []float32{u.Weights[0], u.Mean[0], u.Square[0]} {
					if x != 0 && x < 0x1p-100 {
						t.Fatalf("%s: a value fell to %g", k.Name, x)
					}
				}
			}
		}
	}
}

func TestDropoutAndNoise(t *testing.T) {
	const n = 1 << 12
	onEverySet(t, func(c *trial) {
		rate, seed := 0.6*c.Float32(), c.Uint32()
		values := c.floats(n, 0)
		c.k.Noise(values, 2, seed)
		var sum, squares, lagged, dropped float64
		for i, x := range values {
			sum, squares, lagged = sum+float64(x), squares+float64(x*x), lagged+float64(x*values[(i+1)%n])
		}
		c.near("mean", float32(sum/n), 0, 0.15)
		c.near("deviation", float32(math.Sqrt(squares/n)), 2, 0.05)
		c.near("correlation", float32(lagged/squares), 0, 0.08)

		values, slopes := c.floats(n, 1), c.floats(n, 1)
		before := slices.Clone(values)
		copy(slopes, values)
		c.k.Dropout(values, slopes, rate, seed)
		for i, x := range values {
			c.near("slope", slopes[i], float64(x), 0)
			if x == 0 {
				dropped++
			} else {
				c.near("kept value", x, float64(before[i]/(1-rate)), 1e-6)
			}
		}
		c.near("share dropped", float32(dropped/n), float64(rate), 0.04)
	})
}
