package spelling

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"epochs", "learning_rate", "momentum", "x"}
	for word, want := range map[string]string{
		"epoch":        "epochs",
		"LearningRate": "learning_rate",
		"momentun":     "momentum",
		"X":            "x",
		"z":            "",
		"population":   "",
		"":             "",
	} {
		if got, ok := Nearest(word, names); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", word, got, ok, want)
		}
	}
}
