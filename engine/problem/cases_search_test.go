package problem_test

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/job"
)

func TestABriefSearchReturnsNothingWorseThanItWasGiven(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		const header = "a,b,c,y"
		lines := make([]string, 4000)
		for i := range lines {
			a, b, c := t.between(-2, 2), t.between(-2, 2), t.between(-2, 2)
			lines[i] = line(a, b, c, math.Sin(2*a*b)+b*c+0.05*t.NormFloat64())
		}
		old := t.fit(t.prepare(t.lines(header, lines[:2000]), `{"target":"y"}`, nil), fit.Config{Training: fit.Training{Epochs: new(200)}})
		// This fitness stands for any reason to prefer a worse student, such as a teacher made in a hurry.
		c := briefly(0.03)
		c.Fitness = evolve.FitnessFunc[genome.Genome](func(g genome.Genome, _ float64) float64 { return 1 / float64(g.Network.Size()) })
		r, future := t.evolveOn(old, t.lines(header, lines[:2200]), c), t.lines(header, lines[2200:])
		if before, after := *t.evaluate(old, future).RMSE, *t.evaluate(r, future).RMSE; after > 1.03*before {
			t.Errorf("the RMSE goes from %.3f to %.3f", before, after)
		}
	})
}

func TestASearchThatEndsEarlyGivesTheTrueReason(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		c := briefly(0)
		c.Seconds, c.Network.Hidden, c.Training.Epochs, c.Evolution.Population = 60, &[]int{4}, new(5), new(4)
		if r, _ := t.evolve(ctx, t.prepare(table(t, "a,b,y", 8, func(i int) string { return line(t.Float64(), i%2, i%2 == 0) }), `{"target":"y"}`, nil), c); r.Summary.StoppedBy != job.Generations {
			t.Errorf("stopped by %q", r.Summary.StoppedBy)
		}
	})
}
