package dataset

// Gate gives the truth table of "and", "or" or "xor".
func Gate(name string) (Patterns, bool) {
	y, ok := map[string][]float32{
		"and": {0, 0, 0, 1},
		"or":  {0, 1, 1, 1},
		"xor": {0, 1, 1, 0},
	}[name]
	if !ok {
		return Patterns{}, false
	}
	return Patterns{Inputs: 2, Outputs: 1, X: []float32{0, 0, 0, 1, 1, 0, 1, 1}, Y: y}, true
}
