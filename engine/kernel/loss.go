package kernel

import "math"

// leastProbability keeps a log loss finite.
const leastProbability = 1e-20

// A comparison is the work of a loss.
type comparison struct {
	errors, y, targets    []float32
	rows, stride, columns int
	binary                bool
	sum                   float32
}

type (
	squaredError  comparison
	absoluteError comparison
	logLoss       comparison
)

func (c *comparison) set(errors, y, targets *Matrix, n int) {
	require(y.holds(n) && errors.like(y) && targets.like(y))
	c.errors, c.y, c.targets = errors.Data, y.Data, targets.Data
	c.rows, c.stride, c.columns = y.Rows, y.Stride, n
}

// total fills in the errors, and sums the losses.
func (c *comparison) total(term func(y, target float32) (loss float64, err float32)) {
	var sum float64
	for row := range c.rows {
		for i := row * c.stride; i < row*c.stride+c.columns; i++ {
			loss, err := term(c.y[i], c.targets[i])
			sum, c.errors[i] = sum+loss, err
		}
	}
	c.sum = float32(sum)
}

// SquaredError sets errors to y − targets, and returns the sum of their squares
// over n columns.
func (s *Set) SquaredError(errors, y, targets Matrix, n int) float32 {
	var c comparison
	c.set(&errors, &y, &targets, n)
	(*squaredError)(&c).run(s)
	return c.sum
}

func (p *squaredError) portable() {
	(*comparison)(p).total(func(y, target float32) (float64, float32) { return float64((y - target) * (y - target)), y - target })
}

// AbsoluteError sets errors to the sign of y − targets, and returns the sum of
// |y − targets| over n columns.
func (s *Set) AbsoluteError(errors, y, targets Matrix, n int) float32 {
	var c comparison
	c.set(&errors, &y, &targets, n)
	(*absoluteError)(&c).run(s)
	return c.sum
}

func (p *absoluteError) portable() {
	(*comparison)(p).total(func(y, target float32) (float64, float32) { return math.Abs(float64(y - target)), sign(y - target) })
}

// LogLoss sets errors to y − targets, and returns the sum of −t·ln y over n
// columns. If each output is a binary choice of its own, it adds −(1−t)·ln(1−y).
func (s *Set) LogLoss(errors, y, targets Matrix, n int, binary bool) float32 {
	c := comparison{binary: binary}
	c.set(&errors, &y, &targets, n)
	(*logLoss)(&c).run(s)
	return c.sum
}

func (p *logLoss) portable() {
	(*comparison)(p).total(func(y, target float32) (float64, float32) {
		if p.binary {
			return surprise(target, y) + surprise(1-target, 1-y), y - target
		}
		return surprise(target, y), y - target
	})
}

func surprise(target, probability float32) float64 {
	if target == 0 {
		return 0
	}
	return -float64(target) * math.Log(float64(max(probability, leastProbability)))
}
