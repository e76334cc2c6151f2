package diagnose

import (
	"fmt"
	"math"

	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

// withinChance reports whether the network leads the baseline by less than two
// standard errors, and does not rank two classes either. The sample shows how
// much that lead varies from row to row.
func (e *Evidence) withinChance(predictor *nn.Predictor) bool {
	const clearLead = 10 // a ratio of errors that counts as significant even on too few rows for the test
	if e.Part == Training || clearLead*e.Score.Error < e.Baseline.Error || e.ranks() {
		return false
	}
	outputs := make([]float32, len(e.Sample.Y))
	predictor.Predict(e.Sample.X, outputs, nil)
	var sum, squares float64
	for i := range e.Sample.Len() {
		lead := model.SquaredError(e.Constant, e.Sample.Target(i)) - model.SquaredError(outputs[i*len(e.Constant):], e.Sample.Target(i))
		sum, squares = sum+lead, squares+lead*lead
	}
	n := float64(e.Sample.Len())
	variance := max(squares-sum*sum/n, 0) / max(n-1, 1)
	return e.Baseline.Error-e.Score.Error <= 2*math.Sqrt(variance/(e.Distinct*float64(e.Score.Rows)))
}

// ranks reports whether the AUC of two classes is beyond chance, by the test of
// Mann and Whitney. A rare class can rank well and yet hardly move the Brier score.
func (e *Evidence) ranks() bool {
	classes := e.Model.Classes()
	const clearlyWorse = 1.1
	if len(classes) != 2 || e.Score.AUC == nil || e.Score.Error > clearlyWorse*e.Baseline.Error {
		return false
	}
	a, b := float64(e.Score.PerClass[classes[0]].Rows), float64(e.Score.PerClass[classes[1]].Rows)
	return *e.Score.AUC-0.5 > 2*math.Sqrt((a+b+1)/(12*a*b*e.Distinct))
}

func (e *Evidence) chanceWarning(chance bool) string {
	if !chance {
		return ""
	}
	return fmt.Sprintf("the network is no better than the baseline, within chance: its error on %d held-out rows is %.3g, against %.3g with no inputs at all",
		e.Score.Rows, e.Score.Error, e.Baseline.Error)
}

// missed returns the classes that have several rows, and are never the answer.
func (e *Evidence) missed() (labels []string) {
	const several = 3
	for class, label := range e.Model.Classes()[:len(e.Score.Confusion)] {
		var given int
		for _, row := range e.Score.Confusion {
			given += row[class]
		}
		if given == 0 && e.Score.PerClass[label].Rows >= several {
			labels = append(labels, label)
		}
	}
	return labels
}

func (e *Evidence) missedWarning() string {
	missed := e.missed()
	if len(missed) == 0 {
		return ""
	}
	warning := fmt.Sprintf("the network never predicts %s on the %s rows, as another class is always likelier", either(missed), e.Part)
	if len(e.Model.Classes()) > 2 {
		return warning + "; go by the probabilities"
	}
	return warning + `; set data.metric to "f1" or "balanced_accuracy" to have a lower threshold chosen, or predict with one of your own, as in ?threshold=0.2`
}

// either lists the first few labels.
func either(labels []string) string {
	const most = 5
	text := fmt.Sprintf("%.60q", labels[0])
	for _, label := range labels[1:min(len(labels), most)] {
		text += fmt.Sprintf(" or %.60q", label)
	}
	if len(labels) > most {
		text += fmt.Sprintf(" or %d more classes", len(labels)-most)
	}
	return text
}
