package diagnose

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/netbreed/netbreed/engine/model"
)

// verdict is a sentence that sets the score beside guessing, and perhaps one on what to make of it.
func (e *Evidence) verdict(chance bool) string {
	verdict := fmt.Sprintf("On %d %s rows, %s.", e.Score.Rows, e.Part, e.comparison())
	switch missed := e.missed(); {
	case e.Part == Training:
		return verdict + " No rows were held out, so it may do far worse on new ones."
	case chance:
		return verdict + " That is no better than guessing, within chance."
	case e.ranks() && len(missed) > 0:
		return fmt.Sprintf("%s It %s, but never predicts %s without a lower threshold.", verdict, e.ranking(), either(missed))
	case e.ranks():
		positive := e.Model.Classes()[e.Model.Outputs[0].PositiveClass()]
		found := e.Score.PerClass[positive]
		return fmt.Sprintf("%s It %s, finds %s of the %.60q rows, and is right for %s of those it calls so.",
			verdict, e.ranking(), percent(found.Recall), positive, percent(found.Precision))
	case len(missed) > 0:
		return fmt.Sprintf("%s It never predicts %s.", verdict, either(missed))
	case e.Score.R2 != nil && *e.Score.R2 > 0:
		return fmt.Sprintf("%s It explains %s of the variance.", verdict, percent(*e.Score.R2))
	}
	return verdict
}

func (e *Evidence) comparison() string {
	const mostNamed = 3
	outputs := e.Model.Outputs
	if !e.Model.Numeric() {
		what := "the class"
		if len(outputs) > 1 {
			what = "a label"
		}
		return fmt.Sprintf("the network gets %s right %s of the time, against %s for always giving the commonest answer",
			what, percent(1-*e.Score.ErrorRate), percent(1-*e.Baseline.ErrorRate))
	}
	var ours, guesses []string
	for _, o := range outputs[:min(len(outputs), mostNamed)] {
		score, baseline := e.Score, e.Baseline
		if len(outputs) > 1 {
			score, baseline = score.PerTarget[o.Name], baseline.PerTarget[o.Name]
		}
		ours, guesses = append(ours, fmt.Sprintf("%.60q by %s", o.Name, figure(*score.MAE))), append(guesses, figure(*baseline.MAE))
	}
	return fmt.Sprintf("the network misses %s on average, against %s for always guessing the mean", strings.Join(ours, " and "), strings.Join(guesses, " and "))
}

func (e *Evidence) ranking() string {
	// The word goes by the figure as it is shown, so that 0.800 is always "well".
	shown := strconv.FormatFloat(*e.Score.AUC, 'f', 3, 64)
	how := "weakly"
	if auc, _ := strconv.ParseFloat(shown, 64); auc >= 0.8 {
		how = "well"
	} else if auc >= 0.7 {
		how = "fairly well"
	}
	return fmt.Sprintf("ranks %s (AUC %s)", how, shown)
}

// PatternVerdict is the verdict on a network that took patterns, from its score on them.
func PatternVerdict(s *model.Score) string {
	fit := "its outputs miss by " + figure(*s.MAE) + " on average"
	if s.ErrorRate != nil {
		fit = fmt.Sprintf("it gets %.0f right, and %s", (1-*s.ErrorRate)*float64(s.Rows), fit)
	}
	if s.R2 != nil && *s.R2 < 1 {
		fit += fmt.Sprintf(", with %s of the squared error of always guessing the mean", percent(1-*s.R2))
	}
	return fmt.Sprintf("On the %d patterns that the network learnt from, %s.", s.Rows, fit)
}

// percent never rounds to all or to nothing.
func percent(share float64) string {
	switch {
	case share > 0 && share < 0.0005:
		return "under 0.1%"
	case share > 0.9995 && share < 1:
		return "over 99.9%"
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*share), ".0") + "%"
}

// figure has three significant digits, and an exponent only if it is very large or small.
func figure(v float64) string {
	short := strconv.FormatFloat(v, 'g', 3, 64)
	if rounded, _ := strconv.ParseFloat(short, 64); rounded >= 1 && rounded < 1e12 {
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	return short
}
