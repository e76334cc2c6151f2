package kernel

// SplitTries is how many thresholds [Set.Splits] tries on each column.
const SplitTries = 2

// A Splits is the search for a split of a tree's node, over [Lanes] columns at once.
//
// A try draws each column's threshold between the bins a and b of two rows:
//
//	a + Along·(b − a) + (Along − ½)/2
//
// The last term moves it off a where the two are equal. With G and H the sums of
// the gradients and curvatures on one side, its score is Σ G²/(H + L2) over both
// sides, or 0 if either H is below Least (Chen and Guestrin, 2016).
type Splits struct {
	Bins   []uint8 // a row every Stride, of which the first Lanes are read
	Stride int
	Stats  []Stat  // by row
	Rows   []int32 // of the node

	Total     Stat // over Rows
	Least, L2 float32
	Tries     [SplitTries]SplitTry
}

// A Stat is the derivatives of a loss at a row, or their sums over rows.
type Stat struct{ Gradient, Curvature float32 }

// A SplitTry is one threshold for each column, and what it gives.
type SplitTry struct {
	A, B  int // rows
	Along float32

	Threshold, Score    [Lanes]float32
	Gradient, Curvature [Lanes]float32 // of the rows above the threshold
}

type splits Splits

// Splits fills in p's tries. A row past the last of Stats counts as that one.
func (s *Set) Splits(p *Splits) {
	rows := uint(len(p.Stats))
	require(len(p.Rows) > 0 && rows > 0 && p.Stride >= 0 && len(p.Bins) >= int(rows-1)*p.Stride+Lanes)
	for i := range p.Tries {
		require(uint(p.Tries[i].A) < rows && uint(p.Tries[i].B) < rows)
	}
	(*splits)(p).run(s)
}

func (p *splits) portable() {
	for i := range p.Tries {
		try := &p.Tries[i]
		for j := range Lanes {
			a, b := float32(p.Bins[try.A*p.Stride+j]), float32(p.Bins[try.B*p.Stride+j])
			threshold := a + try.Along*(b-a) + (try.Along-0.5)/2
			var above Stat
			for _, row := range p.Rows {
				row := min(uint(uint32(row)), uint(len(p.Stats)-1))
				share := positive(float32(p.Bins[int(row)*p.Stride+j]) - threshold)
				above.Gradient += share * p.Stats[row].Gradient
				above.Curvature += share * p.Stats[row].Curvature
			}
			below := Stat{p.Total.Gradient - above.Gradient, p.Total.Curvature - above.Curvature}
			try.Threshold[j], try.Gradient[j], try.Curvature[j], try.Score[j] = threshold, above.Gradient, above.Curvature, 0
			if min(above.Curvature, below.Curvature) > p.Least {
				try.Score[j] = above.Score(p.L2) + below.Score(p.L2)
			}
		}
	}
}

// Score returns twice the fall in the loss, to second order, from giving the rows summed in s one value.
func (s Stat) Score(l2 float32) float32 { return s.Gradient * s.Gradient / (s.Curvature + l2) }
