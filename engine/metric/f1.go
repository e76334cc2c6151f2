package metric

// F1 is 1 less the harmonic mean of precision and recall: f1_score, of yes for
// a yes-or-no label, and otherwise as the macro average over the classes that occur.
var F1 = &Decision{"f1", func(counts []Count, label bool) float64 {
	if label {
		counts = counts[1:]
	}
	return 1 - macro(len(counts), 0, func(class int) float64 {
		return 2 * counts[class].Right / (counts[class].Actual + counts[class].Predicted)
	})
}}
