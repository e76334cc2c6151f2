package diagnose

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/random"
)

// The thresholds of target leakage. A share is of the baseline's squared error.
const (
	leakSuspects = 5 // the most important columns
	leakRows     = 30
	numberShare  = 0.01
	classShare   = 0.25
	classErrors  = 0.03 // the share of rows whose class the column gets wrong
	pairShare    = 1e-4 // two columns often explain a number well, but seldom to the last digit
	pairGain     = 10   // times less than the better of the two leaves alone
)

// leakWarning names a column, or a pair, that predicts the target almost perfectly.
func (e *Evidence) leakWarning(importance []Importance) string {
	if len(e.Columns) < 2 || len(e.Learnt) < leakRows {
		return ""
	}
	var suspects []*dataset.Column
	for _, important := range importance[:min(len(importance), leakSuspects)] {
		if at := slices.IndexFunc(e.Columns, func(c *dataset.Column) bool { return c.Name == important.Column }); at >= 0 {
			suspects = append(suspects, e.Columns[at])
		}
	}
	for target := range e.Model.Outputs {
		// Pairs come first, since the larger part of a sum may pass the test for one column.
		for i, a := range suspects {
			for _, b := range suspects[:i] {
				if len(e.Columns) > 2 && e.Model.Numeric() && e.predictTogether(a, b, target) {
					return fmt.Sprintf("columns %q and %q together give the target away; if they are not known before the target is, add them to data.ignore", b.Name, a.Name)
				}
			}
		}
		for _, c := range suspects {
			if e.predictsAlone(c, target) {
				return fmt.Sprintf("column %q alone gives the target away; if it is not known before the target is, add it to data.ignore", c.Name)
			}
		}
	}
	return ""
}

// predictsAlone is a nearest-neighbour test: whether rows that are adjacent in c have far closer targets than random pairs.
func (e *Evidence) predictsAlone(c *dataset.Column, target int) bool {
	width, size := len(e.Constant), max(len(e.Model.Classes()), 1)
	distance := func(a, b int) float64 {
		d := model.SquaredError(e.Targets[a*width+target:], e.Targets[b*width+target:][:size])
		if e.Model.Numeric() {
			return d
		}
		return min(d, 1)
	}
	cell := func(i int) float32 { return c.Values[e.Learnt[i]] }
	// Shuffled, rows with equal cells are not neighbours through the table's own order.
	shuffled := random.New(0).Perm(len(e.Learnt))
	sorted := slices.Clone(shuffled)
	slices.SortStableFunc(sorted, func(a, b int) int { return cmp.Compare(cell(a), cell(b)) })
	var pairs, near, byChance float64
	for i := 1; i < len(sorted); i++ {
		byChance += distance(shuffled[i-1], shuffled[i]) / float64(len(sorted)-1)
		if c.Type != dataset.Category || cmp.Compare(cell(sorted[i-1]), cell(sorted[i])) == 0 {
			pairs, near = pairs+1, near+distance(sorted[i-1], sorted[i])
		}
	}
	switch {
	case pairs <= float64(len(sorted)/2):
		return false
	case e.Model.Numeric():
		return near/pairs < numberShare*byChance
	case c.Type != dataset.Category:
		// Even a perfect column changes class this often, unless classes are too many to tell.
		near -= min(float64(max(size-1, 1)), pairs/10)
	}
	// A wrong row differs from both of its neighbours.
	return near/pairs < min(classShare*byChance, 2*classErrors)
}

// predictTogether reports whether the target is a weighted sum of a and b, or a product of their powers, and needs both.
func (e *Evidence) predictTogether(a, b *dataset.Column, target int) bool {
	if a.Type == dataset.Category || b.Type == dataset.Category {
		return false
	}
	for _, scale := range []func(float64) float64{func(v float64) float64 { return v }, math.Log} {
		var points [][3]float64
		for i, row := range e.Learnt {
			y := e.Model.Outputs[target].Target(e.Targets[i*len(e.Constant)+target])
			p := [3]float64{scale(float64(a.Values[row]) + a.Offset), scale(float64(b.Values[row]) + b.Offset), scale(y)}
			if math.Abs(p[0]+p[1]+p[2]) <= math.MaxFloat64 {
				points = append(points, p)
			}
		}
		if 2*len(points) <= len(e.Learnt) {
			continue
		}
		if both, one := unexplained(points); one < pairShare {
			return false
		} else if both < pairShare && pairGain*both < one {
			return true
		}
	}
	return false
}

// unexplained returns the share of the third coordinate's variance that least squares
// leaves: on both of the first two, and on the better one alone.
func unexplained(points [][3]float64) (both, one float64) {
	var mean [3]float64
	for _, p := range points {
		for i, v := range p {
			mean[i] += v / float64(len(points))
		}
	}
	var s [3][3]float64
	for _, p := range points {
		for i := range p {
			for j := range p {
				s[i][j] += (p[i] - mean[i]) * (p[j] - mean[j])
			}
		}
	}
	one = 1 - max(s[0][2]*s[0][2]/s[0][0], s[1][2]*s[1][2]/s[1][1])/s[2][2]
	const collinear = 1e-9
	determinant := s[0][0]*s[1][1] - s[0][1]*s[0][1]
	if determinant <= collinear*s[0][0]*s[1][1] {
		return 1, one
	}
	return 1 - (s[0][2]*s[0][2]*s[1][1]-2*s[0][2]*s[1][2]*s[0][1]+s[1][2]*s[1][2]*s[0][0])/(determinant*s[2][2]), one
}
