package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
)

// Extras are what a prediction may be asked for, besides its values.
type Extras struct {
	// Threshold is the probability from which the positive class is predicted, in place of the model's own.
	Threshold *float64
	// Interval is the share of true values that [Prediction.Intervals] are to hold.
	Interval *float64
	// Explain asks for [Prediction.Contributions].
	Explain bool
}

// Validate reports why m cannot give e, if it cannot.
func (e Extras) Validate(m *Model) error {
	switch t := e.Threshold; {
	case t == nil:
	case !(float32(*t) > 0 && *t <= 1):
		return fmt.Errorf("threshold must be a probability above 0 and at most 1, such as 0.2; got %g", *t)
	case len(m.Classes()) != 2:
		return errors.New("threshold is for a network of two classes, which this is not; leave it out")
	}
	switch level := e.Interval; {
	case level == nil:
	case !(*level > 0 && *level < 1):
		return fmt.Errorf("interval must be a share between 0 and 1, such as 0.9; got %g", *level)
	case !m.Numeric() || len(m.Outputs) > 1:
		return errors.New("interval is for a network that predicts one number from a table, which this does not; leave it out")
	case m.Calibration == nil:
		return errors.New("interval needs the network's errors on held-out rows, and it has no record of them; train it again, with data.validation above 0")
	case *level > m.Calibration.MaxLevel():
		return fmt.Errorf("interval can be at most %g for this network, given the rows that were held out; got %g", math.Floor(1000*m.Calibration.MaxLevel())/1000, *level)
	}
	if e.Explain && len(m.Outputs) != 1 {
		return errors.New("explain is for a network that predicts one column of a table, which this does not; leave it out")
	}
	return nil
}

// With sets what p adds to its predictions from now on, and returns p. The extras must be valid for its model.
func (p *Predictor) With(e Extras) *Predictor {
	p.extras = e
	return p
}

// prepareExtras makes room in a new prediction.
func (p *Predictor) prepareExtras(result *Prediction) {
	if t := p.extras.Threshold; t != nil {
		result.outputs = slices.Clone(result.outputs)
		result.outputs[0].Threshold = float32(*t)
	}
	if p.extras.Interval != nil {
		result.Intervals = make([]float64, 2*result.Rows)
	}
	if p.extras.Explain {
		result.Contributions = make([]float64, result.Rows*len(p.model.Sources()))
	}
}

// addExtras fills them in for the rows from start to end, whose inputs p's network has just run on.
func (p *Predictor) addExtras(result *Prediction, start, end int, inputs []float32) error {
	if level := p.extras.Interval; level != nil {
		for i, output := range p.outputs {
			radius := p.model.Calibration.Radius(*level, rowOf(inputs, end-start, i), output)
			p.model.bound(result.Interval(start+i), output, float32(radius))
		}
	}
	if !p.extras.Explain {
		return nil
	}
	sources, places := dataset.Sources(p.model.Inputs)
	columns, byInput := len(sources), make([]float64, (end-start)*len(places))
	p.explainer().Explain(inputs, p.model.explained(result, start, end), byInput)
	contributions := result.Contributions[start*columns : end*columns]
	for i, share := range byInput { // the summaries of a window count towards their column
		contributions[i/len(places)*columns+places[i%len(places)]] += share
	}
	if at := slices.IndexFunc(contributions, overflows); at >= 0 {
		return fmt.Errorf("row %d: %w", start+at/columns+1, ErrOverflow)
	}
	return nil
}

// bound sets the interval that lies within radius of the network's output. It always holds the prediction.
func (m *Model) bound(interval []float64, output, radius float32) {
	o := m.Outputs[0]
	prediction := o.Prediction(output)
	o.Smearing = 0 // which corrects a mean, and the ends are quantiles
	interval[0] = max(min(o.Prediction(output-radius), prediction), -math.MaxFloat32)
	interval[1] = min(max(o.Prediction(output+radius), prediction), math.MaxFloat32)
}

func overflows(v float64) bool { return !(math.Abs(v) <= math.MaxFloat32) }
