// Package modelplot plots a network on its data: the confusion matrix or parity
// plot, ROC and precision-recall curves, decision boundaries and experts' regions.
// It makes the figures, and package plot draws them.
package modelplot

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/plot"
	"github.com/netbreed/netbreed/engine/problem"
)

// Options choose what a figure shows. The inputs of patterns are named x1, x2
// and so on, and their targets y1, y2.
type Options struct {
	// X and Y name the inputs along the axes of a map.
	X, Y string
	// Target names one of several targets. By default it is the first.
	Target string
	// Importance, if known, picks the axes that are not named.
	Importance []problem.Importance
}

// A Plotter makes figures of one network. It is for one goroutine.
type Plotter struct {
	problem   *problem.Problem
	model     *model.Model
	predictor *model.Predictor
	options   Options
	inputs    []string
	targets   []string
	target    int      // the one that is shown
	classes   []string // nil if the targets are numbers
}

// New returns a plotter for m, which was made for p.
func New(k *kernel.Set, p *problem.Problem, m *model.Model, o Options) (*Plotter, error) {
	p, err := p.Adopt(m)
	if err != nil {
		return nil, err
	}
	pt := &Plotter{problem: p, model: m, predictor: model.NewPredictor(k, m), options: o, classes: m.Classes()}
	for _, in := range m.Inputs {
		pt.inputs = append(pt.inputs, in.Name)
	}
	for _, out := range m.Outputs {
		pt.targets = append(pt.targets, out.Name)
	}
	if !m.Tabular() {
		pt.inputs, pt.targets = numbered("x", 1, m.Network.Inputs()), numbered("y", 1, m.Network.Outputs())
		pt.classes = patternClasses(p.Patterns(nil, p.Train), pt.targets)
	}
	if o.Target != "" {
		pt.target, err = lookUp("target", o.Target, "a target", pt.targets)
	}
	if m.Tabular() && pt.classes == nil {
		pt.classes = m.Outputs[pt.target].Labels
	}
	return pt, err
}

// mostCounted bounds the rows of a figure that counts them, and marks none.
const mostCounted = 20_000

// heldOut predicts for up to limit of the held-out rows. The note says which they are.
func (pt *Plotter) heldOut(ctx context.Context, limit int) (_ sample, _ *model.Prediction, note string, _ error) {
	rows, noun := pt.problem.HeldOut()
	s := pt.sample(rows, limit)
	note = fmt.Sprint("On ", len(rows), " ", noun)
	if s.table.Rows < len(rows) {
		note = fmt.Sprint("On ", s.table.Rows, " of ", len(rows), " ", noun)
	}
	predictions, err := pt.predict(ctx, s.table)
	return s, predictions, note, err
}

// Fit returns a confusion matrix, or predicted against actual values, on held-out rows.
func (pt *Plotter) Fit(ctx context.Context) (plot.Figure, error) {
	limit := plot.MaxMarks
	if pt.classes != nil {
		limit = mostCounted
	}
	sample, predictions, note, err := pt.heldOut(ctx, limit)
	if err != nil {
		return nil, err
	}
	points := make([]plot.Point, predictions.Rows)
	for i := range points {
		points[i] = plot.Point{X: sample.actual[i], Y: pt.decide(predictions.Row(i))}
	}
	if pt.classes != nil {
		return plot.Confusion{Title: "Confusion", Note: note, Classes: pt.classes, Rows: points}, nil
	}
	return plot.Parity{Title: "Predicted against actual", Note: note, Target: pt.targets[pt.target], Rows: points}, nil
}

// Boundary returns the network's answer across two inputs, or its only one, under the training rows.
func (pt *Plotter) Boundary(ctx context.Context) (plot.Figure, error) {
	s, err := pt.slice()
	if err != nil {
		return nil, err
	}
	if pt.classes == nil {
		z, err := s.evaluate(ctx, func(predictions *model.Prediction, i int) []float64 { return predictions.Row(i)[pt.target:][:1] })
		if err != nil {
			return nil, err
		}
		return plot.Response{
			Title: "Predicted " + pt.targets[pt.target], Note: s.note(),
			X: s.x.Axis, Y: s.y.Axis, Target: pt.targets[pt.target], Z: z[0], Rows: s.points(s.sample.actual),
		}, nil
	}
	shares, err := s.evaluate(ctx, func(predictions *model.Prediction, i int) []float64 { return pt.shares(predictions.Row(i)) })
	return s.regions("Decision boundary", "probability", pt.classes, shares, s.sample.actual), err
}

// Gates returns the region that each expert owns, under the training rows
// marked by the expert that the gate gives them to.
func (pt *Plotter) Gates(ctx context.Context) (plot.Figure, error) {
	network := pt.model.Network
	if network.Gate == nil {
		return nil, errors.New("gates is a plot of a network of experts, and this one has none; see boundary, or run a modular job")
	}
	s, err := pt.slice()
	if err != nil {
		return nil, err
	}
	gate := func(predictions *model.Prediction, i int) []float64 { return widen(predictions.Gate(i)) }
	predictions, err := pt.predict(ctx, s.sample.table)
	if err != nil {
		return nil, err
	}
	owners := make([]float64, predictions.Rows)
	for i := range owners {
		owners[i] = highest(gate(predictions, i))
	}
	shares, err := s.evaluate(ctx, gate)
	return s.regions("Which expert owns what", "gate", numbered("expert ", 0, len(network.Experts)), shares, owners), err
}

// decide returns the index of the class that outputs choose, or the number shown.
func (pt *Plotter) decide(outputs []float64) float64 {
	switch {
	case pt.classes == nil:
		return outputs[pt.target]
	case pt.model.Tabular():
		return float64(dataset.Decide(&pt.model.Outputs[pt.target], pt.shares(outputs)))
	}
	return highest(pt.shares(outputs))
}

// shares returns each class's share of outputs. A lone output, like a label, stands for no and yes.
func (pt *Plotter) shares(outputs []float64) []float64 {
	if len(pt.model.Outputs) > 1 {
		outputs = outputs[pt.target:][:1]
	}
	if len(outputs) == 1 {
		y := max(0, min(outputs[0], 1))
		return []float64{1 - y, y}
	}
	return outputs
}

func highest(values []float64) float64 { return float64(slices.Index(values, slices.Max(values))) }

// patternClasses returns the classes of patterns whose targets are a lone 0 or
// 1, or a 1 among 0s. For any others it returns nil.
func patternClasses(patterns dataset.Patterns, targets []string) []string {
	for i := range patterns.Len() {
		var sum float32
		for _, y := range patterns.Target(i) {
			sum += y
			if y != 0 && y != 1 {
				return nil
			}
		}
		if sum != 1 && len(targets) > 1 {
			return nil
		}
	}
	if len(targets) == 1 {
		return []string{"0", "1"}
	}
	return targets
}
