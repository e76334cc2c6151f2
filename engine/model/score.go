package model

import (
	"errors"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
)

// MaxConfusion is the most classes that a score gives a confusion matrix for.
const MaxConfusion = 200

// ErrOverflow is the error of a network whose outputs are not finite.
var ErrOverflow = errors.New("the network's outputs overflow: its weights or the inputs are too large")

// A Score says how well a network does on some rows.
type Score struct {
	// How many rows were scored.
	Rows int `json:"rows"`
	// What a job minimises. On patterns, the TSS. On a table, the TSS per row on the network's
	// own scale: the Brier score for classes, the squared error of standardised targets for numbers.
	Error float64 `json:"error"`
	// The total sum of squared errors: over patterns, or in the target's units.
	TSS *float64 `json:"tss,omitempty"`
	// The root of the mean squared error, in the target's units.
	RMSE *float64 `json:"rmse,omitempty"`
	// The share of the target's variance that is explained; the mean, for several targets.
	R2 *float64 `json:"r2,omitempty"`
	// The share of rows given the wrong class.
	ErrorRate *float64 `json:"error_rate,omitempty"`
	// The mean of minus the natural logarithm of the true class's probability.
	LogLoss *float64 `json:"log_loss,omitempty"`
	// Counts of rows, as [true class][predicted class], in the order of the network's classes.
	Confusion [][]int `json:"confusion,omitempty"`
}

// A Tally builds up a score, some rows at a time.
type Tally struct {
	outputs []dataset.Output // nil for patterns
	width   int
	rows    int
	wrong   int

	classes   bool
	brier     float64
	logLoss   float64
	confusion []int

	numbers []numberTally
	graded  bool // some target is neither 0 nor 1
}

type numberTally struct {
	squaredError float64
	mean, spread float64 // of the targets; spread is the sum of squares about the mean
}

// NewTally returns an empty tally for a network of width outputs. For patterns, outputs is nil.
func NewTally(outputs []dataset.Output, width int) *Tally {
	t := &Tally{outputs: outputs, width: width, classes: len(classesOf(outputs)) > 0}
	if !t.classes {
		t.numbers = make([]numberTally, width)
	} else if width <= MaxConfusion {
		t.confusion = make([]int, width*width)
	}
	return t
}

// Add counts rows of a network's outputs against their targets, both on the network's own scale.
func (t *Tally) Add(got, want []float32) {
	for i := 0; i < len(want); i += t.width {
		t.rows++
		if t.classes {
			t.addClass(got[i:i+t.width], want[i:i+t.width])
		} else {
			t.addNumbers(got[i:i+t.width], want[i:i+t.width])
		}
	}
}

func (t *Tally) addClass(got, want []float32) {
	const leastProbability = 1e-15
	t.brier += SquaredError(got, want)
	class, predicted := slices.Index(want, 1), argmax(got)
	if class != predicted {
		t.wrong++
	}
	if class < 0 { // the network has no output for this class, which is as if it gave 0
		t.brier++
		t.logLoss -= math.Log(leastProbability)
		return
	}
	t.logLoss -= math.Log(max(float64(max(got[class], Floor)/flooredSum(got)), leastProbability))
	if t.confusion != nil {
		t.confusion[class*t.width+predicted]++
	}
}

func (t *Tally) addNumbers(got, want []float32) {
	var ones int
	var wrongSide bool
	for j, target := range want {
		n, miss := &t.numbers[j], float64(got[j])-float64(target)
		n.squaredError += miss * miss
		step := float64(target) - n.mean
		n.mean += step / float64(t.rows)
		n.spread += step * (float64(target) - n.mean)
		if target == 1 {
			ones++
		}
		t.graded = t.graded || target != 0 && target != 1
		wrongSide = wrongSide || (got[j] > 0.5) != (target == 1)
	}
	// Among three or more outputs, a single 1 names a class, which the highest output has to match.
	if ones == 1 && t.width > 2 {
		wrongSide = want[argmax(got)] != 1
	}
	if wrongSide {
		t.wrong++
	}
}

// merge adds the rows of other, by the pairwise rule of Chan, Golub and LeVeque.
func (t *Tally) merge(other *Tally) {
	share := float64(other.rows) / float64(t.rows+other.rows)
	for j, o := range other.numbers {
		n := &t.numbers[j]
		step := o.mean - n.mean
		n.squaredError += o.squaredError
		n.spread += o.spread + step*step*share*float64(t.rows)
		n.mean += step * share
	}
	for i, count := range other.confusion {
		t.confusion[i] += count
	}
	t.rows += other.rows
	t.wrong += other.wrong
	t.brier += other.brier
	t.logLoss += other.logLoss
	t.graded = t.graded || other.graded
}

// Score returns the score of the rows added, of which there must be some.
func (t *Tally) Score() (*Score, error) {
	rows := float64(t.rows)
	s := &Score{Rows: t.rows}
	if t.classes {
		s.Error, s.LogLoss = t.brier/rows, new(t.logLoss/rows)
		s.Confusion = slices.Collect(slices.Chunk(t.confusion, t.width))
	} else {
		t.scoreNumbers(s)
	}
	if t.classes || t.outputs == nil && !t.graded {
		s.ErrorRate = new(float64(t.wrong) / rows)
	}
	if math.IsNaN(s.Error) || math.IsInf(s.Error, 0) {
		return nil, ErrOverflow
	}
	return s, nil
}

func (t *Tally) scoreNumbers(s *Score) {
	var tss, explained float64
	var varying int
	for j, n := range t.numbers {
		unit := 1.0
		if t.outputs != nil {
			unit = float64(t.outputs[j].Deviation)
		}
		s.Error += n.squaredError
		tss += n.squaredError * unit * unit
		if n.spread > 0 {
			explained += 1 - n.squaredError/n.spread
			varying++
		}
	}
	if t.outputs != nil {
		s.Error /= float64(t.rows)
	}
	s.TSS, s.RMSE = &tss, new(math.Sqrt(tss/float64(t.rows*t.width)))
	if varying > 0 {
		s.R2 = new(explained / float64(varying))
	}
}

// SquaredError returns the sum of the squared differences between got and want.
func SquaredError(got, want []float32) float64 {
	var sum float64
	for i, target := range want {
		miss := float64(got[i]) - float64(target)
		sum += miss * miss
	}
	return sum
}

// argmax returns the place of the first of the highest values.
func argmax[T float32 | float64](values []T) int {
	best := 0
	for i, v := range values {
		if v > values[best] {
			best = i
		}
	}
	return best
}
