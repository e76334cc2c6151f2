package conformal_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/netbreed/netbreed/engine/internal/conformal"
	"github.com/netbreed/netbreed/engine/random"
)

// draw returns residuals that grow with the output.
func draw(rng *rand.Rand, rows int) (r conformal.Residuals) {
	for range rows {
		output := rng.NormFloat64()
		r.Features, r.Outputs = append(r.Features, rng.Float32()), append(r.Outputs, float32(output))
		r.Targets = append(r.Targets, float32(output+math.Exp(output/2)*rng.NormFloat64()))
	}
	return r
}

func TestCoverageIsTheLevelOnAverage(t *testing.T) {
	const trials, tested, level = 150, 200, 0.9
	rng := random.New(1)
	for _, held := range []int{19, 500} {
		var covered [2]float64 // below and above the middle output
		for range trials {
			c, test := conformal.Calibrate(draw(rng, 500), draw(rng, held)), draw(rng, tested)
			for row, output := range test.Outputs {
				if math.Abs(float64(test.Targets[row]-output)) <= c.Radius(level, test.Features[row:][:1], output) {
					covered[math.Float32bits(output)>>31] += 2.0 / (trials * tested)
				}
			}
		}
		if mean := (covered[0] + covered[1]) / 2; math.Abs(mean-level) > 0.025 || min(covered[0], covered[1]) < 0.85 {
			t.Errorf("with %d held-out rows, the halves have coverage %.3f", held, covered)
		}
	}
}

func TestNoErrorsGiveNoWidth(t *testing.T) {
	r := draw(random.New(1), 100)
	r.Targets = r.Outputs
	if radius := conformal.Calibrate(r, r).Radius(0.9, []float32{0}, 0); radius != 0 {
		t.Errorf("the radius is %g", radius)
	}
}
