package metric

// ErrorRate is the share of rows whose likeliest class is wrong: 1 less accuracy_score.
var ErrorRate = New("error_rate", func(s Sample) float64 {
	var wrong float64
	for row := range s.Rows() {
		if actual, predicted := s.Decision(row); actual != predicted {
			wrong += s.Weight(row)
		}
	}
	return wrong / s.TotalWeight()
})
