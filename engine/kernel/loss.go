package kernel

import "math"

// leastProbability keeps a log loss finite.
const leastProbability = 1e-20

type squaredError struct {
	errors, y, targets Matrix
	columns            int
	sum                float32
}

// SquaredError sets errors to y − targets, and returns the sum of their squares
// over n columns.
func (s *Set) SquaredError(errors, y, targets Matrix, n int) float32 {
	require(y.holds(n) && errors.like(&y) && targets.like(&y))
	p := squaredError{errors: errors, y: y, targets: targets, columns: n}
	p.run(s)
	return p.sum
}

func (p *squaredError) portable() {
	var sum float64
	for i := range p.y.Rows {
		errors, targets := p.errors.Row(i), p.targets.Row(i)
		for j, y := range p.y.Row(i)[:p.columns] {
			errors[j] = y - targets[j]
			sum += float64(errors[j] * errors[j])
		}
	}
	p.sum = float32(sum)
}

type logLoss struct {
	errors, y, targets Matrix
	columns            int
	binary             bool
	sum                float32
}

// LogLoss sets errors to y − targets, and returns the sum of −t·ln y over n
// columns. If each output is a binary choice of its own, it adds −(1−t)·ln(1−y).
func (s *Set) LogLoss(errors, y, targets Matrix, n int, binary bool) float32 {
	require(y.holds(n) && errors.like(&y) && targets.like(&y))
	p := logLoss{errors: errors, y: y, targets: targets, columns: n, binary: binary}
	p.run(s)
	return p.sum
}

func (p *logLoss) portable() {
	var sum float64
	for i := range p.y.Rows {
		errors, targets := p.errors.Row(i), p.targets.Row(i)
		for j, y := range p.y.Row(i)[:p.columns] {
			t := targets[j]
			errors[j] = y - t
			sum += surprise(t, y)
			if p.binary {
				sum += surprise(1-t, 1-y)
			}
		}
	}
	p.sum = float32(sum)
}

func surprise(target, probability float32) float64 {
	if target == 0 {
		return 0
	}
	return -float64(target) * math.Log(float64(max(probability, leastProbability)))
}
