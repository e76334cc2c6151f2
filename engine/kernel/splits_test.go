package kernel

import "testing"

func TestSplits(t *testing.T) {
	onEverySet(t, func(c *trial) {
		rows := c.size(200)
		p := Splits{Stride: Lanes + c.IntN(20), Least: c.Float32(), L2: 0.1 + c.Float32()}
		for range (rows-1)*p.Stride + Lanes {
			p.Bins = append(p.Bins, uint8(c.IntN(1<<(1+c.IntN(8)))))
		}
		for range rows {
			p.Stats = append(p.Stats, Stat{2*c.Float32() - 1, c.Float32()})
		}
		for _, row := range c.Perm(rows)[:1+c.IntN(rows)] {
			p.Rows = append(p.Rows, int32(row))
			p.Total = Stat{p.Total.Gradient + p.Stats[row].Gradient, p.Total.Curvature + p.Stats[row].Curvature}
		}
		for i := range p.Tries {
			p.Tries[i] = SplitTry{A: c.IntN(rows), B: c.IntN(rows), Along: c.Float32()}
		}
		c.k.Splits(&p)
		for _, try := range p.Tries {
			for j, threshold := range try.Threshold {
				a, b, along := float64(p.Bins[try.A*p.Stride+j]), float64(p.Bins[try.B*p.Stride+j]), float64(try.Along)
				c.near("threshold", threshold, a+along*(b-a)+(along-0.5)/2, 1e-4)
				sides := map[bool]*[2]float64{false: {}, true: {}}
				for _, row := range p.Rows {
					side := sides[float32(p.Bins[int(row)*p.Stride+j]) > threshold]
					side[0] += float64(p.Stats[row].Gradient)
					side[1] += float64(p.Stats[row].Curvature)
				}
				var score float64
				for _, side := range sides {
					score += side[0] * side[0] / (side[1] + float64(p.L2))
				}
				if min(sides[false][1], sides[true][1]) <= float64(p.Least) {
					score = 0
				}
				c.near("gradient", try.Gradient[j], sides[true][0], 1e-5)
				c.near("curvature", try.Curvature[j], sides[true][1], 1e-5)
				c.near("score", try.Score[j], score, 1e-4)
			}
		}
	})
}
