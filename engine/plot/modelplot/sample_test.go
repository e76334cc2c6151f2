package modelplot

import "testing"

func TestANameAsSpeltGoesBeforeOneInAnotherCase(t *testing.T) {
	for name, want := range map[string]int{"t": 0, "T": 1, "MASS": 2} {
		if got, err := lookUp("x", name, "an input", []string{"t", "T", "mass"}); got != want || err != nil {
			t.Errorf("%s is column %d (%v), want %d", name, got, err, want)
		}
	}
}
