package metric

// ErrorRate is the share of rows that are given the wrong class: 1 less accuracy_score.
var ErrorRate = &Decision{"error_rate", func(counts []Count, _ bool) float64 {
	var right, all float64
	for _, c := range counts {
		right, all = right+c.Right, all+c.Predicted
	}
	return max(all-right, 0) / all
}}
