package model_test

import (
	"math"
	"testing"

	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
)

func TestContributionsAddUpForAnyNetwork(t *testing.T) {
	extras, explained := model.Extras{Explain: true}, 0
	for seed := range uint64(60) {
		m, rows := modeltest.Random(seed)
		if extras.Validate(m) != nil {
			continue
		}
		p := model.NewPredictor(kernel.Best(), m).With(extras)
		answer, err := p.PredictRaw(t.Context(), rows)
		if err != nil {
			t.Fatal(seed, err)
		}
		base, err := p.Base()
		if err != nil {
			t.Fatal(seed, err)
		}
		for i := range answer.Rows {
			sum, size, want := base[answer.Class(i)], 1.0, answer.Row(i)[answer.Class(i)]
			for _, share := range answer.Contribution(i) {
				sum, size = sum+share, size+math.Abs(share)
			}
			if !(math.Abs(sum-want) <= 1e-5*(size+math.Abs(want))) {
				t.Fatalf("seed %d, row %d: the contributions make %g, not %g", seed, i, sum, want)
			}
		}
		explained++
	}
	if explained < 10 {
		t.Errorf("only %d networks could be explained", explained)
	}
}
