package train_test

import (
	"math"
	"testing"

	"github.com/netbreed/netbreed/engine/train"
)

func TestEarlyStoppingWaitsOutItsPatience(t *testing.T) {
	errors := []float64{5, 4, 4, 3, math.NaN(), 3.5, 3, 2}
	for patience, want := range []int{len(errors), 2, 5, 6, len(errors)} {
		stopping, step := train.NewEarlyStopping(0), 0
		for ; step < len(errors); step++ {
			if stopping.Observe(step, errors[step]); stopping.Stalled(step, patience) {
				break
			}
		}
		if step != want {
			t.Errorf("a patience of %d stopped at step %d, want %d", patience, step, want)
		}
	}
}
