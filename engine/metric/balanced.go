package metric

// BalancedAccuracy is 1 less the mean recall of the classes that are present: balanced_accuracy_score.
var BalancedAccuracy = &Decision{"balanced_accuracy", func(counts []Count, _ bool) float64 {
	return 1 - macro(len(counts), 0, func(class int) float64 { return counts[class].Right / counts[class].Actual })
}}
