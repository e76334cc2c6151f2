package landscape

import (
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/job"
)

func TestTheVerdictGivesTheMinimum(t *testing.T) {
	run := must(New(machine(1), nil, config(nil, `{"expression":"3+(x-1)^2+(y+2)^2"}`)))
	if got := must(job.Complete(t.Context(), run)).Summary.Verdict; !strings.HasPrefix(got, "The lowest error found is 3 at x = 1, y = -2; gradient descent ends with 3 ") {
		t.Error(got)
	}
}
