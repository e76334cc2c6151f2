package kernel

import (
	"math"
	"slices"
	"testing"
)

func TestLookupAndItsGradient(t *testing.T) {
	onEverySet(t, func(c *trial) {
		n, knots := c.size(100), 1+c.size(40)
		table := Matrix{c.floats(knots*7+Group, 1), knots + 1, 7}
		values := Matrix{c.floats((n-1)*5+Group, 1), n, 5}
		positions := c.floats(n, float32(knots+2)) // some lie beyond each end
		positions[0] = float32(math.NaN())
		joined := func(j int) (int, float64) {
			whole, fraction := math.Modf(min(max(float64(positions[j]), 0), float64(knots-1)))
			if j == 0 {
				return 0, 0
			}
			return int(whole), fraction
		}

		c.k.Lookup(values, table, positions)
		want := make([]float64, len(table.Data))
		for j := range n {
			i, f := joined(j)
			for e := range Group {
				c.near("value", values.Data[j*5+e], (1-f)*table.at(i, e)+f*table.at(i+1, e), 1e-6)
				want[i*7+e] += (1 - f) * values.at(j, e)
				want[(i+1)*7+e] += f * values.at(j, e)
			}
		}
		before := slices.Clone(table.Data)
		c.k.LookupGradient(values, table, positions)
		for i, added := range want {
			c.near("gradient", table.Data[i], float64(before[i])+added, 1e-5)
		}
	})
}

func TestRunningSum(t *testing.T) {
	onEverySet(t, func(c *trial) {
		rows, n, reversed := c.size(30), c.size(100), c.IntN(2) == 0
		m := c.matrix(rows, n, c.stride(n), 1)
		src := m.clone()
		c.k.RunningSum(m, m, n, reversed)
		for j := range n {
			var sum float64
			for i := range rows {
				if reversed {
					i = rows - 1 - i
				}
				sum += src.at(i, j)
				c.near("sum", m.Row(i)[j], sum, 1e-5)
			}
		}
	})
}

func TestScaleRowsAndItsGradient(t *testing.T) {
	onEverySet(t, func(c *trial) {
		rows, n := c.size(30), c.size(100)
		stride := c.stride(n)
		src, dst, scales, dots := c.matrix(rows, n, stride, 1), c.matrix(rows, n, stride, 1), c.floats(rows, 2), c.floats(rows, 1)
		c.k.ScaleRows(dst, src, scales, n)
		gradient, before := dst.clone(), slices.Clone(dots)
		c.k.ScaleRowsGradient(gradient, src, scales, dots, n)
		for i, scale := range scales {
			dot := float64(before[i])
			for j := range n {
				c.near("value", dst.Row(i)[j], float64(scale)*src.at(i, j), 1e-6)
				c.near("gradient", gradient.Row(i)[j], float64(scale)*dst.at(i, j), 1e-6)
				dot += dst.at(i, j) * src.at(i, j)
			}
			c.near("dot", dots[i], dot, 1e-5)
		}
	})
}
