package metric

// Rows returns how many rows s has.
func (s Sample) Rows() int { return len(s.Targets) / s.Width }

// Weight returns the weight of a row.
func (s Sample) Weight(row int) float64 {
	if s.Weights == nil {
		return 1
	}
	return float64(s.Weights[row])
}

// TotalWeight returns the weight of all rows.
func (s Sample) TotalWeight() float64 {
	if s.Weights == nil {
		return float64(s.Rows())
	}
	var total float64
	for _, w := range s.Weights {
		total += float64(w)
	}
	return total
}

// Column returns one column of s: a single target, or one class against the rest.
func (s Sample) Column(j int) Sample {
	if s.Width == 1 {
		return s
	}
	column := Sample{Width: 1, Predictions: make([]float32, s.Rows()), Targets: make([]float32, s.Rows()), Weights: s.Weights}
	for row := range column.Targets {
		column.Predictions[row], column.Targets[row] = s.Predictions[row*s.Width+j], s.Targets[row*s.Width+j]
	}
	return column
}

// mean returns the weighted mean of loss over every value of s.
func (s Sample) mean(loss func(prediction, target float64) float64) float64 {
	var sum float64
	for i, target := range s.Targets {
		sum += s.Weight(i/s.Width) * loss(float64(s.Predictions[i]), float64(target))
	}
	return sum / (s.TotalWeight() * float64(s.Width))
}

// squaredError returns the weighted sum of the squared errors in column j.
func (s Sample) squaredError(j int) float64 {
	var sum float64
	predictions := s.Predictions[:len(s.Targets)]
	for row, i := 0, j; i < len(s.Targets); row, i = row+1, i+s.Width {
		miss := float64(predictions[i]) - float64(s.Targets[i])
		sum += s.Weight(row) * miss * miss
	}
	return sum
}
