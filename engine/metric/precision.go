package metric

// AveragePrecision is 1 less the mean precision at each positive row:
// average_precision_score, as the macro average over the classes that are
// present. For the positive class alone, give it that [Sample.Column].
var AveragePrecision = New("average_precision", func(s Sample) float64 {
	return 1 - macro(s.Width, 0, func(class int) float64 {
		var sum, positives, all float64
		for t := range s.ties(class) {
			positives, all = positives+t.positive, all+t.positive+t.negative
			if t.positive > 0 {
				sum += t.positive * positives / all
			}
		}
		return sum / positives
	})
})
