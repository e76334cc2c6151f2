package train

import "math"

// EarlyStopping follows the errors of a run, at steps such as epochs that count up.
type EarlyStopping struct {
	Lowest   float64 // the lowest error so far
	Improved int     // the step at which it came
}

// NewEarlyStopping returns the state of a run that has no error yet, at the given step.
func NewEarlyStopping(step int) EarlyStopping { return EarlyStopping{math.Inf(1), step} }

// Observe records the error at a step, and reports whether it is the lowest so far. NaN never is.
func (e *EarlyStopping) Observe(step int, err float64) bool {
	if !(err < e.Lowest) {
		return false
	}
	e.Lowest, e.Improved = err, step
	return true
}

// Stalled reports whether patience steps have passed with no lower error. A patience of 0 never runs out.
func (e *EarlyStopping) Stalled(step, patience int) bool {
	return patience > 0 && step-e.Improved >= patience
}
