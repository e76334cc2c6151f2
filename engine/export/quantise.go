package export

import (
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/nn"
)

// In the int8 export, values between layers are int32 with 16 binary places.
// That holds every feature and all but wild net inputs, so nothing is calibrated.
const (
	fixedOne     = 1 << 16
	fixedRange   = 32000
	sigmoidSteps = 96
)

// weightBytes returns the size as an integer of each weight of l, which has depth layers below it.
//
// Features have about unit size, so a large weight on one is all but cancelled
// by another on a similar column. What the network has learnt is their
// difference, which one byte would round away.
func (c *computation) weightBytes(l *nn.Layer, depth int) int {
	const large = 3
	if c.integer != nil || c.features != nil && depth == 0 && max(slices.Max(l.Weights), -slices.Min(l.Weights)) > large {
		return 2
	}
	return 1
}

// A quantised layer has whole weights, and for each node a scale of multiplier/2^shift.
type quantised struct {
	inputs, weightBytes int
	weights, biases     []int32
	multipliers, shifts []int32
}

func quantise(l *nn.Layer, weightBytes int) *quantised {
	const multiplierBits, mostShift = 7, 62
	q, top := &quantised{inputs: l.Inputs, weightBytes: weightBytes}, math.Ldexp(1, 8*weightBytes-1)-1
	for node, bias := range l.Biases {
		var largest float64
		for _, w := range l.Row(node) {
			largest = max(largest, math.Abs(float64(w)))
		}
		// A node beyond the range, such as a sigmoid of very low temperature, is scaled down as a whole, which keeps its threshold.
		shrink := fixedRange / max(largest, math.Abs(float64(bias)), fixedRange)
		_, exponent := math.Frexp(largest * shrink / top)
		shift := min(max(multiplierBits-exponent, 0), mostShift)
		multiplier := max(math.Ceil(math.Ldexp(largest*shrink/top, shift)), 1)
		for _, w := range l.Row(node) {
			q.weights = append(q.weights, int32(math.Round(math.Ldexp(float64(w)*shrink/multiplier, shift))))
		}
		q.biases = append(q.biases, int32(math.Round(float64(bias)*shrink*fixedOne)))
		q.multipliers = append(q.multipliers, int32(multiplier))
		q.shifts = append(q.shifts, int32(shift))
	}
	return q
}

func (q *quantised) tables(name string) (weights *table, rest []*table) {
	return signedTable(name+"_weights", q.weightBytes, q.weights), []*table{
		signedTable(name+"_biases", 4, q.biases),
		indexTable(name+"_multipliers", math.MaxUint8, q.multipliers),
		indexTable(name+"_shifts", math.MaxUint8, q.shifts),
	}
}

// restore gives l the weights and biases that q stands for.
func (q *quantised) restore(l *nn.Layer) {
	for i, w := range q.weights {
		node := i / q.inputs
		l.Weights[i] = float32(math.Ldexp(float64(w*q.multipliers[node]), -int(q.shifts[node])))
	}
	for node, bias := range q.biases {
		l.Biases[node] = float32(bias) / fixedOne
	}
}

// sigmoidTable holds the sigmoid in fixed point, at steps of 1/8 from 0 until it is all but 1.
func sigmoidTable() *table {
	values := make([]int32, sigmoidSteps+1)
	for i := range values {
		values[i] = int32(min(math.Round(fixedOne/(1+math.Exp(-float64(i)/8))), math.MaxUint16))
	}
	return indexTable("sigmoid_table", math.MaxUint16, values)
}
