package model

import (
	"github.com/netbreed/netbreed/engine/dataset"
)

// A Prediction is a model's outputs for some rows.
type Prediction struct {
	Rows int
	// Values is [row][output]: probabilities in the order of the classes,
	// the probability of each label, numbers in the targets' units, or the outputs for patterns.
	Values []float64
	// Gates is [row][expert], and nil for a plain network.
	Gates []float32
	// Intervals is [row][low, high], if [Extras] ask for it.
	Intervals []float64
	// Contributions is [row][column of Model.Sources], if [Extras] ask for it. A row's add up with
	// [Predictor.Base] to its number, or to the probability of its class.
	Contributions []float64
	// Warnings name the columns that hold what training never had.
	Warnings []string
	outputs  []dataset.Output
}

// Row returns the values of row i.
func (p *Prediction) Row(i int) []float64 { return rowOf(p.Values, p.Rows, i) }

// Gate returns how much each expert counts for in row i.
func (p *Prediction) Gate(i int) []float32 { return rowOf(p.Gates, p.Rows, i) }

// Interval returns the low and the high end for row i.
func (p *Prediction) Interval(i int) []float64 { return rowOf(p.Intervals, p.Rows, i) }

// Contribution returns each column's share in row i.
func (p *Prediction) Contribution(i int) []float64 { return rowOf(p.Contributions, p.Rows, i) }

// Class returns the place of the class that row i is given: the likeliest,
// unless the model has a threshold. For a number it is 0.
func (p *Prediction) Class(i int) int { return dataset.Decide(&p.outputs[0], p.Row(i)) }

// Label returns the label of [Prediction.Class].
func (p *Prediction) Label(i int) string { return p.outputs[0].Classes[p.Class(i)] }

func rowOf[T any](values []T, rows, i int) []T {
	width := len(values) / rows
	return values[i*width:][:width:width]
}
