package metric

// AUC is 1 less the area under the ROC curve: roc_auc_score, as the macro
// average of each class against the rest. With only one class present, it is 1/2.
var AUC = New("auc", func(s Sample) float64 {
	columns := s.Width
	if columns == 2 { // the other class ranks the rows in reverse, to the same area
		s, columns = s.Column(1), 1
	}
	return 1 - macro(columns, 0.5, func(class int) float64 {
		var area, positives, negatives float64
		for t := range s.ties(class) {
			area += t.negative * (positives + t.positive/2)
			positives, negatives = positives+t.positive, negatives+t.negative
		}
		return area / (positives * negatives)
	})
})
