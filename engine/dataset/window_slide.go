package dataset

import "math"

// runStats are the statistics of consecutive numbers. Those of two neighbours
// give those of both, so that nothing is ever subtracted from a running sum,
// and a wild number leaves no trace once it is out of the window.
type runStats struct {
	count, mean, squares   float64 // squares are of the distances from the mean
	low, high, first, last float64
	path                   float64 // the sum of the sizes of the steps
}

// merge returns the statistics of a followed by b (Chan, Golub and LeVeque, 1979).
func (a runStats) merge(b runStats) runStats {
	switch {
	case a.count == 0:
		return b
	case b.count == 0:
		return a
	}
	apart, share := b.mean-a.mean, b.count/(a.count+b.count)
	return runStats{
		count: a.count + b.count, mean: a.mean + float64(apart*share), squares: a.squares + b.squares + float64(apart*apart*a.count*share),
		low: min(a.low, b.low), high: max(a.high, b.high), first: a.first, last: b.last,
		path: a.path + math.Abs(b.first-a.last) + b.path,
	}
}

// summaries are in the order of [Summaries].
func (a runStats) summaries() [6]float64 {
	return [...]float64{a.mean, math.Sqrt(a.squares / a.count), a.low, a.high, a.last - a.first, a.path / max(a.count-1, 1)}
}

// A summaryColumn is a column to fill, and the place of its summary among [Summaries].
type summaryColumn struct {
	summary int
	*Column
}

// slide fills columns with summaries of cells plus shift, in a time that does not depend on
// size. Each series is cut into blocks of that size, so that a window is the end of
// one block and the start of the next (van Herk, 1992).
func slide(cells []float32, shift float64, series [][]int32, size int, columns []summaryColumn) {
	cell := func(row int32) runStats {
		x := float64(cells[row]) + shift
		if !(math.Abs(x) <= math.MaxFloat32) {
			return runStats{}
		}
		return runStats{count: 1, mean: x, low: x, high: x, first: x, last: x}
	}
	ends := make([]runStats, size+1) // of the block before, from each of its rows on
	for _, rows := range series {
		for start := 0; start < len(rows); start += size {
			for i := size - 1; start > 0 && i > 0; i-- {
				ends[i] = cell(rows[start-size+i]).merge(ends[i+1])
			}
			var begun runStats
			for i, row := range rows[start:min(start+size, len(rows))] {
				begun = begun.merge(cell(row))
				window := begun
				if start > 0 {
					window = ends[i+1].merge(begun)
				}
				summaries := window.summaries()
				for _, c := range columns {
					if c.Values[row] = within(float32(summaries[c.summary]), math.MaxFloat32); window.count == 0 {
						c.Values[row] = gap()
						c.Missing++
					}
				}
			}
		}
	}
}
