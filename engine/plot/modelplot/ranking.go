package modelplot

import (
	"context"
	"errors"
	"fmt"

	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/plot"
)

// mostCurves is how many classes get a curve, each against the rest.
const mostCurves = 8

// ROC returns recall against the false positive rate, on the rows that [Plotter.Fit] shows.
func (pt *Plotter) ROC(ctx context.Context) (plot.Figure, error) {
	f := plot.Rates{Title: "ROC", XLabel: "false positive rate", YLabel: "recall", Chance: []plot.Point{{}, {X: 1, Y: 1}}}
	err := pt.rank(ctx, &f, func(class string, s metric.Sample, curve []metric.OperatingPoint) plot.Curve {
		c := plot.Curve{Name: fmt.Sprintf("%s, AUC %.3f", class, 1-metric.AUC.Error(s)), Points: []plot.Point{{}}}
		for _, at := range curve {
			c.Points = append(c.Points, plot.Point{X: at.FalsePositiveRate, Y: at.Recall})
		}
		return c
	})
	return f, err
}

// PrecisionRecall returns precision against recall, on the same rows.
func (pt *Plotter) PrecisionRecall(ctx context.Context) (plot.Figure, error) {
	f := plot.Rates{Title: "Precision against recall", XLabel: "recall", YLabel: "precision"}
	err := pt.rank(ctx, &f, func(class string, s metric.Sample, curve []metric.OperatingPoint) plot.Curve {
		c := plot.Curve{Name: fmt.Sprintf("%s, AP %.3f", class, 1-metric.AveragePrecision.Error(s))}
		var recall float64
		for _, at := range curve { // in steps, whose area is the average precision
			c.Points = append(c.Points, plot.Point{X: recall, Y: at.Precision}, plot.Point{X: at.Recall, Y: at.Precision})
			recall = at.Recall
		}
		if share := curve[len(curve)-1].Precision; len(pt.classes) == 2 {
			f.Chance = []plot.Point{{Y: share}, {X: 1, Y: share}}
		}
		return c
	})
	return f, err
}

// rank adds to f a curve for the positive class of two, or for each of the first few classes.
func (pt *Plotter) rank(ctx context.Context, f *plot.Rates, trace func(class string, s metric.Sample, curve []metric.OperatingPoint) plot.Curve) error {
	if pt.classes == nil {
		return errors.New("roc and precision_recall are plots of classes, and this network predicts numbers; see fit")
	}
	sample, predictions, note, err := pt.heldOut(ctx, mostCounted)
	if err != nil {
		return err
	}
	f.Note = note
	positive := 1
	if len(pt.model.Classes()) == 2 {
		positive = pt.model.Outputs[0].PositiveClass()
	}
	for class, name := range pt.classes {
		if len(pt.classes) == 2 && class != positive || len(f.Curves) == mostCurves {
			continue
		}
		s := metric.Sample{Width: 1, Predictions: make([]float32, predictions.Rows), Targets: make([]float32, predictions.Rows), Weights: sample.weights}
		for i, actual := range sample.actual {
			if s.Predictions[i] = float32(pt.shares(predictions.Row(i))[class]); int(actual) == class {
				s.Targets[i] = 1
			}
		}
		if curve := s.Curve(0); curve != nil {
			f.Curves = append(f.Curves, trace(name, s, curve))
		}
	}
	if f.Curves == nil {
		return errors.New("the held-out rows are all of one class, so there is no curve to draw")
	}
	return nil
}
